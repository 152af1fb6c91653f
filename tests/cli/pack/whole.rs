//! With `--adapt`, an archive works without the repository around it.

use super::{findings, pack, unzip};
use crate::support::git::commit;
use crate::support::{Project, each};

fn body(project: &Project, name: &str) -> String {
    let text = &unzip(project, &format!("dist/{name}.zip"))[&format!("{name}/SKILL.md")];
    text.split_once("\n---\n").unwrap().1.to_owned()
}

fn plugin(project: &Project, name: &str) {
    project.write(&format!("{name}/.claude-plugin/plugin.json"), format!(r#"{{"name": "{name}"}}"#));
}

#[test]
fn shared_files_are_taken_in_and_private_ones_are_not() {
    let project = Project::new();
    plugin(&project, "office");
    project.skill("office/skills/report", "", "See [tools](../../TOOLS.md) and [keys](../../keys.md).\n");
    project.write("office/TOOLS.md", "See [more](docs/more.md).\n").write("office/docs/more.md", "More.\n");
    commit(project.write("office/keys.md", "Private.\n").write(".gitignore", "keys.md\n"));
    assert!(findings(&project, &[]).iter().any(|it| it.starts_with("error link-outside-skill")));
    pack(&project, &["--adapt"], 0);
    assert_eq!(body(&project, "report"), "See [tools](shared/TOOLS.md) and keys (not included).\n");
    let names: Vec<String> = unzip(&project, "dist/report.zip").into_keys().collect();
    assert_eq!(names, ["report/SKILL.md", "report/shared/TOOLS.md", "report/shared/docs/more.md"]);
}

#[test]
fn another_skill_is_named_and_not_copied() {
    let project = Project::new();
    let links = "Read [auth](../auth/SKILL.md).\nUse the [auth](../auth/SKILL.md) skill.\n";
    commit(project.skill("skills/report", "", links).skill("skills/auth", "", "Log in.\n"));
    let report = pack(&project, &["--adapt", "skills/report", "--format", "json"], 0).json();
    assert_eq!(body(&project, "report"), "Read the `auth` skill.\nUse the `auth` skill.\n");
    assert_eq!(report["skills"][0]["needs"][0], "auth");
}

#[test]
fn a_shipped_name_does_not_depend_on_the_paths() {
    let project = Project::new();
    for name in ["office", "design"] {
        plugin(&project, name);
        project.skill(&format!("{name}/skills/review"), "", &format!("Review {name} work.\n"));
    }
    project.skill("claude-helper", "", "Help.\n");
    commit(project.write("skillcheck.toml", "[pack]\nadapt = true\nrename = { claude-helper = 'agent-helper' }\n"));
    let names =
        |args: &[&str]| each(&pack(&project, &[args, &["--format", "json"]].concat(), 0).json()["skills"], ["name"]);
    assert_eq!(names(&[]), ["agent-helper", "design-review", "office-review"]);
    assert_eq!(names(&["office"]), ["office-review"]);
}

#[test]
fn identical_copies_get_one_archive_and_changes_are_told() {
    let project = Project::new();
    project
        .skill("skills/report", "", "A.\n")
        .skill(".claude/skills/report", "", "A.\n")
        .skill("skills/plan", "", "A.\n");
    pack(&project, &[], 0);
    project.skill("skills/plan", "", "B.\n");
    let report = pack(&project, &["--format", "json"], 0).json();
    let skills = report["skills"].as_array().unwrap();
    assert_eq!(skills.iter().filter(|it| it["copy_of"].is_string()).count(), 1);
    assert_eq!(Vec::from_iter(skills.iter().filter(|it| it["changed"] == true).map(|it| &it["name"])), ["plan"]);
}

#[test]
fn arguments_become_words_and_prices_stay() {
    let project = Project::new();
    project
        .skill("report", "argument-hint: file\n", "Review @$1 for $ARGUMENTS.\n")
        .skill("prices", "", "It is $3/1M.\n");
    pack(&project, &["--adapt"], 0);
    assert_eq!(body(&project, "report"), "Review value 1 from the user's request for the user's request.\n");
    assert_eq!(body(&project, "prices"), "It is $3/1M.\n");
}

#[test]
fn a_map_where_the_spec_takes_text_goes_under_metadata() {
    let project = Project::new();
    pack(project.skill("report", "compatibility:\n  os: linux\n", "A.\n"), &["--adapt", "--strict"], 0);
    let text = &unzip(&project, "dist/report.zip")["report/SKILL.md"];
    assert!(text.contains("metadata:\n  compatibility: "), "{text}");
}
