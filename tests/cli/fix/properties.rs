//! Properties of every fix, tested on generated skills with common mistakes. One run checks them all.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{DESCRIPTION, Project, skill_text};

const CASES: usize = 150;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "reports", "when:", "a:b", "#12", "C#", "\"quoted\"", "'single'", "it's", "5\"", "[x]", "{y}", "`code`", "@team",
    "*bold*", "&", "!", "|", ">", "%", "-", "?", ",", "C:\\new", "\\d+", "https://example.com/#a", "보고서", "é", "🙂",
];

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "", "\n", "# A comment: here\n", "license: MIT\n", "license:MIT\n", "version: 1.0\n", "author: Me # Note\n",
    "tags: [a, b]\n", "argument-hint: [a]\n", "argument-hint: [a] [b]\n", "allowed-tools: [Read, Grep]\n",
    "allowed_tools: Read\n", "allowedTools: Grep\n", "metadata:\n  a: b\n", "metadata:\n\ta: b\n", "metadata:\n  a: b: c\n",
    "effort: meduim\n", "when_to_use: One\ntwo\n", "compatibility: >\n  Needs: git\n", "notes: |\n  One\n\n  Two\n",
];

#[rustfmt::skip]
const BODY_LINES: &[&str] = &[
    "Text.\n", "[a](References/Tone.md)\n", "[a](references/tone.md)\n", "[a](references\\Tone.md)\n",
    "`references\\tone.md`\n", "`references/TONE.md`\n", "It costs $1.50.\n", "a\u{200b}b\n", "\n---\n",
];

fn samples<T>(strategy: impl Strategy<Value = T>) -> Vec<T> {
    let mut runner = TestRunner::deterministic();
    (0..CASES).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

fn joined(parts: &'static [&'static str], most: usize, separator: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(select(parts), 1..=most).prop_map(move |chosen| chosen.join(separator))
}

/// Each skill's text, with `NAME` for its folder's name.
fn skills_with_mistakes() -> Vec<String> {
    let opener = select(&["---\n", "---\n", "---\n", "\u{feff}---\n", "--- \n", "\n---\n", "# Title\n---\n"][..]);
    let name = select(&["name: NAME\n", "name: NAME\n", "name:NAME\n", "name: Other Name\n", "name: 12\n", ""][..]);
    let closer = select(&["---\n", "---\n", "---\n", "--- \n", "----\n", "\n# Title\n"][..]);
    let end = select(&["\n", "\n", "\r\n"][..]);
    let parts = (opener, name, joined(WORDS, 4, " "), joined(FIELDS, 3, ""), closer, joined(BODY_LINES, 3, ""), end);
    samples(parts.prop_map(|(opener, name, words, fields, closer, body, end)| {
        format!("{opener}{name}description: {words}\n{fields}{closer}{body}").replace('\n', end)
    }))
}

fn project_of(texts: &[String]) -> Project {
    let project = Project::new();
    for (index, text) in texts.iter().enumerate() {
        project.write(&path(index), text.replace("NAME", &format!("case-{index}")));
        project.write(&format!("case-{index}/references/tone.md"), "Be brief.\n");
    }
    project
}

fn path(index: usize) -> String {
    format!("case-{index}/SKILL.md")
}

/// The number of errors, by rule and file.
fn errors(project: &Project) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for found in project.findings(&["--target", "all"]).iter().filter(|found| found.starts_with("error")) {
        *counts.entry(found.split(':').next().unwrap().to_owned()).or_default() += 1;
    }
    counts
}

#[test]
fn fixing_converges_keeps_line_endings_and_adds_no_error() {
    let texts = skills_with_mistakes();
    for flag in ["--fix", "--unsafe-fixes"] {
        let project = project_of(&texts);
        let before = errors(&project);
        assert_eq!(project.run(&["lint", "--target", "all", "--format", "concise", flag]).code, 1);
        let again = project.run(&["lint", "--target", "all", "--diff", flag]);
        assert_eq!((again.code, &*again.stdout), (0, ""));
        let after = errors(&project);
        assert!(after.len() < before.len());
        let mut failures = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let fixed = project.read(&path(index));
            let line_endings = fixed.matches('\n').count();
            assert_eq!(fixed.matches("\r\n").count(), if text.contains('\r') { line_endings } else { 0 }, "{fixed:?}");
            let own = after.iter().filter(|(error, _)| error.ends_with(&format!(" {}", path(index))));
            let added = own.filter(|(error, count)| Some(*count) > before.get(*error));
            failures.extend(added.map(|(error, _)| format!("{flag} adds {error}:\n{text:?}\n{fixed:?}")));
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }
}

#[test]
fn a_quoted_value_equals_what_was_typed() {
    // Ending in a word, as quotes around a whole value are YAML's and not part of it.
    let typed = samples(joined(WORDS, 5, " ").prop_map(|words| words + " now"));
    let texts: Vec<_> = typed.iter().map(|value| format!("---\nname: NAME\ndescription: {value}\n---\n")).collect();
    let project = project_of(&texts);
    project.run(&["lint", "--format", "concise", "--fix"]);
    let read = |index: usize| {
        let fields: serde_yaml::Value = serde_yaml::from_str(project.read(&path(index)).split("---\n").nth(1)?).ok()?;
        fields["description"].as_str().map(str::to_owned)
    };
    let mut quoted = 0;
    for (index, value) in typed.iter().enumerate() {
        if project.read(&path(index)).contains(&format!("description: {value}\n")) {
            assert!(read(index).is_some(), "not fixed: {value}");
        } else {
            assert_eq!(read(index).as_ref(), Some(value));
            quoted += 1;
        }
    }
    assert!(quoted > CASES / 3);
}

/// A field with a mistake, and the valid YAML that its author meant.
#[rustfmt::skip]
const TYPED_AND_MEANT: &[(&str, &str)] = &[
    ("when_to_use: Use when: asked", "when_to_use: 'Use when: asked'"),
    ("when_to_use: Asked\n  disable-model-invocation: true", "when_to_use: Asked\ndisable-model-invocation: true"),
    ("compatibility: Needs git\nuser-invocable false", "compatibility: Needs git\nuser-invocable: false"),
    ("compatibility: Needs: git # 2 or later", "compatibility: 'Needs: git # 2 or later'"),
    ("paths: [**/*.ts, *.{md,mdx}]", "paths: ['**/*.ts', '*.{md,mdx}']"),
    ("paths:\n  - *.ts\n  - docs/**", "paths: ['*.ts', 'docs/**']"),
    ("allowed-tools: [Read, Bash(git add:*)]", "allowed-tools: [Read, 'Bash(git add:*)']"),
    ("arguments: [@file, mode]", "arguments: ['@file', mode]"),
    ("metadata:\n\towner: me\n\tteam: docs", "metadata: {owner: me, team: docs}"),
    ("background: True", "background: true"),
    ("license:MIT", "license: MIT"),
    ("hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: [ -f x ] && echo done",
     "hooks: {Stop: [{hooks: [{type: command, command: '[ -f x ] && echo done'}]}]}"),
    ("hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: [ -f x ] && echo \"a # b\"",
     "hooks: {Stop: [{hooks: [{type: command, command: '[ -f x ] && echo \"a # b\"'}]}]}"),
];

#[test]
fn frontmatter_that_a_fix_made_valid_has_the_keys_lists_and_hooks_that_were_meant() {
    let key = |(typed, _): &(&'static str, &str)| typed.split(':').next();
    let mut cases = samples(prop::sample::subsequence(TYPED_AND_MEANT, 1..=3).prop_shuffle());
    cases.retain(|fields| fields.iter().map(key).collect::<BTreeSet<_>>().len() == fields.len());
    let yaml = |fields: Vec<&str>| format!("name: NAME\ndescription: {DESCRIPTION}\n{}\n", fields.join("\n"));
    let typed = cases.iter().map(|fields| yaml(fields.iter().map(|field| field.0).collect()));
    let texts: Vec<_> = typed.map(|yaml| format!("---\n{yaml}---\nText.\n")).collect();
    for flag in ["--fix", "--unsafe-fixes"] {
        let project = project_of(&texts);
        project.run(&["lint", "--target", "spec,claude-code", "--format", "concise", flag]);
        let mut valid = 0;
        for (index, fields) in cases.iter().enumerate() {
            let fixed = project.read(&path(index)).replace(&format!("case-{index}"), "NAME");
            let Ok(read) = serde_yaml::from_str::<serde_yaml::Value>(fixed.split("---\n").nth(1).unwrap()) else {
                continue;
            };
            let meant: serde_yaml::Value =
                serde_yaml::from_str(&yaml(fields.iter().map(|field| field.1).collect())).unwrap();
            // An unsafe fix may move a key under `metadata`.
            let is_moved = |key| flag != "--fix" && (key == "metadata" || read["metadata"].get(key).is_some());
            for (key, value) in meant.as_mapping().unwrap().iter().filter(|(key, _)| !is_moved(*key)) {
                assert_eq!(&read[key], value, "{flag}:\n{}\n{fixed}", texts[index]);
            }
            valid += 1;
        }
        assert!(valid > cases.len() / 3, "{valid}");
    }
}

#[test]
fn every_link_that_a_fix_changes_resolves_and_keeps_its_text() {
    let path_to_tone = (select(&["", "./"][..]), select(&["references", "References"][..]), select(&["/", "\\"][..]));
    let link = (path_to_tone, select(&["tone.md", "Tone.md", "TONE.MD"][..]), select(&["", "#top", " \"Title\""][..]));
    let links =
        samples(link.prop_map(|((dot, folder, slash), file, rest)| (format!("{dot}{folder}{slash}{file}"), rest)));
    let body = |(target, rest): &(String, &str)| format!("Keep the [Tone]({target}{rest}).\n");
    let texts: Vec<_> = links.iter().map(|link| skill_text("NAME", "", &body(link))).collect();
    let project = project_of(&texts);
    project.run(&["lint", "--format", "concise", "--fix"]);
    for (index, (target, rest)) in links.iter().enumerate() {
        let dot = if target.starts_with("./") { "./" } else { "" };
        assert!(
            project.read(&path(index)).ends_with(&body(&(format!("{dot}references/tone.md"), rest))),
            "{target}{rest}"
        );
    }
}
