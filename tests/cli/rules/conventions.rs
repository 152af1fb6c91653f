//! A repository's own style is no mistake, and neither is what its owners cannot fix.

use crate::support::{Project, skill_text};

const NAMES: [&str; 5] = ["menus", "rota", "stock", "bills", "reviews"];

#[test]
fn what_most_skills_do_alike_is_not_reported() {
    let project = Project::new();
    for name in NAMES {
        let text = skill_text(&format!("shop-{name}"), "metadata:\n  tags:\n    - a\n", "Do it.\n");
        project.write(&format!("skills/{name}/SKILL.md"), text).write(&format!("skills/{name}/SCORE.md"), "Good.\n");
    }
    project.write("skills/rota/nights.md", "Text.\n");
    let rules = ["--select", "unused-document,invalid-metadata,name-folder-mismatch"];
    for path in [".", "skills/rota"] {
        assert_eq!(
            project.findings(&[&[path], &rules[..]].concat()),
            ["warning unused-document skills/rota/nights.md"]
        );
    }
    assert!(project.findings(&["--target", "spec"]).iter().any(|it| it.starts_with("error name-folder-mismatch")));
}

#[test]
fn an_installed_skill_gets_no_error_unless_it_holds_a_secret() {
    let project = Project::new();
    let body = format!("See [it](references/gone.md). ghp_{}\n", "q7Rv2LmZ9cKd4WbT8nYh3JfP6sGa1XeU5q7R");
    project
        .skill(".agents/skills/menus", "", &body)
        .write("skills-lock.json", r#"{"skills": {"menus": {"sourceType": "github"}}}"#);
    let file = ".agents/skills/menus/SKILL.md:5";
    assert_eq!(project.findings(&[]), [format!("warning broken-link {file}"), format!("error exposed-secret {file}")]);
}

#[test]
fn a_moved_tree_has_one_cause_and_one_fix() {
    let project = Project::new();
    let links: String = (0..40).map(|index| format!("- [Page](../docs/page-{index}.md)\n")).collect();
    for index in 0..40 {
        project.write(&format!("docs/page-{index}.md"), "Text.\n");
    }
    let run = project.skill("team/skills/menus", "", &links).run(&["lint"]);
    assert!(run.stdout.contains("a folder was probably moved") && run.stdout.lines().count() < 20, "{}", run.stdout);
    assert_eq!(project.run(&["lint", "--fix", "--unsafe-fixes"]).code, 0);
}

#[test]
fn rules_are_chosen_by_group_and_skills_by_name() {
    let project = Project::new();
    project.skill("skills/menus", "", "See [it](references/gone.md).\n");
    assert_eq!(project.findings(&["menus", "--select", "safety"]), [""; 0]);
    assert_eq!(project.findings(&["menus", "--ignore", "all", "--extend-select", "body-and-references"]).len(), 1);
    // Only a rule's own name lets an error ship.
    assert_eq!(project.write("skillcheck.toml", "ignore = ['all']").run(&["pack"]).code, 1);
}

#[test]
fn brackets_under_metadata_are_reported_unless_most_skills_have_them() {
    let project = Project::new();
    let count = |name: &str| {
        project
            .skill(&format!("skills/{name}"), "metadata:\n  tags: [a]\n", "Go.\n")
            .findings(&["--select", "unsupported-yaml"])
            .len()
    };
    assert_eq!(NAMES.map(count), [1, 2, 3, 0, 0]);
}
