//! `upload` when the API, the network or the run itself fails.

use std::process::Stdio;

use super::{actions, add_remote, start, upload};
use crate::support::Run;
use crate::support::mock::{Failure, KEY, Mock, Reply};

/// An error reply that asks for a wait of only one millisecond.
fn busy(status: u16) -> Failure {
    Failure::Reply(Reply::error(status, "overloaded_error", "Overloaded").header("retry-after-ms", "1"))
}

#[test]
fn a_lost_reply_makes_no_second_skill_or_version() {
    for failure in [Failure::Drop, Failure::Stall, busy(500), Failure::Reply(Reply::new(200, "<html>"))] {
        let (project, mock) = start();
        let args: &[&str] = if matches!(failure, Failure::Stall) { &["--timeout", "1"] } else { &[] };
        mock.fail_after_acting("POST /skills", failure.clone());
        assert_eq!(actions(&project, &mock, args, 0), ["report created skill_01 skver_01v1"]);
        project.skill("report", "", "Second.\n");
        mock.fail_after_acting("POST /versions", failure);
        assert_eq!(actions(&project, &mock, args, 0), ["report updated skill_01 skver_01v2"]);
        assert_eq!(mock.state().api.versions(), [2]);
    }
}

#[test]
fn a_request_that_never_arrived_is_made_again() {
    let (project, mock) = start();
    mock.fail("GET /skills", busy(529));
    mock.fail("POST /skills", busy(429));
    let run = upload(&project, &mock, &[], 0);
    assert_eq!(run.stderr.matches("trying again").count(), 2, "{}", run.stderr);
    assert_eq!(mock.state().api.versions(), [1]);
}

#[test]
fn a_create_whose_outcome_is_unknown_is_left_to_the_next_run() {
    let (project, mock) = start();
    mock.fail("POST /skills", Failure::Drop);
    assert!(upload(&project, &mock, &[], 2).stderr.contains("may still be created"));
    assert!(mock.state().api.versions().is_empty());
    upload(&project, &mock, &[], 0);
    assert_eq!(mock.state().api.versions(), [1]);
}

#[test]
fn a_run_that_is_killed_half_way_is_completed_by_the_next() {
    let (project, mock) = start();
    project.skill("summary", "", "A.\n");
    mock.fail_after_acting("POST /skills", Failure::Stall);
    let mut child = project.command(&["upload"]).envs(mock.env()).stdout(Stdio::null()).spawn().unwrap();
    while mock.count("POST") == 0 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(
        actions(&project, &mock, &[], 0),
        ["report unchanged skill_01 skver_01v1", "summary created skill_02 skver_02v1"]
    );
}

#[test]
fn a_refused_download_adds_a_version_and_says_why() {
    let (project, mock) = start();
    upload(&project, &mock, &[], 0);
    mock.fail("GET /content", Failure::Reply(Reply::error(403, "permission_error", "Not with this credential type")));
    let run = upload(&project, &mock, &[], 0);
    assert!(run.stdout.contains("updated report") && run.stdout.contains("this credential type"), "{}", run.stdout);
}

#[test]
fn a_refusal_fails_its_own_skill_with_status_request_id_and_next_step() {
    let (project, mock) = start();
    project.skill("summary", "", "A.\n");
    mock.fail("POST /skills", Failure::Reply(Reply::new(413, format!("<h1>Too large</h1>\u{1b}[2J Bearer {KEY}"))));
    let run = upload(&project, &mock, &[], 1);
    for part in ["413", "Too large", "req_mock", "pack --list", "created summary"] {
        assert!(run.stdout.contains(part) && !run.stdout.contains('\u{1b}'), "{}", run.stdout);
    }
    assert_eq!(mock.count("POST"), 2);
}

#[test]
fn a_bad_key_fails_the_run_without_being_tried_for_every_skill() {
    let (project, mock) = start();
    project.skill("one", "", "A.\n").skill("two", "", "A.\n").skill("three", "", "A.\n");
    let output = project.command(&["upload"]).envs(mock.env()).env("ANTHROPIC_API_KEY", "wrong").output().unwrap();
    let run = Run::from(output);
    assert_eq!((run.code, mock.count("GET"), run.stdout.matches("skipped, because").count()), (2, 2, 2));
    assert!(run.stderr.contains("401") && run.stderr.contains("ANTHROPIC_API_KEY"), "{}", run.stderr);
}

#[test]
fn a_workspace_that_cannot_be_listed_fails_the_run() {
    let (project, mock) = start();
    let refusal = Reply::error(400, "invalid_request_error", "anthropic-workspace-id is required");
    mock.fail("GET /skills", Failure::Reply(refusal));
    assert!(upload(&project, &mock, &[], 2).stderr.contains("set ANTHROPIC_WORKSPACE_ID"));
}

#[test]
fn retries_are_limited_and_a_long_wait_fails_at_once() {
    let (project, mock) = start();
    (0..3).for_each(|_| mock.fail("POST /skills", busy(529)));
    assert_eq!(actions(&project, &mock, &[], 2), ["report failed - -"]);
    mock.fail(
        "POST /skills",
        Failure::Reply(Reply::error(429, "rate_limit_error", "No").header("retry-after", "3600")),
    );
    assert!(upload(&project, &mock, &[], 2).stderr.contains("3600 s"));
    assert_eq!(mock.count("POST"), 4);
}

#[test]
fn a_skill_whose_name_cannot_be_read_is_not_treated_as_absent() {
    let (project, mock) = start();
    add_remote(&mock, "report", "report");
    (0..3).for_each(|_| mock.fail("GET /latest", busy(500)));
    upload(&project, &mock, &[], 2);
    assert_eq!(mock.count("POST"), 0);
}

#[test]
fn the_key_is_not_sent_to_a_redirect() {
    let ((project, mock), elsewhere) = (start(), Mock::start());
    let redirect = Failure::Reply(Reply::new(307, "").header("location", &format!("{}/v1/skills", elsewhere.url)));
    mock.fail("POST /skills", redirect.clone());
    assert!(upload(&project, &mock, &[], 2).stderr.contains("redirect"));
    assert!(elsewhere.state().requests.is_empty());

    add_remote(&mock, "report", "report");
    mock.fail("GET /content", redirect);
    assert!(upload(&project, &mock, &[], 2).stderr.contains("cannot compare"));
    assert_eq!(Vec::from_iter(elsewhere.state().requests.iter().map(|got| got.header("authorization"))), [None]);
}
