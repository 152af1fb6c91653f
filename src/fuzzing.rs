//! What the targets in `fuzz/` run: properties that hold for any bytes. A panic is a bug.

use std::ops::Range;
use std::path::Path;

use clap::ValueEnum;

use crate::commands::audit::Audit;
use crate::commands::search::SearchIndex;
use crate::commands::show::view::View;
use crate::commands::{hosts, pack, show};
use crate::config::Flags;
use crate::engine::{self, Checker, Options, Report, fix, outcomes};
use crate::frontmatter::{Frontmatter, write, yaml};
use crate::fs::{FileTree, Memory};
use crate::hosts::Targets;
use crate::inspect::capabilities;
use crate::output::width::Width;
use crate::output::{self, Format, Rendered};
use crate::package::SKILL_FILE;
use crate::package::discover::Root;
use crate::package::skill::{Skill, trigger_files};
use crate::rules::{self, Check, Context, FixAction};
use crate::text::source::Source;
use crate::text::{edit, lines};
use crate::tokens::Tokenizer;
use crate::{limits, paths};

/// No such folder exists, so every file comes from memory.
const FOLDER: &str = "/skillcheck-fuzz/.claude/skills/demo";
const HEAD: &[u8] = b"---\nname: demo\ndescription: Writes reports. Use when asked for one.\n---\n";

/// `data` is a SKILL.md.
pub fn frontmatter(data: &[u8]) {
    let text = Source::decode(data.to_vec()).text;
    let read = Frontmatter::parse(&text);
    assert_within(&text, &(0..read.body_start()));
    for entry in &read.entries {
        [&entry.key.span, &entry.value.span].into_iter().for_each(|span| assert_within(&text, span));
    }
    for syntax_error in &read.syntax_errors {
        [&syntax_error.span, &syntax_error.field].into_iter().for_each(|span| assert_within(&text, span));
        if let Some(repair) = &syntax_error.repair {
            assert_within(&text, &repair.span);
            let repaired = edit::apply(&text, [repair]);
            assert_ne!(repaired, text, "a repair changes nothing");
            assert!(repaired.ends_with(&text[read.body_start()..]), "a repair changes the body");
        }
    }
    let skill = load(files(data, b""), FOLDER);
    check(&skill);
    check(&pack::adapted(skill));
}

/// `data` is a trigger file in each of its syntaxes.
pub fn triggers(data: &[u8]) {
    let text = Source::decode(data.to_vec()).text;
    for name in ["a.json", "a.jsonl", "a.yaml"] {
        match trigger_files::parse(&text, Path::new(name), true, ["demo"; 2]) {
            Some(Ok(cases)) => cases.iter().for_each(|case| {
                assert!(!case.query.is_empty());
                assert!(
                    SearchIndex::new([("demo", &*text)]).rank(&case.query).iter().all(|(_, score)| score.is_finite())
                );
            }),
            Some(Err(broken)) => assert_within(&text, &broken.span),
            None => unreachable!("the default file is never skipped"),
        }
    }
}

/// `data` is the text between the `---` lines.
pub fn yaml(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    if let Ok(Some(root)) = yaml::parse(&text, 0..text.len()) {
        root.descendants().iter().for_each(|node| assert_within(&text, &node.span));
    }
    let field = format!("key: {}", write::scalar(&text));
    let read = yaml::parse(&field, 0..field.len()).ok().flatten();
    assert_eq!(read.as_ref().and_then(|root| root.get("key")?.text()), Some(&*text), "{field:?} is misread");
}

/// `data` is a body, and after its first zero byte a document beside it.
pub fn references(data: &[u8]) {
    let (body, document) = split_at_nul(data);
    let skill = load(files(&[HEAD, body].concat(), document), FOLDER);
    for file in skill.documents() {
        let markdown = file.markdown();
        let links = markdown.links.iter().flat_map(|link| [&link.span, &link.whole]);
        links.chain(markdown.code.iter().map(|code| &code.span)).for_each(|span| assert_within(file.text(), span));
    }
    check(&skill);
    if let Ok(view) = View::new(&skill, Tokenizer::default(), Some("one 'two three'")) {
        let views = [view];
        assert_terminal_safe(show::report::text(&views, Tokenizer::default(), true, Width::new(60)).as_str());
        assert_json(show::report::json(&views, Tokenizer::default()).as_str());
    }
}

/// `data` is a SKILL.md, and after its first zero byte a document beside it.
pub fn fixes(data: &[u8]) {
    let (main, document) = split_at_nul(data);
    let (tree, root) = find(files(main, document), FOLDER);
    for includes_unsafe in [false, true] {
        let scope = fix::FixScope { includes_unsafe, may_rename: true };
        let plan = fix::plan(&tree, &root, scope);
        if plan.files.is_empty() {
            continue;
        }
        let mut changes = Memory::default();
        for file in plan.files {
            assert!(!output::patch::render(&*tree, [(&file).into()]).is_empty(), "a change is missing from the diff");
            changes.insert(file.path, file.new, false);
        }
        assert_eq!(fix::plan(&tree.with_changes(changes), &root, scope).count, 0, "fixes do not converge");
    }
}

/// `data` is a body, and after its first zero byte a document beside it.
pub fn split(data: &[u8]) {
    let (body, document) = split_at_nul(data);
    let mut memory = files(&[HEAD, body].concat(), document);
    // A low limit lets a short input need a split.
    memory.insert(Path::new(FOLDER).join(paths::CONFIG_FILE), b"[limits]\nbody-lines = 12\n".to_vec(), false);
    let (tree, root) = find(memory, FOLDER);
    let skill = Skill::load(&tree, &root);
    let Ok(plan) = crate::commands::split::plan(&tree, &skill, &Default::default()) else { return };
    if plan.files.is_empty() {
        return;
    }
    assert!(plan.after.fits(plan.limit), "the body is still over a limit");
    let texts: Vec<String> = plan.files.iter().map(|file| Source::decode(file.new.clone()).text).collect();
    // Only a line with a link's destination may change. After `(` or `:`, one may start on the next line.
    let mut previous = "";
    // In Markdown, a carriage return alone also ends a line.
    for line in lines::without_lone_cr(skill.text()).lines() {
        let is_kept = line.contains([']', '=']) || previous.contains(']') || texts.iter().any(|it| it.contains(line));
        assert!(is_kept, "{line:?} is lost");
        previous = line;
    }
    let tree = tree.with_changes(plan.files.into_iter().map(|file| (file.path, file.new)).collect());
    let again = crate::commands::split::plan(&tree, &Skill::load(&tree, &root), &Default::default());
    assert!(again.is_ok_and(|plan| plan.files.is_empty()), "a second split changes something");
}

/// The first byte of `data` picks the tokenizer, and the rest is text.
pub fn tokens(data: &[u8]) {
    let Some((choice, bytes)) = data.split_first() else { return };
    let tokenizer = Tokenizer::value_variants()[usize::from(*choice) % Tokenizer::value_variants().len()];
    let text = String::from_utf8_lossy(bytes);
    crate::tokens::assert_windows_agree(&text);
    let count = tokenizer.count(&text);
    assert_eq!(tokenizer.count_if_over(&text, count), None);
    if let Some(just_under) = count.checked_sub(1) {
        assert_eq!(tokenizer.count_if_over(&text, just_under), Some(count));
    }
}

/// `data` is a zip.
pub fn archive(data: &[u8]) {
    let path = format!("{FOLDER}.zip");
    let read = load(Memory::from_iter([(path.clone().into(), data.to_vec())]), &path);
    assert!(read.files.kept.iter().map(|file| file.size()).sum::<u64>() <= limits::SKILL_BYTES);
    for file in &read.files.kept {
        assert!(!file.path.starts_with('/') && !paths::escapes(&file.path), "{:?} leaves the skill", file.path);
    }
    check(&read);
}

/// `data` is a plugin's files, with a NUL between them. They are checked and audited.
pub fn plugin(data: &[u8]) {
    const TOP: &str = "/skillcheck-fuzz/kit";
    const FILES: [&str; 7] = [
        ".claude-plugin/plugin.json",
        ".claude-plugin/marketplace.json",
        "hooks/hooks.json",
        ".mcp.json",
        ".codex-plugin/plugin.json",
        "commands/go.md",
        "agents/helper.md",
    ];
    let parts = FILES.into_iter().zip(data.split(|byte| *byte == 0)).filter(|(_, bytes)| !bytes.is_empty());
    let all = parts.chain([("skills/demo/SKILL.md", HEAD)]);
    let tree = FileTree::new(Memory::from_iter(all.map(|(path, bytes)| (Path::new(TOP).join(path), bytes.to_vec()))));
    let flags = Flags { targets: Some(Targets::ALL), ..Flags::default() };
    let mut checker = Checker::new(tree.clone(), Options { flags, ..Options::default() }).expect("there is no config");
    let found = checker.discover(&[TOP.into()]).expect("the plugin has a skill");
    let report = checker.check(&found, &engine::Peers::default());
    assert_eq!(report.failures, [""; 0]);
    let findings = found.manifests.iter().map(|(manifest, config)| engine::check_manifest(&tree, manifest, config));
    for diagnostic in findings.flatten() {
        let text = tree.read_source(&diagnostic.file).map(|source| source.text).unwrap_or_default();
        if let Some(FixAction::Edits(edits)) = diagnostic.fix.map(|fix| fix.change) {
            edits.iter().for_each(|edit| assert_within(&text, &edit.span));
        }
    }
    assert_eq!(Audit::new(&tree.source(), &[TOP.into()]).failures, [""; 0]);
}

/// `data` is a load-time command.
pub fn shell(data: &[u8]) {
    // The parser panics on some numbers, and the product catches that. A panic that it does not catch still ends the run.
    std::panic::set_hook(Box::new(|_| ()));
    let command = String::from_utf8_lossy(data);
    let skill = load(files(&[HEAD, format!("```!\n{command}\n```\n").as_bytes()].concat(), b""), FOLDER);
    check(&skill);
    capabilities::of_skill(&skill);
}

/// Runs every rule, also those that are off by default, and prints the findings in every format.
fn check(skill: &Skill) {
    let context = Context { skill, settings: &skill.root.settings(), targets: Targets::ALL };
    for rule in rules::all() {
        let Check::Skill(check) = rule.check else { continue };
        for finding in check(&context) {
            let file = finding.path.as_ref().map_or(Some(skill.main()), |path| skill.files.get(path));
            let text = file.map_or("", |file| file.text());
            finding.span.iter().for_each(|span| assert_within(text, span));
            if let Some(FixAction::Edits(edits)) = finding.fix.map(|fix| fix.change) {
                edits.iter().for_each(|edit| assert_within(text, &edit.span));
            }
        }
    }
    let report = Report { diagnostics: engine::check_skill(skill), ..Report::default() };
    // The rest takes ten times as long, so it runs on only some inputs.
    if !skill.text().len().is_multiple_of(8) {
        return;
    }
    for format in Format::value_variants() {
        match format.render(&report, Width::new(60)) {
            Rendered::Json(json) => assert_json(json.as_str()),
            Rendered::Text(text) | Rendered::WorkflowCommands(text) => assert_terminal_safe(text.as_str()),
        }
    }

    let row = hosts::HostsRow {
        name: skill.name().into(),
        path: String::new(),
        hosts: outcomes::for_hosts(skill, Targets::ALL),
        folder: None,
    };
    assert_terminal_safe(hosts::text(&[row], Width::new(60)).as_str());
}

#[track_caller]
fn assert_within(text: &str, span: &Range<usize>) {
    assert!(text.get(span.clone()).is_some(), "{span:?} is not on the text's character boundaries");
}

#[track_caller]
fn assert_json(output: &str) {
    assert!(serde_json::from_str::<serde::de::IgnoredAny>(output).is_ok(), "not JSON: {output}");
}

/// The output may hold no terminal control sequence except our own colours.
#[track_caller]
fn assert_terminal_safe(output: &str) {
    let is_colour =
        |rest: &str| rest.trim_start_matches(|c: char| c.is_ascii_digit() || "[;".contains(c)).starts_with('m');
    for (at, control) in output.match_indices(|c: char| c.is_control() && c != '\n' && c != '\t') {
        assert!(control == "\x1b" && is_colour(&output[at + 1..]), "{control:?} is printed raw in {output:?}");
    }
}

fn split_at_nul(data: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(0, data).map_or((data, b""), |at| (&data[..at], &data[at + 1..]))
}

fn files(main: &[u8], document: &[u8]) -> Memory {
    let files: [(&str, &[u8]); 4] = [
        (SKILL_FILE, main),
        ("references/guide.md", document),
        ("references/café menu.md", b"# Menu\n"),
        ("scripts/run.sh", b"#!/bin/sh\n"),
    ];
    files.into_iter().map(|(path, bytes)| (Path::new(FOLDER).join(path), bytes.to_vec())).collect()
}

fn load(files: Memory, path: &str) -> Skill {
    let (tree, root) = find(files, path);
    Skill::load(&tree, &root)
}

#[expect(clippy::expect_used, reason = "the files hold a skill at this path, and no invalid config")]
fn find(files: Memory, path: &str) -> (FileTree, Root) {
    let flags = Flags { targets: Some(Targets::ALL), ..Flags::default() };
    let mut checker = Checker::new(FileTree::new(files), Options { flags, ..Options::default() }).expect("valid flags");
    let root = checker.discover(&[path.into()]).expect("one skill").roots.remove(0);
    (checker.tree().clone(), root)
}
