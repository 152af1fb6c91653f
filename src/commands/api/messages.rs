//! Anthropic's `/v1/messages`, and its exact token counts.

use std::sync::PoisonError;

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Client;
use super::error::Error;
use super::model::{MAX_OUTPUT_TOKENS, ModelAnswer, Prompt, Reply, Usage};

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
    stop_reason: String,
    #[serde(default)]
    usage: Value,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    ToolUse {
        name: String,
        input: Value,
    },
    /// Text or thinking, which may come before a call.
    #[serde(other)]
    Other,
}

impl Client {
    pub(super) fn create_message(&self, prompt: &Prompt) -> Result<Reply, Error> {
        // Recent models refuse a forced tool call, `temperature`, and turning `thinking` off.
        let body = json!({
            "model": prompt.model,
            "max_tokens": MAX_OUTPUT_TOKENS,
            // At the top level, `cache_control` would mark the user's message, which differs each time.
            "system": [{ "type": "text", "text": prompt.system, "cache_control": { "type": "ephemeral" } }],
            "tools": [prompt.tool],
            "tool_choice": { "type": "auto", "disable_parallel_tool_use": true },
            "messages": [{ "role": "user", "content": prompt.user }],
        });
        let message: Message = self.post_json("/v1/messages", &body)?;
        Ok(Reply { usage: Usage::from_messages(&message.usage), answer: answer(message) })
    }
}

fn answer(message: Message) -> ModelAnswer {
    let call = message.content.into_iter().find_map(|block| match block {
        Block::ToolUse { name, input } => Some(ModelAnswer::ToolCall { name, input }),
        Block::Other => None,
    });
    match (message.stop_reason.as_str(), call) {
        ("tool_use" | "end_turn", Some(call)) => call,
        ("end_turn", None) => ModelAnswer::Text,
        ("tool_use", None) => ModelAnswer::Unusable("announces a tool call, but has none".into()),
        ("max_tokens", _) => ModelAnswer::CutOff,
        (reason, _) => ModelAnswer::Unusable(format!("ended with `{reason}`")),
    }
}

pub const DEFAULT_MODEL: &str = "claude-sonnet-5-6";
/// This is one token in every tokenizer, so the rest of its count is the overhead of a message.
const ONE_TOKEN: &str = "a";

#[derive(Deserialize)]
struct Count {
    input_tokens: usize,
}

impl Client {
    /// The tokens of `text` alone, without the message around it.
    pub fn count_tokens(&self, model: &str, text: &str) -> anyhow::Result<usize> {
        // The API refuses a message that is only whitespace.
        if text.trim().is_empty() {
            return Ok(0);
        }
        let overhead = self.overhead(model)?;
        Ok(self.count_message(model, text)?.saturating_sub(overhead))
    }

    fn overhead(&self, model: &str) -> Result<usize, Error> {
        // The lock is held during the request, so that parallel callers measure the overhead only once.
        let mut overheads = self.overheads.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(overhead) = overheads.get(model) {
            return Ok(*overhead);
        }
        let overhead = self.count_message(model, ONE_TOKEN)?.saturating_sub(1);
        overheads.insert(model.to_owned(), overhead);
        Ok(overhead)
    }

    fn count_message(&self, model: &str, text: &str) -> Result<usize, Error> {
        let body = json!({ "messages": [{ "role": "user", "content": text }], "model": model });
        Ok(self.post_json::<Count>("/v1/messages/count_tokens", &body)?.input_tokens)
    }
}
