//! Runs the commands that the manual shows.
//!
//! In a `console` fence, each `$ skillcheck ...` line runs in a fresh copy of `testdata/demo`, one copy a fence. The
//! lines below it are its stdout and then its stderr, with `...` for any lines. With none below, it must exit 0.

use std::fs;

use crate::markdown::{Fence, fences};
use crate::support::{Project, repository};

/// The fences in this language, each with the name of its page.
fn manual_fences(language: &str) -> Vec<(String, Fence)> {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([repository("README.md")]);
    let mut found = Vec::new();
    for page in pages.filter(|page| page.is_file() && page.extension().is_some_and(|extension| extension == "md")) {
        let name = page.file_name().unwrap().to_string_lossy();
        let chosen = fences(&fs::read_to_string(&page).unwrap()).into_iter().filter(|fence| fence.info == language);
        found.extend(chosen.map(|fence| (name.to_string(), fence)));
    }
    found
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skipped| lines_match(rest, &printed[skipped..])),
        Some((line, rest)) => printed.first() == Some(line) && lines_match(rest, &printed[1..]),
    }
}

/// Editors trim the whitespace at the end of a line or a text, so it does not count.
fn trimmed_lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// Runs a fence's commands, and describes the first that does not do as shown.
fn replay(session: &str) -> Result<(), String> {
    let project = Project::demo();
    let session = session.strip_prefix("$ ").ok_or("the fence does not start with a command")?;
    for step in session.split("\n$ ") {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let words = shlex::split(command).unwrap_or_default();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let ["skillcheck", args @ ..] = words.as_slice() else {
            return Err(format!("`{command}` cannot be run here; put it in an `sh` fence"));
        };
        let run = project.run(args);
        let printed = run.stdout + &run.stderr;
        let shown = trimmed_lines(shown);
        if !(if shown.is_empty() { run.code == 0 } else { lines_match(&shown, &trimmed_lines(&printed)) }) {
            return Err(format!("`{command}` exits {} and prints:\n{printed}", run.code));
        }
    }
    Ok(())
}

#[test]
fn commands_print_what_the_manual_shows() {
    let failures: Vec<String> = manual_fences("console")
        .iter()
        .filter_map(|(page, fence)| {
            replay(&fence.text).err().map(|failure| format!("{page}:{}: {failure}", fence.line))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_command_with_other_output_is_caught() {
    assert!(replay("$ skillcheck explain broken-link\n# broken-link\n...\n").is_ok());
    assert!(replay("$ skillcheck explain broken-link\n# broken-link\n").is_err());
    assert!(replay("$ skillcheck explain broken-link\n...\nnever printed\n...\n").is_err());
    assert!(replay("$ skillcheck lint skills/release-notes\n$ skillcheck lint nowhere\n").is_err());
    assert!(replay("$ ls\n").is_err());
}

#[test]
fn config_examples_load() {
    let examples: Vec<_> = manual_fences("toml").into_iter().filter(|(page, _)| page == "configuration.md").collect();
    assert!(!examples.is_empty());
    for (page, fence) in examples {
        let run = Project::demo().write("skillcheck.toml", &fence.text).run(&["lint"]);
        assert!(run.code < 2, "{page}:{}: {}", fence.line, run.stderr);
    }
}

#[test]
fn every_config_key_is_documented() {
    let schema: serde_json::Value = serde_json::from_str(include_str!("../../skillcheck.schema.json")).unwrap();
    let page = include_str!("../../docs/configuration.md");
    let tables = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    for key in tables.filter_map(|table| table["properties"].as_object()).flat_map(|keys| keys.keys()) {
        assert!(
            [format!("`{key}`"), format!("`{key}."), format!(".{key}`")].iter().any(|form| page.contains(form)),
            "{key}"
        );
    }
}

#[test]
fn the_suppression_example_silences_both_findings() {
    let (_, fence) =
        manual_fences("markdown").into_iter().find(|(_, fence)| fence.text.contains("skillcheck: ignore")).unwrap();
    assert_eq!(Project::new().write("report/SKILL.md", fence.text).findings(&[]), [""; 0]);
}
