//! `upload --to openai`.

use serde_json::json;

use super::{actions, add_remote, start, upload};
use crate::support::Run;
use crate::support::mock::{Failure, KEY, Mock, Reply};

const TO: &[&str] = &["--to", "openai"];

fn busy() -> Failure {
    Failure::Reply(Reply::error(500, "server_error", &format!("Bad: {KEY}")).header("retry-after-ms", "1"))
}

#[test]
fn a_skill_is_found_on_any_page_and_its_new_version_becomes_the_default() {
    let (project, mock) = start();
    for name in ["one", "two", "three"] {
        add_remote(&mock, name, name);
    }
    assert_eq!(actions(&project, &mock, TO, 0), ["report created skill_04 1"]);
    assert_eq!(actions(&project, &mock, TO, 0), ["report unchanged skill_04 1"]);
    project.skill("report", "", "Second.\n");
    let report = upload(&project, &mock, &["--to", "openai", "--format", "json"], 0).json();
    let entry = json!({ "type": "skill_reference", "skill_id": "skill_04", "version": "2" });
    assert_eq!(report["container"], json!({ "skills": [entry] }));
    assert_eq!(mock.state().api.skills[3].default, 2);
    assert_eq!([mock.count("POST"), mock.count("DELETE")], [2, 0]);
}

#[test]
fn the_default_version_is_what_counts_as_deployed() {
    let (project, mock) = start();
    upload(&project, &mock, TO, 0);
    project.skill("report", "", "Second.\n");
    upload(&project, &mock, TO, 0);
    mock.state().api.skills[0].default = 1;
    upload(&project, &mock, &["--to", "openai", "--check"], 1);
    assert_eq!(actions(&project, &mock, TO, 0), ["report updated skill_01 2"]);
    assert_eq!(mock.state().api.versions(), [2]);
    assert_eq!(mock.state().api.skills[0].default, 2);

    mock.state().api.skills[0].default = 1;
    project.skill("report", "", "First.\n");
    assert_eq!(actions(&project, &mock, TO, 0), ["report unchanged skill_01 1"]);
}

#[test]
fn a_lost_reply_or_request_gives_exactly_one_skill_and_version() {
    for failure in [Failure::Drop, busy(), Failure::Reply(Reply::new(200, "{}"))] {
        let (project, mock) = start();
        mock.fail("POST /skills", busy());
        mock.fail_after_acting("POST /skills", failure.clone());
        assert_eq!(actions(&project, &mock, TO, 0), ["report created skill_01 1"]);
        project.skill("report", "", "Second.\n");
        mock.fail("POST /versions", busy());
        mock.fail_after_acting("POST /versions", failure);
        assert_eq!(actions(&project, &mock, TO, 0), ["report updated skill_01 2"]);
        assert_eq!(mock.state().api.versions(), [2]);
    }
}

#[test]
fn two_remote_skills_with_the_name_need_an_id_of_this_service() {
    let (project, mock) = start();
    add_remote(&mock, "report", "a");
    add_remote(&mock, "report", "b");
    project.write("skillcheck.toml", "upload.skill-ids.report = 'skill_of_anthropic'");
    let run = upload(&project, &mock, TO, 1);
    assert!(run.stdout.contains("skill_01 and skill_02") && run.stdout.contains("openai-skill-ids"), "{}", run.stdout);
    project.write("skillcheck.toml", "upload.skill-ids.report = 'skill_01'");
    assert_eq!(actions(&project, &mock, TO, 0), ["report updated skill_01 2"]);
    project.write("skillcheck.toml", "[upload]\nskill-ids.report = 'skill_01'\nopenai-skill-ids.report = 'skill_02'");
    assert_eq!(actions(&project, &mock, TO, 0), ["report updated skill_02 2"]);
}

#[test]
fn the_bundle_is_checked_for_openai() {
    let (project, mock) = start();
    project.skill("claude-help", "", "A.\n").skill("report/inner", "", "B.\n");
    assert_eq!(actions(&project, &mock, &["claude-help"], 1), ["claude-help failed - -"]);
    assert_eq!(actions(&project, &mock, &["claude-help", "--to", "openai"], 0), ["claude-help created skill_01 1"]);
    let run = upload(&project, &mock, &["report/SKILL.md", "--to", "openai"], 1);
    assert!(run.stdout.contains("second-skill-file") && run.stdout.contains("OpenAI"), "{}", run.stdout);
}

#[test]
fn a_skill_with_no_name_or_description_is_not_sent() {
    let (project, mock) = start();
    for text in ["Hi.\n", "---\nname: report\n---\nHi.\n", "---\ndescription: Use when asked\n---\nHi.\n"] {
        assert_eq!(actions(project.write("report/SKILL.md", text), &mock, TO, 1), ["report failed - -"]);
    }
    assert!(mock.state().requests.is_empty());
    assert_eq!(actions(&project, &mock, &["--to", "openai", "--adapt"], 0), ["report created skill_01 1"]);
}

#[test]
fn the_request_has_the_form_and_headers_of_the_sdk_and_no_other_key() {
    let (project, mock) = start();
    let mut command = project.command(&["upload", "--to", "openai"]);
    let run: Run = command.envs(mock.env()).output().unwrap().into();
    assert!(run.code == 2 && run.stderr.contains("OPENAI_API_KEY"), "{}", run.stderr);
    command.envs(mock.openai_env()).env("OPENAI_ORG_ID", "org_1").env("OPENAI_PROJECT_ID", "proj_1");
    assert!(command.env("ANTHROPIC_API_KEY", "other").output().unwrap().status.success());
    let post = mock.state().requests.pop().unwrap();
    assert_eq!((post.target.as_str(), post.parts("files")[0].0.as_str()), ("/openai/v1/skills", "report.zip"));
    let names = ["openai-organization", "openai-project", "anthropic-version"];
    assert_eq!(names.map(|name| post.header(name)), [Some("org_1"), Some("proj_1"), None]);
}

#[test]
fn the_key_is_not_sent_to_a_redirect() {
    let ((project, mock), elsewhere) = (start(), Mock::start());
    let redirect = Failure::Reply(Reply::new(307, "").header("location", &format!("{}/file", elsewhere.url)));
    mock.fail("POST /skills", redirect.clone());
    upload(&project, &mock, TO, 2);
    add_remote(&mock, "report", "report");
    mock.fail("GET /content", redirect);
    assert!(upload(&project, &mock, TO, 2).stderr.contains("cannot compare"));
    assert_eq!(Vec::from_iter(elsewhere.state().requests.iter().map(|got| got.header("authorization"))), [None]);
}

#[test]
fn a_name_that_cannot_name_an_archive_is_a_finding() {
    let (project, mock) = start();
    for name in ["My Skill", "My_Skill", "_draft", "../escape"] {
        project.write("report/SKILL.md", crate::support::skill_text(name, "", "First.\n"));
        let run = upload(&project, &mock, &["--to", "openai", "--format", "json"], 1);
        assert!(run.findings().contains(&"error invalid-name report/SKILL.md:2".to_owned()), "{}", run.stdout);
        for channel in ["claude-ai", "index"] {
            assert_eq!(project.run(&["pack", "--as", channel]).code, 1, "{name}: {channel}");
        }
    }
    assert_eq!(mock.count("POST"), 0);
}
