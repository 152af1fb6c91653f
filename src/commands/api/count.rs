//! Exact token counts, from `/v1/messages/count_tokens`.

use std::sync::PoisonError;

use serde::Deserialize;
use serde_json::json;

use super::client::Client;
use super::error::Error;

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
