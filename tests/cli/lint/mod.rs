//! `lint`: its outputs and exit codes.

mod baseline;
mod config;
mod filters;
mod suppress;
mod watch;

use crate::support::{Project, assert_snapshot};

fn with_mistakes() -> Project {
    let project = Project::new();
    let description =
        format!("{}Use when: asked for a report. {}", "보고서를 씁니다. ".repeat(20), "More. ".repeat(30));
    project.write(
        "skills/report/SKILL.md",
        format!("---\nname: report\ndescription: {description}\n---\n\n읽기: [style](Style.md)\n"),
    );
    project.write("skills/report/style.md", "Then read `tone.md`.\n").write("skills/report/tone.md", "Be brief.\n");
    project.write("skills/report/references/old.md", "Unused.\n").skill("skills/clean", "", "Write it.\n");
    project
}

#[test]
fn each_format_shows_the_findings() {
    for format in ["full", "concise", "json"] {
        let run = with_mistakes().run(&["lint", "--format", format]);
        assert_eq!(run.code, 1);
        assert_snapshot(&format!("lint_{format}"), &run.stdout);
    }
}

#[test]
fn warnings_fail_only_under_strict() {
    let project = Project::new();
    project.skill("report", "allowed_tools: Read\n", "Write it.\n");
    assert_eq!(project.findings(&[]), ["warning misspelled-key report/SKILL.md:4"]);
    assert_eq!([project.run(&["lint"]).code, project.run(&["lint", "--strict"]).code], [0, 1]);
}
