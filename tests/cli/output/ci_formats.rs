//! `lint --format github|sarif|gitlab`, and what any output may do in a CI log.

use serde_json::Value;

use crate::support::git::git;
use crate::support::{Project, Run, assert_snapshot};

fn with_mistakes() -> Project {
    let project = Project::new();
    project.skill("100%, é/report", "", "😀 [a](gone.md)\n\n[b](gone.md)\n");
    project.write("100%, é/report/references/old.md", "Unused.\n");
    project
}

fn sarif_run(project: &Project) -> Value {
    project.run(&["lint", "--format", "sarif"]).json()["runs"][0].take()
}

fn fingerprints(project: &Project) -> Vec<Value> {
    let run = sarif_run(project);
    run["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["partialFingerprints"]["skillcheck/v1"].clone())
        .collect()
}

#[test]
fn github_and_gitlab_show_the_findings() {
    for format in ["github", "gitlab"] {
        let run = with_mistakes().run(&["lint", "--format", format]);
        assert_eq!(run.code, 1);
        assert_snapshot(&format!("lint_{format}"), &run.stdout);
    }
}

#[test]
fn sarif_has_the_findings_and_the_page_of_each_rule() {
    let project = with_mistakes();
    let run = sarif_run(&project);
    assert_eq!(run["columnKind"], "unicodeCodePoints");
    assert_snapshot("lint_sarif_results", &format!("{:#}", run["results"]));
    for result in run["results"].as_array().unwrap() {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert_eq!(rule["help"]["markdown"], project.run(&["explain", rule["id"].as_str().unwrap()]).stdout);
    }
}

#[test]
fn a_clean_run_gives_empty_reports() {
    let project = Project::new();
    project.skill("report", "", "Write it.\n");
    assert_eq!(project.run(&["lint", "--format", "github"]).stdout, "");
    assert_eq!(project.run(&["lint", "--format", "gitlab"]).stdout, "[]\n");
    assert_eq!(sarif_run(&project)["results"], Value::Array(Vec::new()));
}

#[test]
fn fingerprints_differ_for_equal_findings_and_survive_moved_lines_and_changed_counts() {
    let project = Project::new();
    let body = |lines: usize| format!("{}[a](gone.md) [a](gone.md)\n", "Go.\n".repeat(lines));
    let before = fingerprints(project.skill("report", "", &body(600)));
    assert_eq!(before.len(), 3);
    assert_ne!(before[1], before[2]);
    assert_eq!(fingerprints(project.skill("report", "", &body(700))), before);
    let gitlab = project.run(&["lint", "--format", "gitlab"]).json();
    assert_eq!(gitlab[2]["fingerprint"], before[2]);
}

#[test]
fn a_skill_cannot_put_a_link_or_a_placeholder_in_a_message() {
    let project = Project::new();
    project.skill("report", "'`[a](https://example.com) \\[b\\](1) {0}': 1\n", "Write it.\n");
    project.write("skillcheck.toml", "targets = ['spec']");
    let escaped = r"\[a\](https://example.com) \\\[b\\\](1)";
    let message = sarif_run(&project)["results"][0]["message"]["text"].take();
    assert!(message.as_str().unwrap().contains(&format!("{escaped} {{{{0}}}}")), "{message}");
    let description = project.run(&["lint", "--format", "gitlab"]).json()[0]["description"].take();
    assert!(description.as_str().unwrap().contains(escaped), "{description}");
}

#[cfg(unix)] // Windows cannot create these files.
#[test]
fn no_output_lets_a_skill_forge_a_workflow_command() {
    let project = Project::new();
    let fields = "\"a\\n::notice::key %0A ##[notice]\": 1\n";
    project.skill(" ::notice::a,line=9\n::notice::b/report", fields, "::notice::c\n##[notice](Style.md)\n");
    project.write(" ::notice::a,line=9\n::notice::b/report/style.md", "Be brief.\n");
    project.write("skillcheck.toml", "targets = ['spec']\nignore = ['windows-file-name']");
    let formats =
        ["full", "concise", "json", "github", "sarif", "gitlab"].map(|format| vec!["lint", "--format", format]);
    let others = [vec!["lint", "--diff"], vec!["hosts"], vec!["lint", "##[notice]"]];
    for args in formats.into_iter().chain(others) {
        let run = project.run(&args);
        let log = run.stdout + &run.stderr;
        assert!(log.contains("notice"), "{log}");
        assert!(!log.contains("##[") && !log.lines().any(|line| line.trim().starts_with("::notice")), "{log}");
    }
    let annotations = project.run(&["lint", "--format", "github"]).stdout;
    assert_eq!(
        annotations.lines().count(),
        project.run(&["lint", "--format", "gitlab"]).json().as_array().unwrap().len()
    );
    assert!(annotations.contains("%3A%3Anotice%3A%3Aa%2Cline=9") && annotations.contains("%250A"), "{annotations}");
    let message = project.run(&["lint", "--format", "json"]).json()["diagnostics"][0]["message"].take();
    assert!(message.as_str().unwrap().contains("##[notice]"), "{message}");
}

/// The files that the three formats name, which must agree.
fn files_named(project: &Project, folder: &str) -> Vec<String> {
    let run = |format| {
        Run::from(project.command(&["lint", "--format", format]).current_dir(project.path(folder)).output().unwrap())
    };
    let texts = |list: &Value, pointer| -> Vec<String> {
        list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap().as_str().unwrap().into()).collect()
    };
    let files = texts(&run("gitlab").json(), "/location/path");
    assert_eq!(
        texts(&run("sarif").json()["runs"][0]["results"], "/locations/0/physicalLocation/artifactLocation/uri"),
        files
    );
    let annotations = run("github").stdout;
    assert_eq!(annotations.lines().map(|line| line.split(['=', ',']).nth(1).unwrap()).collect::<Vec<_>>(), files);
    files
}

#[test]
fn paths_start_at_the_top_of_the_repository() {
    let project = Project::new();
    project.skill("checkout/skills/report", "", "[a](gone.md)\n");
    git(&project, "checkout", &["init", "--quiet"]);
    for folder in ["", "checkout", "checkout/skills/report"] {
        assert_eq!(files_named(&project, folder), ["skills/report/SKILL.md"], "{folder}");
    }
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn a_symlink_or_a_folder_is_never_named() {
    let (project, outside) = (Project::new(), Project::new());
    project.write("docs/report.md", crate::support::skill_text("report", "", "[a](gone.md)\n"));
    project.symlink("skills/report/SKILL.md", "../../docs/report.md");
    project.skill("skills/week", "", "Read `data/`.\n").symlink("skills/week/data", outside.root().to_str().unwrap());
    let mut files = files_named(&project, "");
    files.dedup();
    assert_eq!(files, ["docs/report.md", "skills/week/SKILL.md"]);
}

#[test]
fn sarif_lists_the_same_rules_in_every_run() {
    let clean = sarif_run(Project::new().skill("report", "", "Write it.\n"));
    assert_eq!(clean["tool"], sarif_run(&with_mistakes())["tool"]);
}
