//! Asks a model one question, with one tool that it may call. `messages.rs` and `chat.rs` have the two wire formats.

use std::ops::AddAssign;

use serde::Serialize;
use serde_json::Value;

use super::client::Client;
use super::error::Error;
use super::service::Service;

/// A tool call needs few tokens, but a model's thinking counts against this limit too.
pub(super) const MAX_OUTPUT_TOKENS: usize = 4_096;

pub struct Prompt<'a> {
    pub model: &'a str,
    /// The same for many requests, so the server is asked to cache it.
    pub system: &'a str,
    pub tool: &'a Tool,
    pub user: &'a str,
}

#[derive(Serialize)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub input_schema: Value,
}

pub struct Reply {
    pub answer: ModelAnswer,
    pub usage: Usage,
}

/// Its strings are the server's own, so pass them through [`Client::sanitize`] before they go into a message.
pub enum ModelAnswer {
    /// The model finished, and called no tool.
    Text,
    /// The first tool call. `input` is null if it is not valid JSON.
    ToolCall { name: String, input: Value },
    /// The model reached the limit on output tokens.
    CutOff,
    /// The reply says neither yes nor no. The text completes "the reply ...".
    Unusable(String),
}

/// Tokens, named as in Anthropic's API: the whole input is the sum of the three kinds.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Usage {
    pub input_tokens: usize,
    pub cache_creation_input_tokens: usize,
    pub cache_read_input_tokens: usize,
    pub output_tokens: usize,
}

impl Usage {
    /// Reads the `usage` of a Messages reply.
    pub fn from_messages(usage: &Value) -> Self {
        Self {
            input_tokens: token_count(&usage["input_tokens"]),
            cache_creation_input_tokens: token_count(&usage["cache_creation_input_tokens"]),
            cache_read_input_tokens: token_count(&usage["cache_read_input_tokens"]),
            output_tokens: token_count(&usage["output_tokens"]),
        }
    }

    pub fn whole_input(&self) -> usize {
        self.input_tokens.saturating_add(self.cache_creation_input_tokens).saturating_add(self.cache_read_input_tokens)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        let add = |total: &mut usize, more: usize| *total = total.saturating_add(more);
        add(&mut self.input_tokens, other.input_tokens);
        add(&mut self.cache_creation_input_tokens, other.cache_creation_input_tokens);
        add(&mut self.cache_read_input_tokens, other.cache_read_input_tokens);
        add(&mut self.output_tokens, other.output_tokens);
    }
}

/// Servers leave counts out, or send null.
pub(super) fn token_count(value: &Value) -> usize {
    value.as_u64().and_then(|count| count.try_into().ok()).unwrap_or(0)
}

impl Client {
    pub fn ask(&self, prompt: &Prompt) -> Result<Reply, Error> {
        match self.endpoint.service {
            Service::Anthropic => self.create_message(prompt),
            Service::OpenAi => self.complete_chat(prompt),
        }
    }
}
