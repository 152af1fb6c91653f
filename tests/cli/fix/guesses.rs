//! The fixes that add or correct something by a guess: links, frontmatter, paths, permissions and manifests.

use crate::support::{DESCRIPTION, Project, skill_text};

const SKILL: &str = "report/SKILL.md";
const NONE: [&str; 0] = [];
const CLAUDE_CODE: &[&str] = &["--target", "claude-code"];

fn project(fields: &str, body: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    project.skill("report", fields, body);
    for (path, text) in files {
        project.write(&format!("report/{path}"), text);
    }
    project
}

/// SKILL.md after `--unsafe-fixes`, which must leave no finding. `--fix` must leave the file alone.
#[track_caller]
fn fixed(project: &Project, args: &[&str]) -> String {
    let before = project.read(SKILL);
    assert_ne!(project.findings(&[args, &["--fix"]].concat()), NONE);
    assert_eq!(project.read(SKILL), before);
    assert_eq!(project.findings(&[args, &["--unsafe-fixes"]].concat()), NONE, "{}", project.read(SKILL));
    project.read(SKILL)
}

#[track_caller]
fn assert_not_fixed(project: &Project, args: &[&str]) {
    assert_ne!(project.findings(args), NONE);
    assert_eq!(project.run(&[&["lint", "--diff", "--unsafe-fixes"], args].concat()).stdout, "");
}

#[test]
fn nested_and_unused_documents_are_linked_in_one_list() {
    let files = [
        ("references/a.md", "See [b](b.md).\n"),
        ("references/b.md", "# Tone\n"),
        ("references/c.md", "# Run !`date` on $1\n\nSee [d](d.md).\n"),
        ("references/d.md", "# `Dates`\n"),
    ];
    let body = "Read [a](references/a.md).\n";
    let list = "\n## References\n\nRead these when the task needs them:\n\n- [Tone](references/b.md)\n\
        - [references/c.md](references/c.md)\n- [Dates](references/d.md)\n";
    let expected = skill_text("report", "", &format!("{body}{list}"));
    assert_eq!(fixed(&project("", body, &files), &[]), expected);
    let crlf = project("", body, &files);
    crlf.write(SKILL, crlf.read(SKILL).replace('\n', "\r\n"));
    assert_eq!(fixed(&crlf, &[]), expected.replace('\n', "\r\n"));
}

#[test]
fn a_link_joins_the_list_that_the_skill_has() {
    let long = " and more".repeat(50);
    let body = |added| format!("## Resources\n\n* [a](references/a.md){long}\n{added}\n---\n\n## Last\n\nGo.");
    let project = project("", &body(""), &[("references/a.md", "A.\n"), ("references/my b.md", "# B\n")]);
    assert_eq!(fixed(&project, &[]), skill_text("report", "", &body("* [B](<references/my b.md>)\n")));
}

#[test]
fn a_new_list_is_in_the_language_of_the_body() {
    for (body, heading) in [
        ("주간 보고서를 작성합니다.", "참고 문서"),
        ("週報を作成してください。", "参考資料"),
        ("请撰写每周报告。", "参考资料"),
        ("Напишите отчёт за неделю.", "Справочные материалы"),
        ("Schreibe den Bericht für die Woche und nicht mehr.", "Referenzen"),
    ] {
        let text = fixed(&project("", body, &[("references/a.md", "A.\n")]), &[]);
        assert!(text.contains(&format!("{body}\n\n## {heading}\n")), "{text}");
    }
}

#[test]
fn frontmatter_comes_from_the_folder_and_the_first_paragraph() {
    let body = "# Reports\n\n[![CI](https://example.org/a.svg)](https://example.org)\n\n\
        **Version**: 2\n**Owner**: Finance\n\nWrites **weekly** reports.\nUse when the user asks for a `status` report.\n\nGo.\n";
    let project = Project::new();
    assert_eq!(fixed(project.write(SKILL, body), &[]), skill_text("report", "", &format!("\n{body}")));
    let long = format!("{DESCRIPTION} {}.\n", "More ".repeat(300));
    assert_eq!(fixed(project.write(SKILL, &long), &[]), skill_text("report", "", &format!("\n{long}")));
    for text in ["name: report\ndescription: Writes.\n", "# Reports\n\n1. Go.\n\nDone.\n"] {
        assert_not_fixed(project.write(SKILL, text), &[]);
    }
}

#[test]
fn a_suggested_path_is_taken_only_if_it_is_the_one_candidate() {
    let files = [("references/tone.md", "# Top\n"), ("scripts/collect.py", "")];
    let body = |link: &str, script: &str| {
        format!("See [{link}]({link}#top).\nRun `python3 {script}`, then `python3 {script} -v`.\n")
    };
    let expected = skill_text("report", "", &body("references/tone.md", "scripts/collect.py"));
    for link in ["references/tones.md", "tone.md"] {
        assert_eq!(fixed(&project("", &body(link, "scripts/colect.py"), &files), &[]), expected);
    }
    let two = [("scripts/collect.py", ""), ("scripts/colect2.py", ""), ("scripts/colects.py", "")];
    assert_not_fixed(&project("", "Run `python3 scripts/colect.py`.\n", &two), &[]);
    assert_not_fixed(&project("", "See [it](scripts/colect.py).\n", &two), &[]);
}

#[test]
fn lists_move_under_metadata_as_strings() {
    let spec = &["--target", "spec"];
    for (fields, expected) in [
        ("topics: [a, b] # Ours.\n", "metadata:\n  topics: a, b # Ours.\n"),
        ("topics:\n- a\n- \"b, c\"\nlicense: MIT\n", "metadata:\n  topics: '[\"a\",\"b, c\"]'\nlicense: MIT\n"),
        ("metadata:\n  topics:\n    - 1\n  by: me\n", "metadata:\n  topics: \"1\"\n  by: me\n"),
    ] {
        assert_eq!(fixed(&project(fields, "Go.\n", &[]), spec), skill_text("report", expected, "Go.\n"));
    }
    for fields in ["topics:\n- a # Why.\n- b\n", "topics:\n- a: b\n"] {
        assert_not_fixed(&project(fields, "Go.\n", &[]), spec);
    }
}

#[test]
fn a_load_time_command_gets_its_rule_in_the_form_that_the_field_has() {
    let body = "Diff: !`gh pr diff`\n";
    for (fields, expected) in [
        ("", "allowed-tools: Bash(gh pr diff)\n"),
        ("allowed-tools: Read # Ours.\n", "allowed-tools: Read Bash(gh pr diff) # Ours.\n"),
        ("allowed-tools: \"Read, Grep\"\n", "allowed-tools: Read, Grep, Bash(gh pr diff)\n"),
        ("allowed-tools: [Read]\n", "allowed-tools: [Read, \"Bash(gh pr diff)\"]\n"),
        ("allowed-tools:\n  - Read\n", "allowed-tools:\n  - Read\n  - Bash(gh pr diff)\n"),
    ] {
        assert_eq!(fixed(&project(fields, body, &[]), CLAUDE_CODE), skill_text("report", expected, body));
    }
    assert_not_fixed(&project("", "Now: !`python3 -c \"print(1)\"`\n", &[]), CLAUDE_CODE);
}

#[test]
fn a_load_time_command_gets_the_skills_folder() {
    let body = |path: &str| format!("Tasks: !`sh {path} --all`\n");
    let right = "${CLAUDE_SKILL_DIR}/scripts/a.sh";
    let expected = skill_text("report", &format!("allowed-tools: Bash(sh {right} --all)\n"), &body(right));
    for path in ["scripts/a.sh", "./scripts/a.sh", "$CLAUDE_SKILL_DIR/scripts/a.sh"] {
        assert_eq!(fixed(&project("", &body(path), &[("scripts/a.sh", "ls\n")]), CLAUDE_CODE), expected);
    }
}

#[test]
fn a_script_gets_lf_line_endings() {
    let project = project("", "Run `sh scripts/a.sh`.\n", &[("scripts/a.sh", "#!/bin/sh\r\nls\r\n")]);
    fixed(&project, &[]);
    assert_eq!(project.read("report/scripts/a.sh"), "#!/bin/sh\nls\n");
}

#[test]
fn a_manifest_path_is_repaired_and_its_skills_load() {
    const PLUGIN: &str = ".claude-plugin/plugin.json";
    let manifest = |path: &str| format!("{{\n  \"name\": \"writing\",\n  \"skills\": [{path:?}]\n}}\n");
    for (written, right, flag) in [
        ("writing", "./writing", "--fix"),
        ("../writing", "./writing", "--unsafe-fixes"),
        ("./writng", "./writing", "--unsafe-fixes"),
        (".\\writing\\report", "./writing/report", "--unsafe-fixes"),
        ("./writing/report/SKILL.md", "./writing/report", "--unsafe-fixes"),
    ] {
        let project = Project::new();
        project.skill("writing/report", "", "Go.\n").write(PLUGIN, manifest(written));
        assert_eq!(project.run(&["lint", "--diff"]).stdout.is_empty(), flag != "--fix", "{written}");
        assert_eq!(project.findings(&[flag]), NONE, "{written}");
        assert_eq!(project.read(PLUGIN), manifest(right));
    }
}

#[test]
fn only_the_source_of_an_entry_is_repaired() {
    const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
    let manifest = |source: &str| {
        format!(r#"{{"name": "a", "owner": {{"name": "b"}}, "plugins": [{{"name": "office", "source": "{source}"}}]}}"#)
    };
    let project = Project::new();
    project.skill("office/skills/report", "", "Go.\n").write(MARKETPLACE, manifest("office"));
    assert_eq!(project.findings(&["--fix"]), NONE);
    assert_eq!(project.read(MARKETPLACE), manifest("./office"));
}

#[cfg(unix)] // Needs a shell.
#[test]
fn only_a_script_that_names_its_interpreter_is_made_executable() {
    let project = Project::new();
    project.skill("report", "", "Run `./scripts/a.sh --week 3`.\n\nRun `./scripts/b.py --week 3`.\n");
    project.write("report/scripts/a.sh", "#!/bin/sh\ngit log\n").write("report/scripts/b.py", "print(1)\n");
    assert_eq!(project.findings(&["--fix"]).len(), 2);
    assert_eq!(project.findings(&["--unsafe-fixes"]), ["warning script-not-executable report/SKILL.md:7"]);
    assert_eq!(project.read("report/scripts/a.sh"), "#!/bin/sh\ngit log\n");
}
