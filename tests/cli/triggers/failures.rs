//! A call that fails, or a reply that says neither yes nor no, is an error and never a "no".

use serde_json::json;

use super::{outcomes, report, start, triggers, write_cases};
use crate::support::mock::model::{completion, message, tool_calls, tool_use};
use crate::support::mock::{Failure, KEY, Reply};

/// The one case would pass if `reply` counted as a "no".
#[track_caller]
fn assert_is_error(via: &str, reply: Reply, cause: &str) {
    let (project, mock) = start();
    write_cases(&project, "skills/pdf", &[("hello", false)]);
    mock.fail("POST s", Failure::Reply(reply));
    let run = triggers(&project, &mock, &["--via", via, "--format", "json"], 2);
    let report = run.json();
    assert_eq!(outcomes(&report), ["error"]);
    let errors = &report["results"][0]["errors"];
    assert!(errors[0].as_str().unwrap().contains(cause) && errors[1].is_null(), "{errors}");
    assert!(run.stderr.contains(cause), "{}", run.stderr);
}

#[test]
fn an_unusable_message_is_an_error() {
    let other_tool = json!({ "type": "tool_use", "name": "Bash", "input": {} });
    let no_name = json!({ "type": "tool_use", "name": "Skill", "input": { "skill": 7 } });
    for (reply, cause) in [
        (message("max_tokens", &[]), "cut off"),
        (message("max_tokens", &[tool_use("slides")]), "cut off"),
        (message("refusal", &[]), "`refusal`"),
        (message("tool_use", &[]), "has none"),
        (message("tool_use", &[tool_use("spreadsheet")]), "`spreadsheet`, which is not in the listing"),
        (message("tool_use", &[tool_use(KEY)]), "not in the listing"),
        (message("tool_use", &[other_tool]), "`Bash`"),
        (message("tool_use", &[no_name]), "without the name"),
        (Reply::new(200, "<html>"), "not the expected JSON"),
        (Reply::json(200, &json!({})), "not the expected JSON"),
        (Reply::error(400, "invalid_request_error", "prompt is too long"), "too long"),
    ] {
        assert_is_error("anthropic", reply, cause);
    }
}

#[test]
fn an_unusable_completion_is_an_error() {
    for (reply, cause) in [
        (completion("length", &json!({ "content": "" })), "cut off"),
        (completion("content_filter", &json!({})), "`content_filter`"),
        (completion("stop", &json!({ "refusal": "No." })), "refusal"),
        (completion("stop", &json!({ "content": r#"{"name": "Skill", "arguments": {}}"# })), "as plain text"),
        (completion("tool_calls", &json!({ "tool_calls": [] })), "has none"),
        (completion("tool_calls", &tool_calls(r#"{"skill": "pd"#)), "without the name"),
        (completion("tool_calls", &tool_calls(r#"{"skill": "none"}"#)), "not in the listing"),
        (Reply::json(200, &json!({ "choices": [] })), "no choices"),
    ] {
        assert_is_error("openai", reply, cause);
    }
}

#[test]
fn the_first_call_is_retried_until_it_is_answered_and_only_then_are_the_others_sent() {
    for via in ["anthropic", "openai"] {
        let (project, mock) = start();
        write_cases(&project, "skills/pdf", &[("a", false), ("b", false), ("c", false)]);
        mock.fail("POST s", Failure::Stall);
        mock.fail(
            "POST s",
            Failure::Reply(Reply::error(429, "rate_limit_error", "slow").header("retry-after-ms", "1")),
        );
        let run = triggers(&project, &mock, &["--via", via, "--timeout", "1", "--runs", "1"], 0);
        assert!(run.stderr.contains("timed out") && run.stderr.contains("429"), "{}", run.stderr);
        let state = mock.state();
        assert!(state.requests[1..3].iter().all(|request| request.body == state.requests[0].body));
    }
}

#[test]
fn a_wrong_key_ends_the_run_after_one_call() {
    let (project, mock) = start();
    write_cases(&project, "skills/pdf", &[("a", false), ("b", true)]);
    mock.fail("POST /messages", Failure::Reply(Reply::error(401, "authentication_error", &format!("bad key {KEY}"))));
    let run = triggers(&project, &mock, &[], 2);
    assert!(run.stdout.contains("0 of 2 cases passed; 2 could not be tested"), "{}", run.stdout);
    assert_eq!((run.stderr.lines().count(), mock.count("POST")), (1, 1));
}

#[test]
fn an_outage_ends_the_run_after_three_calls() {
    let (project, mock) = start();
    write_cases(&project, "skills/pdf", &[("a", false), ("b", false), ("c", false), ("d", false)]);
    for _ in 0..9 {
        mock.fail(
            "POST /messages",
            Failure::Reply(Reply::error(529, "overloaded_error", "").header("retry-after-ms", "1")),
        );
    }
    let report = report(&project, &mock, &[], 2);
    assert_eq!(outcomes(&report), ["error"; 4]);
    assert_eq!((&report["usage"]["calls"], mock.count("POST")), (&json!(3), 9));
}
