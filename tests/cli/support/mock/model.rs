//! A model that loads the skill whose name follows `use:` in the user's message, and otherwise none.

use serde_json::{Value, json};

use super::http::{Reply, Request};

fn pick(request: &Request) -> Option<String> {
    let body = request.json();
    let text = body["messages"].as_array()?.last()?["content"].as_str()?;
    text.split_whitespace().find_map(|word| word.strip_prefix("use:")).map(str::to_owned)
}

pub fn answer_message(request: &Request) -> Reply {
    match pick(request) {
        Some(name) => message("tool_use", &[json!({ "type": "thinking", "thinking": "" }), tool_use(&name)]),
        None => message("end_turn", &[json!({ "type": "text", "text": "none" })]),
    }
}

pub fn tool_use(skill: &str) -> Value {
    json!({ "type": "tool_use", "id": "toolu_1", "name": "Skill", "input": { "skill": skill } })
}

pub fn message(stop_reason: &str, content: &[Value]) -> Reply {
    let usage = json!({
        "input_tokens": 10, "cache_creation_input_tokens": null, "cache_read_input_tokens": 100, "output_tokens": 5,
    });
    Reply::json(200, &json!({ "type": "message", "content": content, "stop_reason": stop_reason, "usage": usage }))
}

pub fn answer_chat(request: &Request) -> Reply {
    match pick(request) {
        Some(name) => completion("tool_calls", &tool_calls(&json!({ "skill": name }).to_string())),
        None => completion("stop", &json!({ "content": "none", "refusal": null, "tool_calls": null })),
    }
}

pub fn tool_calls(arguments: &str) -> Value {
    json!({ "content": null, "tool_calls": [{ "id": "1", "function": { "name": "Skill", "arguments": arguments } }] })
}

pub fn completion(finish_reason: &str, message: &Value) -> Reply {
    let usage =
        json!({ "prompt_tokens": 110, "completion_tokens": 5, "prompt_tokens_details": { "cached_tokens": 100 } });
    Reply::json(200, &json!({ "choices": [{ "message": message, "finish_reason": finish_reason }], "usage": usage }))
}
