//! New and resolved findings.

use std::fs;

use super::*;

#[test]
fn only_a_new_finding_fails() {
    let project = Project::new();
    commit(project.skill("skills/report", "", "See [a](a.md).\n\nSee [b](b.md).\n"));
    let run = diff(project.skill("skills/report", "", "First.\n\nSee [a](a.md).\n"), &["main"]);
    assert_eq!((run.code, run.findings()), (0, vec![]));
    assert_eq!(each(&run.json()["resolved"], ["rule", "path"]), ["broken-link skills/report/SKILL.md"]);

    let run = diff(project.skill("skills/report", "", "See [a](a.md).\n\nSee [c](c.md).\n"), &["main"]);
    assert_eq!((run.code, run.findings()), (1, vec!["error broken-link skills/report/SKILL.md:7".into()]));
}

#[test]
fn a_new_warning_fails_only_if_the_run_is_strict() {
    let project = with_one_skill();
    project.skill("skills/report", "", "<!-- skillcheck: ignore broken-link -->\nWrite it.\n");
    assert_eq!([diff(&project, &["main"]).code, diff(&project, &["main", "--strict"]).code], [0, 1]);
    project.write("skillcheck.toml", "strict = true\n");
    assert_eq!([diff(&project, &["main"]).code, diff(&project, &["main", "--no-strict"]).code], [1, 0]);
}

/// The set is so large that only the skills that a change may affect are checked.
#[test]
fn an_untouched_skill_gets_the_findings_that_lint_gives_it() {
    type Edit = fn(&Project);
    let edits: [Edit; 6] = [
        |project| fs::remove_file(project.path("docs/style guide.md")).unwrap(),
        |project| fs::remove_dir_all(project.path(".claude/skills/helper")).unwrap(),
        |project| {
            _ = project
                .write(".claude/skills/a/SKILL.md", "---\nname: task-7\ndescription: Use when hungry.\n---\nEat.\n")
        },
        |project| _ = project.write("skillcheck.toml", "[limits]\nbody-lines = 2\n"),
        |project| {
            _ = project
                .write(".claude/skills/.skillignore", "notes.md\n")
                .write("skillcheck.toml", "targets = [\"claude-ai\"]\n")
        },
        |project| _ = project.write("docs/style guide.md", "# Other\n"),
    ];
    let project = Project::new();
    for index in 0..160 {
        let text = format!(
            "---\nname: task-{index}\ndescription: Use when asked.\ndisable-model-invocation: true\n---\nGo.\n"
        );
        project.write(&format!(".claude/skills/task-{index}/SKILL.md"), text);
    }
    let links =
        "See [it](../../../docs/style%20guide.md#tone).\n\nSee [it](../helper/SKILL.md) and [notes](notes.md).\n";
    project.skill(".claude/skills/report", "", links).write(".claude/skills/report/notes.md", "Notes\n");
    commit(project.skill(".claude/skills/helper", "", "Help.\n").write("docs/style guide.md", "# Tone\n"));
    let before = project.findings(&[]);
    let mut counts = Vec::new();
    for edit in edits {
        edit(&project);
        let mut expected = project.findings(&[]);
        for known in &before {
            expected.iter().position(|it| it == known).map(|index| expected.remove(index));
        }
        assert_eq!(diff(&project, &["main"]).findings(), expected);
        counts.push(expected.len());
        git(&project, ".", &["clean", "-fdq"]);
        git(&project, ".", &["reset", "--hard", "-q"]);
    }
    assert!(counts[..5].iter().all(|count| *count > 0), "{counts:?}");
}

#[test]
fn a_broken_manifest_is_a_new_finding() {
    let project = with_one_skill();
    commit(project.write(".claude-plugin/plugin.json", r#"{"name": "office"}"#));
    let run = diff(project.write(".claude-plugin/plugin.json", "{"), &["main"]);
    assert_eq!(run.findings(), ["error invalid-manifest .claude-plugin/plugin.json:1"]);
    assert_eq!(run.json()["skills"][0]["hosts"]["claude-code"][1], "rejected");
}

#[test]
fn a_changed_agent_gives_an_unchanged_skill_a_finding() {
    let project = Project::new();
    let agent = |fields| format!("---\nname: helper\ndescription: Helps.\n{fields}---\nHelp.\n");
    project.skill(".claude/skills/report", "disable-model-invocation: true\n", "Write it.\n");
    commit(project.write(".claude/agents/helper.md", agent("")));
    project.write(".claude/agents/helper.md", agent("skills: [report]\n"));
    let linted = project.findings(&[]);
    assert!(matches!(&linted[..], [found] if found.contains("blocked-preload")), "{linted:?}");
    let run = diff(&project, &["HEAD", "--strict"]);
    assert_eq!((run.code, run.findings()), (1, linted));
}
