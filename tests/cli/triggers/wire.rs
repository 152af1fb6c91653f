//! The requests that each API gets.

use serde_json::{Value, json};

use super::{describe, start, triggers};
use crate::support::Run;
use crate::support::mock::{Failure, KEY, Reply};

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<&str> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn a_message_caches_the_listing_and_has_no_field_that_a_model_refuses() {
    let (project, mock) = start();
    triggers(&project, &mock, &["--request", "hello", "--runs", "1"], 0);
    let body = mock.state().requests[0].json();
    assert_eq!(keys(&body), ["max_tokens", "messages", "model", "system", "tool_choice", "tools"]);
    assert_eq!(body["system"][0]["cache_control"], json!({ "type": "ephemeral" }));
    assert_eq!(body["messages"], json!([{ "role": "user", "content": "hello" }]));
    assert_eq!([&body["tool_choice"]["type"], &body["tools"][0]["name"]], ["auto", "Skill"]);
    assert_eq!(body["tools"][0]["input_schema"]["required"], json!(["skill"]));
}

#[test]
fn a_chat_request_has_only_openais_headers_and_fields() {
    let (project, mock) = start();
    triggers(&project, &mock, &["--via", "openai", "--request", "hello", "--runs", "1"], 0);
    let request = mock.state().requests[0].clone();
    assert_eq!((request.path(), request.header("anthropic-version")), ("/v1/chat/completions", None));
    let body = request.json();
    assert_eq!(keys(&body), ["max_completion_tokens", "messages", "model", "tool_choice", "tools"]);
    assert_eq!([&body["messages"][0]["role"], &body["tools"][0]["function"]["name"]], ["system", "Skill"]);
}

#[test]
fn a_field_that_the_server_objects_to_is_changed_for_all_later_calls() {
    let (project, mock) = start();
    for message in ["Unknown field: max_completion_tokens", "Function tools need reasoning_effort to be 'none'"] {
        mock.fail("POST /completions", Failure::Reply(Reply::error(400, "invalid_request_error", message)));
    }
    triggers(&project, &mock, &["--via", "openai", "--request", "hello"], 0);
    assert_eq!(mock.count("POST"), 5);
    let body = mock.state().requests[4].json();
    assert_eq!(keys(&body), ["max_tokens", "messages", "model", "reasoning_effort", "tool_choice", "tools"]);
}

#[test]
fn secrets_and_bodies_are_not_sent() {
    let (project, mock) = start();
    let secret = "R7kQ2mXv9LpT4wZc8NbY3hJd6FsA1uGe5KoW";
    describe(&project, "skills/deploy", &format!("Deploys with ghp_{secret}."));
    for via in ["anthropic", "openai"] {
        triggers(&project, &mock, &["--via", via, "--request", &format!("log in with ghp_{secret}"), "--runs", "1"], 0);
        let sent = mock.state().requests.pop().unwrap().json().to_string();
        assert_eq!(sent.matches("ghp_****").count(), 2, "{sent}");
        assert!(!sent.contains(secret) && !sent.contains("BODY"));
    }
}

#[test]
fn openais_key_has_the_same_rules_as_anthropics() {
    let (project, mock) = start();
    let args = ["triggers", "--via", "openai", "--request", "hello"];
    let url = mock.url.replace("//", "//user:password@");
    let run: Run =
        project.command(&args).env("OPENAI_API_KEY", KEY).env("OPENAI_BASE_URL", url).output().unwrap().into();
    assert_eq!(
        (run.code, run.stderr.as_str()),
        (2, "error: OPENAI_BASE_URL must not contain a user name or password\n")
    );

    let redirect = Reply::new(307, "").header("location", &format!("{}/v1/chat/completions", mock.url));
    mock.fail("POST /completions", Failure::Reply(redirect));
    assert!(triggers(&project, &mock, &args[1..], 2).stderr.contains("set OPENAI_BASE_URL to it"));
    assert_eq!(mock.count("POST"), 1);
}
