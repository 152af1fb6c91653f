//! `skillcheck new`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::print::{self, Status};
use crate::config::{Flags, Lookup};
use crate::engine::{Checker, Options, Peers};
use crate::frontmatter::write::scalar;
use crate::fs::{Disk, FileSource, FileTree, write};
use crate::hosts::{Targets, limits, names};
use crate::output::Format;
use crate::package::SKILL_FILE;
use crate::package::skill::trigger_files;
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, quote};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The name of the skill and of its folder, or a path that ends in that name
    name: PathBuf,
    /// What the skill does, and when to use it [default: empty, which `lint` reports]
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Print the SKILL.md, and write nothing
    #[arg(long)]
    dry_run: bool,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck new fill-forms
  skillcheck new .claude/skills/fill-forms --description \"Fills in PDF forms. Use when given one.\"";

const BODY: &str = "\
## Instructions

1. Say what to do, a step at a time. Leave out what the model already knows.
2. Say how to check the result.

## Example

Show a typical request, and what a good answer to it looks like.
";

pub fn run(args: &Args) -> Result<Status> {
    let folder = paths::absolute(&args.name);
    let name = paths::name_of(&folder);
    check_name(name)?;
    let description = words::one_line(args.description.as_deref().unwrap_or_default());
    if description.contains(char::is_control) {
        bail!("the description contains a control character");
    }
    let file = folder.join(SKILL_FILE);
    let config = Checker::new(FileTree::checkout(&[]), Options::default())?.config_for(&folder)?;
    let text = template(name, &description, config.settings(&file).policy.require_keys.as_deref().unwrap_or_default());
    if args.dry_run {
        return print::plain(&SafeText::lines(&text)).map(|()| Status::Clean);
    }
    create(&folder, &text).with_context(|| format!("cannot create {}", paths::display(&file)))?;
    let tests = folder.join(trigger_files::DEFAULT_PATH);
    write::create_new(&tests, starter_tests(name).as_bytes())
        .with_context(|| format!("cannot create {}", paths::display(&tests)))?;
    print::styled(&safe!("Created {}.\n", paths::display(&file)))?;
    print::note(&safe!("Replace the instructions in it; `lint` reports them until then."));
    print::note(&safe!("Put real requests in {}, and test them with `skillcheck triggers`.", paths::display(&tests)));
    if description.is_empty() {
        print::note(&safe!(
            "Fill in `description`: what the skill does, and when to use it. `lint` reports it until then."
        ));
        return Ok(Status::Clean);
    }
    check_for_every_target(file)
}

fn check_name(name: &str) -> Result<()> {
    if names::is_portable(name) {
        return Ok(());
    }
    let (max_len, reserved) = (limits::NAME, limits::RESERVED_WORDS);
    let allowed = reserved.iter().fold(name.to_lowercase(), |name, word| name.replace(word, "-"));
    let nearest = names::kebab_case(words::head(&names::kebab_case(&allowed), max_len));
    let suggestion = if names::is_portable(&nearest) { format!("; try `{nearest}`") } else { String::new() };
    bail!(
        "{} is not a name that every host accepts: use up to {max_len} characters from a-z, digits and single hyphens, without {}{suggestion}",
        quote(name),
        reserved.map(quote).join(" or ")
    )
}

fn template(name: &str, description: &str, required_keys: &[String]) -> String {
    let mut title = name.replace('-', " ");
    if let Some(initial) = title.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    let (name, description, required) = (scalar(name), scalar(description), empty_fields(required_keys));
    format!("---\nname: {name}\ndescription: {description}\n{required}---\n\n# {title}\n\n{BODY}")
}

/// `keys` such as `license` and `metadata.owner`, as YAML for the author to fill in.
fn empty_fields(keys: &[String]) -> String {
    let mut keys: Vec<Vec<&str>> = keys.iter().map(|key| key.splitn(2, '.').collect()).collect();
    keys.retain(|key| !matches!(key[..], ["name" | "description"]));
    keys.sort();
    let (mut text, mut previous) = (String::new(), &[][..]);
    for (index, key) in keys.iter().enumerate() {
        let shared = key.iter().zip(previous).take_while(|(a, b)| a == b).count();
        let has_children = keys[index + 1..].iter().any(|next| next.len() > key.len() && next.starts_with(key));
        for (depth, part) in key.iter().enumerate().skip(shared) {
            let value = if depth + 1 == key.len() && !has_children { " \"\"" } else { "" };
            text += &format!("{}{}:{value}\n", "  ".repeat(depth), scalar(part));
        }
        previous = key;
    }
    text
}

/// `name` is portable, so it needs no escaping.
fn starter_tests(name: &str) -> String {
    let topic = name.replace('-', " ");
    let wanted = format!(r#"{{"query": "I need help with this: {topic}", "should_trigger": true}}"#);
    let unwanted = r#"{"query": "What is the capital of France?", "should_trigger": false}"#;
    format!("[\n  {wanted},\n  {unwanted}\n]\n")
}

fn create(folder: &Path, text: &str) -> Result<()> {
    // An existing folder is only used if it is empty, because it may hold a skill.md or other work.
    if Disk.has_entry(folder) && !Disk.list(folder, 1).is_ok_and(|entries| entries.is_empty()) {
        bail!("{} already exists", paths::display(folder));
    }
    Ok(write::create_new(&folder.join(SKILL_FILE), text.as_bytes())?)
}

fn check_for_every_target(file: PathBuf) -> Result<Status> {
    let flags = Flags { targets: Some(Targets::ALL), ignore: vec!["empty-body".to_owned()], ..Flags::default() };
    let mut checker =
        Checker::new(FileTree::checkout(&[]), Options { lookup: Lookup::Isolated, flags, ..Options::default() })?;
    let found = checker.discover(&[file])?;
    let report = checker.check(&found, &Peers::default());
    print::findings(&Format::Full.render(&report, print::width()))?;
    Ok(print::exit_status(&report))
}
