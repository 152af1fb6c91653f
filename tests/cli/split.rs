//! `skillcheck split`.

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use regex::Regex;
use walkdir::WalkDir;

use crate::support::{Project, skill_text};

fn project(body: &str) -> Project {
    let project = Project::new();
    project.write("skillcheck.toml", "[limits]\nbody-lines = 40\nreference-lines = 30\n").skill("notes", "", body);
    project
}

fn rows(count: usize) -> String {
    (0..count).map(|number| format!("- Row {number} of the list.\n")).collect()
}

fn files(project: &Project, folder: &str) -> BTreeMap<String, String> {
    let all = WalkDir::new(project.path(folder)).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    all.map(|entry| (entry.path().display().to_string(), fs::read_to_string(entry.path()).unwrap())).collect()
}

#[test]
fn a_reference_moves_before_the_steps_and_links_follow_it() {
    let body = format!(
        "# Notes\n\nSee [dates](#dates) and [the site][site].\n\n## Steps\n\n{}\n## API reference\n\n\
         Do the [steps](#steps), in [this tone](references/tone.md), with [![logo](./logo.svg)][home].\n\n\
         ### Dates\n\n{}\n[site]: https://example.com/a\n\n---\n\n## End\n\n[home]: logo.svg\n",
        rows(15),
        rows(30)
    );
    let project = project(&body);
    project.write("notes/references/tone.md", "[Dates](../SKILL.md#dates)\n").write("notes/logo.svg", "<svg/>");
    assert_eq!(project.run(&["split", "notes"]).code, 0);
    let expected = format!(
        "# Notes\n\nSee [dates](references/api-reference.md#dates) and [the site][site].\n\n## Steps\n\n{}\n\
         ## API reference\n\nSee [API reference](references/api-reference.md). It covers: Dates. \
         It refers to [tone.md](references/tone.md).\n\n---\n\n## End\n\n[home]: logo.svg\n\n[site]: https://example.com/a\n",
        rows(15)
    );
    assert_eq!(project.read("notes/SKILL.md"), skill_text("notes", "", &expected));
    let expected = format!(
        "## API reference\n\nContents:\n\n- [Dates](#dates)\n\n---\n\n\
         Do the [steps](../SKILL.md#steps), in [this tone](tone.md), with [![logo](../logo.svg)][home].\n\n\
         ### Dates\n\n{}\n[site]: https://example.com/a\n\n[home]: ../logo.svg\n",
        rows(30)
    );
    assert_eq!(project.read("notes/references/api-reference.md"), expected);
    assert_eq!(project.read("notes/references/tone.md"), "[Dates](api-reference.md#dates)\n");
    assert_eq!(project.findings(&["--target", "all"]), [""; 0]);
}

#[test]
fn a_short_overview_below_the_title_is_the_opening() {
    let steps: String = (1..=4).map(|step| format!("## Example {step}\n\n{}\n", rows(14))).collect();
    let project = project(&format!("# Notes\n\n## Overview\n\n{}\n{steps}", "- Why.\n".repeat(12)));
    assert_eq!(project.run(&["split", "notes"]).code, 0);
    assert_eq!(project.read("notes/SKILL.md").matches("- Why.").count(), 12);
}

#[test]
fn a_moved_link_still_reaches_a_document_of_a_sibling() {
    let project = Project::new();
    let body = format!("Start.\n\n## Examples\n\nUse [the tone](../style/references/tone.md).\n\n{}", rows(30));
    project.write("skillcheck.toml", "[limits]\nbody-lines = 20\n");
    project.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#).skill("skills/notes", "", &body);
    project.skill("skills/style", "", "Be brief.\n").write("skills/style/references/tone.md", "Calm.\n");
    assert_eq!(project.run(&["split", "skills/notes"]).code, 0);
    assert!(project.read("skills/notes/references/examples.md").contains("(../../style/references/tone.md)"));
    assert_eq!(project.findings(&["--select", "unused-document"]), [""; 0]);
}

#[test]
fn what_works_only_in_the_skill_file_stays_and_nothing_is_written() {
    for line in ["!`git status`", "Use $ARGUMENTS.", "Run ${CLAUDE_SKILL_DIR}/run.sh", "Open {baseDir}/a"] {
        let project = project(&format!("# Notes\n\n## Examples\n\n{line}\n\n{}", rows(50)));
        let before = files(&project, "notes");
        for flags in [&[][..], &["--section", "Examples"]] {
            let run = project.run(&[&["split", "notes"], flags].concat());
            assert!(run.code == 1 && run.stdout.contains("`Examples`"), "{}", run.stdout);
        }
        assert_eq!(files(&project, "notes"), before);
    }
}

#[test]
fn a_section_is_chosen_by_hand_once_and_overwrites_no_file() {
    let project = project("# Notes\n\n## Примеры\n\nЭто примеры для работы с заметками.\n\n## Конец\n\nВсё.\n");
    project.write("notes/references/Primery.md", "Mine.\n");
    let args = ["split", "notes", "--section", "примеры", "--format", "json"];
    assert_eq!(project.run(&args).json()["skills"][0]["moved"][0]["path"], "references/primery-2.md");
    assert!(project.read("notes/SKILL.md").contains("## Примеры\n\nСм. [Примеры](references/primery-2.md).\n"));
    assert_eq!(project.run(&args).json()["skills"][0]["status"], "unchanged");
    let run = project.run(&["split", "notes", "--section", "Примери"]);
    assert!(run.code == 2 && run.stderr.contains("did you mean `Примеры`?"), "{}", run.stderr);
}

#[test]
fn a_preview_an_ignored_folder_and_a_failed_write_change_nothing() {
    let project = project(&format!("# Notes\n\n## Examples\n\n{}", rows(50)));
    let before = files(&project, "notes");
    let run = project.run(&["split", "notes", "--diff"]);
    assert!(run.code == 1 && run.stdout.contains("--- /dev/null\n"), "{}", run.stdout);
    let mut permissions = fs::metadata(project.path("notes/SKILL.md")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("notes/SKILL.md"), permissions).unwrap();
    assert_eq!(project.run(&["split", "notes"]).code, 2);
    project.write(".gitignore", "references/\n");
    assert!(project.run(&["split", "notes"]).stdout.contains("would be ignored"));
    assert_eq!(files(&project, "notes"), before);
    assert!(!project.path("notes/references").exists());
}

#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "Plain text.\n", "한국어 문장입니다.\n", "[a](#examples) [b](#examples-1) [c](#step-1)\n", "[tone](references/tone.md#tone)\n",
    "Use [the label] and a note[^1].\n", "Run `scripts/run.py`.\n", "```md\n## Not a heading\n\n[x](y.md)\n```\n", "---\n",
    "| a | b |\n|---|---|\n| 1 | 2 |\n", "<example>\n\n## Inside\n\n</example>\n", "    indented\n", "<a id=\"here\"></a>\n",
    "[here](#here) <img src=\"scripts/run.py\">\n",
];
const HEADINGS: &[&str] =
    &["## Examples", "### Examples", "## Step 1", "### 参考", "Rules\n---", "# AUX", "## [A] *b*"];

#[test]
fn no_line_is_lost_no_finding_is_added_and_a_second_run_changes_nothing() {
    const CASES: usize = 40;
    let section = (select(HEADINGS), prop::collection::vec(select(BLOCKS), 0..4), 8..30_usize)
        .prop_map(|(heading, blocks, count)| format!("{heading}\n\n{}\n{}\n", rows(count), blocks.join("\n")));
    let strategy = (prop::collection::vec(section, 3..6), any::<bool>(), any::<bool>());
    let (mut runner, project) = (TestRunner::deterministic(), Project::new());
    let mut originals = Vec::new();
    for index in 0..CASES {
        let (sections, has_bom, has_crlf) = strategy.new_tree(&mut runner).unwrap().current();
        let name = format!("case-{index}");
        // Only reference material moves by itself, so the limit leaves room for the other sections.
        let stays =
            sections.iter().filter(|it| !it.contains(" Examples\n")).map(|it| it.lines().count()).sum::<usize>();
        project.write(
            &format!("{name}/skillcheck.toml"),
            format!("[limits]\nbody-lines = {}\nreference-lines = 30\n", stays + 45),
        );
        let last = format!("## Sample data\n\n{}\n", rows(45));
        let body = format!("# Title\n\n{}{last}[the label]: references/tone.md\n\n[^1]: A note.\n", sections.concat());
        let text = skill_text(&name, "", &body).replace('\n', if has_crlf { "\r\n" } else { "\n" });
        let text = [if has_bom { "\u{feff}" } else { "" }, &text].concat();
        project.write(&format!("{name}/SKILL.md"), &text).write(&format!("{name}/scripts/run.py"), "pass\n");
        project.write(&format!("{name}/references/tone.md"), "# Tone\n\n[Back](../SKILL.md#examples)\n");
        originals.push((name, text, has_bom, has_crlf));
    }
    let findings = || {
        let mut counts = BTreeMap::<_, usize>::new();
        for found in project.findings(&[]) {
            *counts.entry(found.split('/').next().unwrap().to_owned()).or_default() += 1;
        }
        counts
    };
    let before = findings();
    let report = project.run(&["split", ".", "--format", "json"]).json();
    let split = report["skills"].as_array().unwrap().iter().filter(|skill| skill["status"] == "split");
    assert!(split.count() > CASES * 3 / 4, "{report}");
    for (finding, count) in findings() {
        assert!(Some(&count) <= before.get(&finding), "{finding}");
    }
    let target = Regex::new(r#"\]\([^)]*\)|\]: \S+\.md|src="[^"]*""#).unwrap();
    for (name, original, has_bom, has_crlf) in originals {
        let mut after = files(&project, &name);
        after.retain(|path, _| !path.ends_with("tone.md") && !path.ends_with("run.py") && !path.ends_with(".toml"));
        assert_eq!(project.read(&format!("{name}/SKILL.md")).starts_with('\u{feff}'), has_bom);
        let all: String = after.into_values().collect();
        assert_eq!(all.matches("\r\n").count(), if has_crlf { all.matches('\n').count() } else { 0 });
        let all = target.replace_all(&all, "");
        let mut lines: Vec<&str> = all.lines().collect();
        for line in target.replace_all(&original, "").lines() {
            lines
                .swap_remove(lines.iter().position(|it| *it == line).unwrap_or_else(|| panic!("{name} lost {line:?}")));
        }
    }
    let once = files(&project, "");
    project.run(&["split", "."]);
    assert_eq!(files(&project, ""), once);
}

#[test]
fn only_reference_material_moves_by_itself() {
    let body = format!("# Notes\n\nStart.\n\n## Safety rules reference\n\n{}\n## Method\n\n{}", rows(20), rows(30));
    let run = project(&body).run(&["split"]);
    assert!(run.code == 1 && run.stdout.contains("`--section`, such as `Method` (30 lines)"), "{}", run.stdout);

    let project = project(&format!("# Notes\n\nStart.\n\n## Examples\n\n{}\n---\n\nAlways ask first.\n", rows(50)));
    assert!(project.run(&["split", "notes", "--keep", "examples"]).stdout.contains("you asked to keep it"));
    assert_eq!(project.run(&["split", "notes"]).code, 0);
    assert!(project.read("notes/SKILL.md").ends_with("---\n\nAlways ask first.\n"));
}

#[test]
fn copies_stay_identical_and_other_skills_links_stay_right() {
    let body = format!("# Notes\n\nStart.\n\n## Examples\n\n### Dates\n\n{}\n### Lists\n\n{}", rows(30), rows(30));
    let project = project(&body);
    project.skill(".claude/skills/notes", "", &body).skill("plan", "", "See [it](../notes/SKILL.md#dates).\n");
    assert_eq!(project.run(&["split", "notes"]).code, 0);
    assert!(project.read("notes/SKILL.md").contains("### Dates"));
    assert!(files(&project, "notes").into_values().eq(files(&project, ".claude/skills/notes").into_values()));
}

#[test]
fn a_table_moves_out_of_a_topic_and_the_sentences_stay() {
    let table: String = (0..33).map(|number| format!("| code {number} | meaning {number} |\n")).collect();
    let (table, advice) =
        (format!("| Code | Meaning |\n|---|---|\n{table}"), "Think about what the user has asked for. ".repeat(60));
    let body = |title: &str, last: &str| {
        format!("# Notes\n\nGo to [it](#codes).\n\n## {title}\n\nLook the code up:\n\n{table}{last}\n{advice}\n")
    };
    let project = project(&body("Codes", ""));
    assert_eq!(project.run(&["split", "notes"]).code, 0);
    let expected =
        format!("[it](#codes).\n\n## Codes\n\nLook the code up:\n\nRead [Codes](references/codes.md).\n\n{advice}\n");
    assert!(project.read("notes/SKILL.md").ends_with(&expected), "{}", project.read("notes/SKILL.md"));
    assert_eq!(project.read("notes/references/codes.md"), format!("## Codes\n\n{table}"));

    for stays in [body("Codes", "| code 0 | never send it |\n"), body("Output format", ""), body("Step 1", "")] {
        assert_eq!(self::project(&stays).run(&["split", "notes"]).code, 1);
    }
}

#[test]
fn the_index_of_the_references_stays() {
    let project = project(&format!("# Notes\n\nStart.\n\n## References\n\n`a.md`, `b.md`, `c.md`\n\n{}", rows(50)));
    project.write("notes/a.md", "A.\n").write("notes/b.md", "B.\n").write("notes/c.md", "C.\n");
    assert_eq!(project.run(&["split", "notes"]).code, 1);
}

#[test]
fn a_title_alone_does_not_make_orders_or_steps_reference_material() {
    for section in ["## Appendix\n\n禁止删除文件。\n", "## Workflow\n\nGo.\n\n### Quick reference\n"] {
        let body = format!("# Notes\n\nStart.\n\n{section}\n{}", rows(50));
        assert_eq!(project(&body).run(&["split", "notes"]).code, 1, "{section}");
    }
}

#[test]
fn reference_material_is_known_by_its_shape_in_any_language() {
    let each = |line: &dyn Fn(usize) -> String, count: usize| (0..count).map(line).collect::<String>();
    for section in [
        each(&|n| format!("- BGH, Urteil vom 3.{n}.2020, Az. 17/19\n"), 45),
        each(&|n| format!("### Baustein {n}\n\n```\n{}```\n\n", "Sehr geehrte Damen und Herren\n".repeat(12)), 3),
        format!("### Step 1\n\n| Name | Zweck |\n|---|---|\n{}", each(&|n| format!("| `skill-{n}` | Hilft. |\n"), 45)),
    ] {
        let project = project(&format!("# Notes\n\n{}\n\n## Recht\n\n{section}", "Start. ".repeat(300)));
        assert_eq!(project.run(&["split", "notes"]).code, 0, "{section}");
    }
}

#[test]
fn a_procedure_stays_in_any_shape_and_the_authors_folder_is_used() {
    let steps: String = (1..45).map(|n| format!("| {n} | Prüfe den Punkt |\n")).collect();
    let flow = format!("```\nFrage\n{}```\n", "├── Ja → weiter zur Methode\n".repeat(45));
    for section in [format!("| Nr | Was |\n|---|---|\n{steps}"), flow] {
        let body = format!("# Notes\n\n{}\n\n## Recht\n\n{section}", "Start. ".repeat(300));
        assert_eq!(project(&body).run(&["split", "notes"]).code, 1, "{section}");
    }
    let project = project(&format!("# Notes\n\nRead `reference/a.md`.\n\n## Examples\n\n{}", rows(50)));
    assert_eq!(project.write("notes/reference/a.md", "A.\n").run(&["split", "notes"]).code, 0);
    assert!(project.path("notes/reference/examples.md").exists());
}
