//! Runs the examples in `rules/NAME.md`. Those that a page can only describe are built in `examples`.
//!
//! Under `## Bad` and `## Good`, a fence is the file that the line above it names, and a paragraph that starts with
//! `Files:` lists files whose text does not matter. Flags in the `Bad` heading hold for both. The first of `--fix`
//! and `--unsafe-fixes` to start a sentence under `## Fix` must fix the bad example; if neither does, neither may.

use std::collections::BTreeSet;

use rayon::prelude::*;
use regex::Regex;

use crate::rules::examples;
use crate::support::markdown::fences;
use crate::support::{Project, assert_snapshot_in, skill_text};

struct Page {
    rule: String,
    summary: String,
    text: String,
}

fn pages() -> Vec<Page> {
    let listed = Project::new().run(&["explain", "--format", "json"]).json();
    let page = |entry: &serde_json::Value| {
        let [rule, summary, text] =
            ["name", "summary", "page"].map(|field| entry[field].as_str().unwrap().replace("\r\n", "\n"));
        Page { rule, summary, text }
    };
    listed["rules"].as_array().unwrap().iter().map(page).collect()
}

fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

impl Page {
    /// From just after the title to the next heading.
    fn section(&self, title: &str) -> &str {
        let found = self.text.split("\n## ").find_map(|section| section.strip_prefix(title));
        found.unwrap_or_else(|| panic!("{} has no section {title}", self.rule))
    }

    fn flags(&self) -> Vec<&str> {
        code_spans(self.section("Bad").lines().next().unwrap()).flat_map(str::split_whitespace).collect()
    }

    fn fix_flag(&self) -> Option<&str> {
        let opening = Regex::new(r"(?:^|\.)\s+`(--fix|--unsafe-fixes)`").unwrap();
        opening.captures(self.section("Fix")).map(|found| found.get(1).unwrap().as_str())
    }

    fn files(&self, title: &str) -> Vec<(&str, String)> {
        let section = self.section(title);
        let path_above = |line: usize| code_spans(section.lines().nth(line - 2).unwrap()).next().unwrap();
        let shown = fences(section).into_iter().map(|fence| (path_above(fence.line), fence.text));
        let listed = section.split("\n\n").filter_map(|paragraph| paragraph.strip_prefix("Files:"));
        shown.chain(listed.flat_map(code_spans).map(|path| (path, default_content(path)))).collect()
    }

    /// The example, and the arguments that lint it. `None` if the page has no files and no test builds any.
    fn example(&self, title: &str) -> Option<(Project, Vec<&str>)> {
        let (project, files) = (Project::new(), self.files(title));
        for (path, text) in &files {
            project.write(path, text);
        }
        let path = if files.is_empty() { examples::build(&self.rule, title == "Bad", &project)? } else { "." };
        Some((project, [vec![path], self.flags()].concat()))
    }

    fn check_examples(&self) -> Result<(), String> {
        let rules_found = |project: &Project, args: &[&str]| -> BTreeSet<String> {
            project.findings(args).iter().map(|found| found.split(' ').nth(1).unwrap().to_owned()).collect()
        };
        let (Some((bad, args)), Some((good, _))) = (self.example("Bad"), self.example("Good")) else {
            return Err("the page's examples have no files, and rule_examples.rs builds none".into());
        };
        let (bad_rules, good_rules) = (rules_found(&bad, &args), rules_found(&good, &args));
        if !bad_rules.iter().eq([&self.rule]) || !good_rules.is_empty() {
            return Err(format!("the bad example gives {bad_rules:?}, and the good one {good_rules:?}"));
        }
        let fixes = |flag: &&str| rules_found(&bad, &[&args[..], &[flag]].concat()).is_empty();
        match ["--fix", "--unsafe-fixes"].into_iter().find(fixes) {
            flag if flag == self.fix_flag() => Ok(()),
            flag => Err(format!("the bad example is fixed by {flag:?}, but the page says {:?}", self.fix_flag())),
        }
    }
}

/// A valid skill with a unique description if the path is a skill file, and a line of text otherwise.
fn default_content(path: &str) -> String {
    let mut names = path.rsplit('/');
    match (names.next().unwrap(), names.next().unwrap_or_default()) {
        ("SKILL.md" | "skill.md", folder) => {
            format!("---\nname: {folder}\ndescription: Use when the user says {folder}.\n---\nDo it.\n")
        }
        (name, "skills") => skill_text(name.trim_end_matches(".md"), "", "Do it.\n"),
        _ => "Text.\n".into(),
    }
}

#[test]
fn examples_and_fixes_do_what_each_page_says() {
    let can_run = |page: &&Page| cfg!(unix) || !examples::UNIX_ONLY.contains(&page.rule.as_str());
    let check = |page: &Page| page.check_examples().err().map(|problem| format!("{}: {problem}", page.rule));
    let problems: Vec<String> = pages().par_iter().filter(can_run).filter_map(check).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn the_output_for_each_bad_example_is_unchanged() {
    let can_run = |page: &&Page| cfg!(unix) || !examples::UNIX_ONLY.contains(&page.rule.as_str());
    for page in pages().iter().filter(can_run) {
        let (project, args) = page.example("Bad").unwrap();
        let run = project.run(&[&["lint"], &args[..]].concat());
        assert_snapshot_in("snapshots/rules", &page.rule, &format!("{}{}exit {}", run.stdout, run.stderr, run.code));
    }
}

#[test]
fn each_page_has_a_title_a_short_summary_and_a_dated_source() {
    let dated = Regex::new(r"20\d\d-\d\d-\d\d|skillcheck's own rule").unwrap();
    for page in pages() {
        let Page { rule, summary, text } = &page;
        assert!(text.starts_with(&format!("# {rule}\n\n{summary}\n\n")), "{rule}");
        assert!(summary.chars().count() < 100 && summary.ends_with('.'), "{rule}");
        assert!(dated.is_match(page.section("Source")), "{rule}");
    }
}

#[test]
fn no_page_is_left_without_a_rule() {
    let files = std::fs::read_dir(crate::support::repository("rules")).unwrap();
    let names: BTreeSet<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(names, pages().iter().map(|page| format!("{}.md", page.rule)).collect());
}

#[test]
fn explain_prints_the_page_and_suggests_a_mistyped_name() {
    let project = Project::new();
    assert_eq!(project.run(&["explain", "broken-link"]).stdout, include_str!("../../../rules/broken-link.md"));
    let run = project.run(&["explain", "broken-links"]);
    assert_eq!((run.code, &*run.stderr), (2, "error: unknown rule `broken-links`; did you mean `broken-link`?\n"));
}
