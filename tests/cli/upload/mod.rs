//! `upload` and `remote`, against the mock.

mod drift;
mod failures;
mod large_workspace;
mod openai;
mod release;
mod remote;

use serde_json::json;

use crate::support::mock::{KEY, Mock};
use crate::support::{Project, Run, assert_snapshot, skill_text};

const SERVICES: [&str; 2] = ["anthropic", "openai"];

/// A project with the skill `report`, and an empty workspace.
fn start() -> (Project, Mock) {
    let project = Project::new();
    project.skill("report", "", "First.\n");
    (project, Mock::start())
}

#[track_caller]
fn upload(project: &Project, mock: &Mock, args: &[&str], code: i32) -> Run {
    run(project, mock, &[&["upload"], args].concat(), code)
}

/// Runs a command, which must end with `code` and never show the key. Only the chosen service has a key.
#[track_caller]
fn run(project: &Project, mock: &Mock, args: &[&str], code: i32) -> Run {
    let mut command = project.command(args);
    if args.contains(&"openai") {
        command.envs(mock.openai_env());
    } else {
        command.envs(mock.env());
    }
    let run: Run = command.output().unwrap().into();
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    assert!(!run.stdout.contains(KEY) && !run.stderr.contains(KEY));
    run
}

/// Each skill's `name action skill_id version_id`.
#[track_caller]
fn actions(project: &Project, mock: &Mock, args: &[&str], code: i32) -> Vec<String> {
    let report = upload(project, mock, &[&["--format", "json"], args].concat(), code).json();
    let brief = |skill: &serde_json::Value| {
        ["name", "action", "skill_id", "version_id"].map(|field| skill[field].as_str().unwrap_or("-")).join(" ")
    };
    report["skills"].as_array().unwrap().iter().map(brief).collect()
}

/// Adds a remote skill as if someone else had.
fn add_remote(mock: &Mock, name: &str, label: &str) -> String {
    mock.state().api.add(name, label, [("SKILL.md".into(), skill_text(name, "", "Theirs.\n").into_bytes())].into())
}

#[test]
fn a_skill_is_created_then_left_alone_then_updated() {
    let (project, mock) = start();
    assert_eq!(actions(&project, &mock, &[], 0), ["report created skill_01 skver_01v1"]);
    project.write("report/.env", "A=1");
    assert_eq!(actions(&project, &mock, &[], 0), ["report unchanged skill_01 skver_01v1"]);
    project.write("report/data.txt", "New.");
    assert_eq!(actions(&project, &mock, &[], 0), ["report updated skill_01 skver_01v2"]);
    assert_eq!(Vec::from_iter(mock.state().api.skills[0].versions[1].keys()), ["SKILL.md", "data.txt"]);
    assert_eq!([mock.count("POST"), mock.count("DELETE")], [2, 0]);
    assert_eq!(std::fs::read_dir(project.root()).unwrap().count(), 1);
}

#[test]
fn the_plan_and_the_result_are_reported() {
    let (project, mock) = start();
    project.skill("deploy", "disable-model-invocation: true\n", "A.\n").skill("claude-help", "", "B.\n");
    add_remote(&mock, "report", "Reports");
    let plan = upload(&project, &mock, &["--adapt", "--dry-run", "--format", "concise"], 1);
    assert_eq!(mock.count("POST"), 0);
    let result = upload(&project, &mock, &["--adapt"], 1);
    assert_snapshot("upload_text", &format!("{}\n{}", plan.stdout, result.stdout));
    assert_snapshot("upload_json", &upload(&project, &mock, &["--adapt", "--format", "json"], 1).stdout);
    assert_eq!(plan.stderr + &result.stderr, "");
}

#[test]
fn a_skill_is_found_by_its_name_on_any_page_whatever_the_labels_say() {
    let (project, mock) = start();
    for name in ["one", "two", "three", "four"] {
        add_remote(&mock, name, "report");
    }
    add_remote(&mock, "report", "Something else");
    assert_eq!(actions(&project, &mock, &[], 0), ["report updated skill_05 skver_05v2"]);
}

#[test]
fn two_remote_skills_with_the_name_need_an_id() {
    let (project, mock) = start();
    project.skill("other", "", "A.\n");
    let ids = [add_remote(&mock, "report", "a"), add_remote(&mock, "report", "b")];
    let run = upload(&project, &mock, &[], 1);
    assert!([&ids[0], &ids[1], "--skill-id", "created other"].iter().all(|part| run.stdout.contains(part)));
    assert!(upload(&project, &mock, &["--skill-id", &ids[1]], 2).stderr.contains("for one skill"));
    assert_eq!(actions(&project, &mock, &["report", "--skill-id", &ids[1]], 0), ["report updated skill_02 skver_02v2"]);
    project.write("skillcheck.toml", "upload.skill-ids.report = 'skill_01'");
    assert_eq!(actions(&project, &mock, &["report"], 0), ["report updated skill_01 skver_01v2"]);
    for wrong in ["skill_03", "skill_99"] {
        assert_eq!(actions(&project, &mock, &["report", "--skill-id", wrong], 1), ["report failed - -"]);
    }
    assert_eq!(mock.state().api.versions(), [2, 2, 1]);
}

#[test]
fn two_local_skills_with_one_name_are_not_sent() {
    let (project, mock) = start();
    project.skill("old/report", "", "Other.\n");
    assert_eq!(actions(&project, &mock, &[], 1), ["report failed - -"; 2]);
    assert!(mock.state().requests.is_empty());
}

#[test]
fn a_folder_and_its_packed_zip_send_the_request_that_the_sdk_would() {
    let (project, _) = start();
    assert_eq!(project.run(&["pack"]).code, 0);
    let packed = std::fs::read(project.path("dist/report.zip")).unwrap();
    for path in ["report", "dist/report.zip"] {
        let mock = Mock::start();
        let mut command = project.command(&["upload", path]);
        command.env("ANTHROPIC_BASE_URL", format!("{}/gateway/", mock.url));
        command.env("ANTHROPIC_AUTH_TOKEN", KEY).env("ANTHROPIC_WORKSPACE_ID", "wrkspc_1");
        assert!(command.output().unwrap().status.success());
        let post = mock.state().requests.pop().unwrap();
        assert_eq!(
            (post.target.as_str(), post.files()),
            ("/gateway/v1/skills", vec![("report.zip".into(), packed.clone())])
        );
        let names = ["accept", "anthropic-version", "anthropic-workspace-id", "anthropic-beta", "x-api-key"];
        assert_eq!(
            json!(names.map(|name| post.header(name))),
            json!(["application/json", "2026-10-21", "wrkspc_1", null, null])
        );
    }
}

#[test]
fn without_a_key_nothing_is_tried() {
    let (project, mock) = start();
    let run: Run = project.command(&["upload"]).env("ANTHROPIC_BASE_URL", &mock.url).output().unwrap().into();
    assert_eq!((run.code, mock.state().requests.len()), (2, 0));
    assert!(run.stderr.contains("ANTHROPIC_API_KEY"), "{}", run.stderr);
}
