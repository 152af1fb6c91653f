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

<!-- Generated from src/rules/registry.rs and rules/ by `UPDATE_DOCS=1 cargo test --lib`. -->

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

#[test]
fn the_manual_gives_each_limit() {
    use crate::limits::*;
    use crate::text::words::number;

    let size =
        |bytes: u64| if bytes >> 20 == 0 { format!("{} KiB", bytes >> 10) } else { format!("{} MiB", bytes >> 20) };
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/limits.md")).unwrap();
    for (what, limit) in [
        ("Text file", size(TEXT_FILE_BYTES)),
        ("Text in a skill; a zip, packed or unpacked", size(SKILL_BYTES)),
        ("Files and folders in a skill; entries in a zip", number(SKILL_FILES)),
        ("Levels of folders in a skill", number(FOLDER_DEPTH)),
        ("Bytes in a zip entry's name", number(ZIP_NAME_BYTES)),
        ("Frontmatter", size(FRONTMATTER_BYTES as u64)),
        ("Levels of YAML", number(YAML_DEPTH)),
        ("YAML aliases", number(YAML_ALIASES)),
        ("YAML with its aliases expanded", size(YAML_EXPANDED_SIZE as u64)),
        ("Links in a file", number(LINKS_PER_FILE)),
        ("Other paths, or argument placeholders, in a file", number(MENTIONS_PER_FILE)),
        ("Suppressions in a file", number(SUPPRESSIONS_PER_FILE)),
        ("Findings of a rule in a skill", number(FINDINGS_PER_RULE)),
        ("Findings shown for a rule in a file", number(FINDINGS_PER_RULE_AND_FILE)),
        ("Config or ignore file", size(PATTERN_FILE_BYTES)),
        ("Bytes in a pattern", number(PATTERN_BYTES)),
        ("`**/` in a pattern", number(PATTERN_GLOBSTARS)),
        ("Patterns in an ignore file or a config list, with `{a,b}` expanded", number(PATTERNS_PER_LIST)),
        ("Memory for one part of git's index", size(GIT_INDEX_BYTES as u64)),
        ("Local plugins and skill paths in a manifest", number(MANIFEST_PATHS)),
        ("Manifest or baseline", size(TEXT_FILE_BYTES)),
        ("API reply", size(API_REPLY_BYTES)),
        ("API download", size(API_DOWNLOAD_BYTES)),
        #[cfg(any(feature = "lsp", feature = "mcp"))]
        ("LSP or MCP message", size(MESSAGE_BYTES)),
    ] {
        assert!(page.contains(&format!("| {what} | {limit} |")), "docs/limits.md should give {limit} for: {what}");
    }
}
