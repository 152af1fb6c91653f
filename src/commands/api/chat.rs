//! `/chat/completions`, at OpenAI or a compatible server.

use std::sync::PoisonError;

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Client;
use super::error::Error;
use super::model::{MAX_OUTPUT_TOKENS, ModelAnswer, Prompt, Reply, Usage, token_count};

/// No request suits every server. Each of these is turned on when the server's error names the field.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Dialect {
    /// Some compatible servers know only `max_tokens`, which OpenAI's reasoning models refuse.
    needs_max_tokens: bool,
    /// Some models refuse tools unless `reasoning_effort` is `none`, and others refuse that value.
    needs_no_reasoning: bool,
}

impl Dialect {
    fn learn_from(&mut self, error: &Error) {
        if matches!(error.status, Some(400 | 422)) {
            self.needs_max_tokens |= error.message.contains("max_completion_tokens");
            self.needs_no_reasoning |= error.message.contains("reasoning_effort");
        }
    }
}

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
    #[serde(default)]
    usage: Value,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    content: Value,
    refusal: Option<String>,
    tool_calls: Option<Vec<ToolCall>>,
}

#[derive(Deserialize)]
struct ToolCall {
    function: Function,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    arguments: Value,
}

impl Client {
    pub(super) fn complete_chat(&self, prompt: &Prompt) -> Result<Reply, Error> {
        let dialect = || self.dialect.lock().unwrap_or_else(PoisonError::into_inner);
        // A dialect's flags are never turned off, so this ends after three rounds at most.
        let completion: Completion = loop {
            let used = *dialect();
            let error = match self.post_json("/chat/completions", &body(prompt, used)) {
                Ok(completion) => break completion,
                Err(error) => error,
            };
            dialect().learn_from(&error);
            if *dialect() == used {
                return Err(error);
            }
        };
        let Some(choice) = completion.choices.into_iter().next() else {
            return Err(Error::invalid_reply(&self.endpoint, "has no choices"));
        };
        Ok(Reply { answer: answer(choice, prompt.tool.name), usage: usage(&completion.usage) })
    }
}

/// Some models refuse `n`, `temperature` and `parallel_tool_calls`, so those are left out.
fn body(prompt: &Prompt, dialect: Dialect) -> Value {
    let tool = prompt.tool;
    let limit = if dialect.needs_max_tokens { "max_tokens" } else { "max_completion_tokens" };
    let mut body = json!({
        "model": prompt.model,
        limit: MAX_OUTPUT_TOKENS,
        "messages": [{ "role": "system", "content": prompt.system }, { "role": "user", "content": prompt.user }],
        "tools": [{
            "type": "function",
            "function": { "name": tool.name, "description": tool.description, "parameters": tool.input_schema },
        }],
        "tool_choice": "auto",
    });
    if dialect.needs_no_reasoning {
        body["reasoning_effort"] = "none".into();
    }
    body
}

fn answer(choice: Choice, tool_name: &str) -> ModelAnswer {
    let Message { content, refusal, tool_calls } = choice.message;
    let call = tool_calls.into_iter().flatten().next();
    let unusable = |problem: &str| ModelAnswer::Unusable(problem.to_owned());
    match (choice.finish_reason.as_deref(), call) {
        (Some("length"), _) => ModelAnswer::CutOff,
        _ if refusal.is_some_and(|text| !text.is_empty()) => unusable("is a refusal"),
        (Some("tool_calls" | "stop") | None, Some(call)) => tool_call(call.function),
        (Some("stop"), None) if is_call_as_text(content.as_str().unwrap_or_default(), tool_name) => {
            unusable("has a tool call as plain text, so the server does not parse this model's calls")
        }
        (Some("stop"), None) => ModelAnswer::Text,
        (Some("tool_calls"), None) => unusable("announces a tool call, but has none"),
        (Some(reason), _) => unusable(&format!("ended with `{reason}`")),
        (None, None) => unusable("does not say why it ended"),
    }
}

/// OpenAI sends the arguments as JSON in a string, and some compatible servers as an object.
fn tool_call(function: Function) -> ModelAnswer {
    let input = match function.arguments {
        Value::String(text) => serde_json::from_str(&text).unwrap_or_default(),
        other => other,
    };
    ModelAnswer::ToolCall { name: function.name, input }
}

fn is_call_as_text(text: &str, tool_name: &str) -> bool {
    let compact: String = text.split_whitespace().collect();
    compact.contains("<tool_call>") || compact.contains(&format!("\"name\":\"{tool_name}\""))
}

fn usage(usage: &Value) -> Usage {
    // Here the cached tokens are a part of the prompt's count.
    let cached = token_count(&usage["prompt_tokens_details"]["cached_tokens"]);
    Usage {
        input_tokens: token_count(&usage["prompt_tokens"]).saturating_sub(cached),
        cache_creation_input_tokens: 0,
        cache_read_input_tokens: cached,
        output_tokens: token_count(&usage["completion_tokens"]),
    }
}
