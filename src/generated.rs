//! Committed files that are made from the code. `UPDATE_DOCS=1 cargo test` rewrites them.

mod hosts;

use std::fs;
use std::path::Path;

use crate::config;
use crate::rules::{self, Rule};

/// Fails unless the file at `path`, from the top of the repository, holds `text`.
#[track_caller]
pub fn assert_current(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    // Git may check the file out with CRLF.
    let is_current = fs::read_to_string(&file).is_ok_and(|committed| committed.replace("\r\n", "\n") == text);
    if !is_current {
        let may_update = std::env::var_os("UPDATE_DOCS").is_some_and(|value| value == "1");
        assert!(may_update, "{path} is out of date; `UPDATE_DOCS=1 cargo test --lib` rewrites it");
        fs::write(&file, text).unwrap();
    }
}

const RULES_OPENING: &str = "\
# Rules

<!-- Generated from src/rules/mod.rs and rules/ by `UPDATE_DOCS=1 cargo test --lib`. -->

`skillcheck explain RULE` prints a rule's page. Whether a finding is an error, a warning or silent depends on the
targets. [Configuration](configuration.md) says how to choose them, and how to turn a rule on or off.
";

#[test]
fn the_list_of_rules_is_current() {
    let row = |rule: &Rule| {
        let note = if rule.is_default { "" } else { " Off by default." };
        format!("| [{0}](../rules/{0}.md) | {1}{note} |\n", rule.name, rule.summary().replace('|', "\\|"))
    };
    let tables = rules::GROUPS.iter().map(|(title, rules)| {
        format!("\n## {title}\n\n| Rule | Finds |\n|---|---|\n{}", rules.iter().map(row).collect::<String>())
    });
    assert_current("docs/rules.md", &(RULES_OPENING.to_owned() + &tables.collect::<String>()));
}

#[test]
fn the_config_schema_is_current() {
    assert_current("skillcheck.schema.json", &(serde_json::to_string_pretty(&config::json_schema()).unwrap() + "\n"));
}
