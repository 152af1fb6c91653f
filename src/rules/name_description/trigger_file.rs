//! Trigger tests that cannot be run.

use crate::paths;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::skill::trigger_files::{self, TriggerFile};

pub const INVALID_TRIGGER_FILE: Rule = rule!("invalid-trigger-file", Check::Skill(invalid_trigger_file));

fn invalid_trigger_file(context: &Context) -> Vec<Finding> {
    let report = |file: TriggerFile| {
        let broken = file.cases.err()?;
        let path = paths::relative(&file.path, context.skill.folder()?);
        let finding = Finding::warning(format!("the trigger tests cannot be read: {}", broken.message));
        let help = r#"correct the file; the usual form is `[{"query": "…", "should_trigger": true}]`"#;
        Some(finding.in_file(&path).at(broken.span, "").help(help))
    };
    trigger_files::read(context.skill).into_iter().filter_map(report).collect()
}
