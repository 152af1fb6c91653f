//! `--as index`.

use serde_json::{Value, json};

use super::{entries, findings, pack, sha256};
use crate::support::{DESCRIPTION, Project, skill_text};

const SITE: &str = "dist/.well-known/agent-skills";

fn index(project: &Project) -> Value {
    serde_json::from_str(&project.read(&format!("{SITE}/index.json"))).unwrap()
}

#[test]
fn the_index_lists_each_archive_with_its_digest() {
    let project = Project::new();
    project.skill("skills/report", "model: opus\n", "Read `a.txt`.\n").write("skills/report/a.txt", "1");
    pack(&project, &["--as", "index"], 0);
    let archive = format!("{SITE}/report.zip");
    let digest = format!("sha256:{}", sha256(&project, &archive));
    let entry =
        json!({"name": "report", "type": "archive", "description": DESCRIPTION, "url": "report.zip", "digest": digest});
    let expected = json!({"$schema": "https://schemas.agentskills.io/discovery/0.2.0/schema.json", "skills": [entry]});
    assert_eq!(index(&project), expected);
    assert_eq!(entries(&project, &archive), ["SKILL.md", "a.txt"]);
    assert_eq!(project.findings(&[&archive]), [""; 0]);
    assert_eq!(project.run(&["lint", &archive, "--target", "claude-ai"]).code, 1);
    pack(&project, &["--as", "index"], 0);
    assert_eq!(index(&project), expected);
}

#[test]
fn a_skill_that_the_installer_would_skip_is_an_error() {
    let project = Project::new();
    project.write("a/SKILL.md", skill_text("a--b", "", "A.\n"));
    project.write("b/SKILL.md", skill_text("b", "", "B.\n").replace(DESCRIPTION, &"😀".repeat(513)));
    (0..1_000).fold(project.skill("c", "", "C.\n"), |project, n| project.write(&format!("c/assets/{n}.png"), ""));
    let mut errors = findings(&project, &["--as", "index"]);
    errors.retain(|finding| finding.starts_with("error"));
    assert_eq!(
        errors,
        ["error invalid-name a/SKILL.md:2", "error description-too-long b/SKILL.md:3", "error too-many-files c"]
    );
    assert!(!project.path("dist").exists());
}

#[test]
fn the_entries_of_other_skills_are_kept() {
    let project = Project::new();
    pack(project.skill("one", "", "A.\n").skill("two", "", "B.\n").skill("three", "", "C.\n"), &["--as", "index"], 0);
    let before = index(&project);
    std::fs::remove_dir_all(project.path("three")).unwrap();
    let run = pack(project.skill("two", "", "[a](references/gone.md)\n"), &["--as", "index"], 1);
    assert_eq!(index(&project)["skills"], before["skills"]);
    assert!(run.stdout.contains("earlier archive of `two`") && run.stdout.contains("three.zip"), "{}", run.stdout);
}

#[test]
fn a_site_inside_the_skill_does_not_end_up_in_its_archive() {
    let project = Project::new();
    project.write("SKILL.md", skill_text("report", "", "A.\n"));
    for out in ["dist", "dist", "other"] {
        pack(&project, &["--as", "index", "--out", out], 0);
        assert_eq!(entries(&project, &format!("{out}/.well-known/agent-skills/report.zip")), ["SKILL.md"]);
    }
}
