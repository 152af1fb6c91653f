//! `skillcheck explain`.

use anyhow::{Context, Result};
use serde_json::json;

use super::output::OutputFormat;
use super::print;
use super::status::Status;
use crate::config::unknown_rule;
use crate::report::json;
use crate::report::style::{BOLD, pad, paint};
use crate::rules::{self, Rule};
use crate::text::safe::{SafeText, safe};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skillcheck explain\n  skillcheck explain nested-reference")]
pub struct Args {
    /// The rule's name; without one, all rules are listed
    rule: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

pub fn run(args: &Args) -> Result<Status> {
    let chosen = args
        .rule
        .as_ref()
        .map(|name| rules::find(name).with_context(|| unknown_rule(name, &rules::names())))
        .transpose()?;
    match (args.format, chosen) {
        (OutputFormat::Text, Some(rule)) => print::plain(&SafeText::literal(rule.page))?,
        (OutputFormat::Text, None) => print::styled(&list())?,
        (OutputFormat::Json, _) => {
            let listed = rules::all().filter(|rule| chosen.is_none_or(|chosen| chosen.name == rule.name));
            let entry = |rule: &Rule| {
                let Rule { name, page, is_default, .. } = rule;
                json!({ "name": name, "summary": rule.summary(), "default": is_default, "page": page })
            };
            print::json(&json::versioned(&json!({ "rules": listed.map(entry).collect::<Vec<_>>() })))?;
        }
    }
    Ok(Status::Clean)
}

fn list() -> SafeText {
    let width = rules::all().map(|rule| rule.name.len()).max().unwrap_or_default();
    let line = |rule: &Rule| {
        safe!(
            "  {}  {}{}\n",
            pad(rule.name, width),
            rule.summary(),
            if rule.is_default { "" } else { " Off by default." }
        )
    };
    let groups =
        rules::GROUPS.iter().map(|(title, rules)| safe!("{}\n", paint(BOLD, title)) + rules.iter().map(line).collect());
    SafeText::join(groups, "\n")
}
