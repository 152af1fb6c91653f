//! Exact token counts, from `/v1/messages/count_tokens`.

use std::sync::PoisonError;

use serde::Deserialize;
use serde_json::json;

use super::client::Client;
use super::error::Error;

pub const DEFAULT_MODEL: &str = "claude-sonnet-5-6";
/// One token in every tokenizer, so the rest of its count is the message frame.
const ONE_TOKEN: &str = "a";

#[derive(Deserialize)]
struct Count {
    input_tokens: usize,
}

impl Client {
    /// The tokens of `text` alone, without the message around it.
    pub fn count_tokens(&self, model: &str, text: &str) -> anyhow::Result<usize> {
        // The API refuses a blank message.
        if text.trim().is_empty() {
            return Ok(0);
        }
        let frame = self.frame(model)?;
        Ok(self.count_message(model, text)?.saturating_sub(frame))
    }

    fn frame(&self, model: &str) -> Result<usize, Error> {
        // Held during the request, so that parallel callers measure once.
        let mut frames = self.frames.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(frame) = frames.get(model) {
            return Ok(*frame);
        }
        let frame = self.count_message(model, ONE_TOKEN)?.saturating_sub(1);
        frames.insert(model.to_owned(), frame);
        Ok(frame)
    }

    fn count_message(&self, model: &str, text: &str) -> Result<usize, Error> {
        let body = json!({ "messages": [{ "role": "user", "content": text }], "model": model }).to_string();
        let count =
            self.retrying(|| self.post::<Count>("/v1/messages/count_tokens", "application/json", body.as_bytes()));
        Ok(count?.input_tokens)
    }
}
