//! Reads the lines of `claude --output-format stream-json`, until one of them decides the run.

use serde_json::Value;

use crate::commands::api::Usage;
use crate::commands::triggers::backend::{ErrorKind, Pick};
use crate::commands::triggers::offers::OfferedSkills;
use crate::commands::triggers::prompt;
use crate::text::words;

pub struct Transcript<'a> {
    listing: &'a OfferedSkills,
    /// Every skill that Claude Code has loaded. Those that come with it are rivals too.
    loaded: Vec<String>,
    pub usage: Usage,
}

impl<'a> Transcript<'a> {
    pub fn new(listing: &'a OfferedSkills) -> Self {
        Self { listing, loaded: Vec::new(), usage: Usage::default() }
    }

    /// `None` if the line decides nothing.
    pub fn read(&mut self, line: &str) -> Option<Pick> {
        let event: Value = serde_json::from_str(line).ok()?;
        match event["type"].as_str()? {
            "system" if event["subtype"] == "init" => self.read_start(&event),
            "assistant" => self.read_message(&event["message"]),
            // Claude Code asks the model to go on after a reply that was cut off or refused.
            "user" if event["isSynthetic"] == true => {
                Some(Err(ErrorKind::BadReply.error("the reply was cut off or refused; try another `--model`")))
            }
            "result" => Some(self.read_result(&event)),
            _ => None,
        }
    }

    fn read_start(&mut self, event: &Value) -> Option<Pick> {
        let names = event["skills"].as_array()?.iter().chain(event["slash_commands"].as_array().into_iter().flatten());
        self.loaded = names.filter_map(Value::as_str).map(str::to_owned).collect();
        if self.loaded.iter().any(|name| self.listing.resolve(name).is_some()) {
            return None;
        }
        let message = "Claude Code loaded none of the skills; check whether your organization's settings allow them";
        Some(Err(ErrorKind::Fatal.error(message)))
    }

    fn read_message(&mut self, message: &Value) -> Option<Pick> {
        self.read_usage(&message["usage"]);
        let call = message["content"].as_array()?.iter().find(|block| block["type"] == "tool_use")?;
        let bundled = |name: &str| self.loaded.iter().map(String::as_str).find(|loaded| *loaded == name);
        let tool = call["name"].as_str().unwrap_or_default();
        Some(prompt::read_call(tool, &call["input"], |name| self.listing.resolve(name).or_else(|| bundled(name))))
    }

    fn read_result(&mut self, event: &Value) -> Pick {
        self.read_usage(&event["usage"]);
        if event["is_error"] == true || event["subtype"] != "success" {
            let texts = [&event["result"], &event["errors"][0], &event["subtype"]];
            let cause = words::quote(texts.into_iter().find_map(Value::as_str).unwrap_or("no reason"));
            let is_fatal = matches!(event["api_error_status"].as_u64(), Some(401..=404));
            let kind = if is_fatal { ErrorKind::Fatal } else { ErrorKind::NoReply };
            return Err(kind.error(format!("Claude Code failed with {cause}; check that `claude -p hello` works")));
        }
        match event["stop_reason"].as_str() {
            None | Some("end_turn") => Ok(None),
            Some(reason) => Err(ErrorKind::BadReply
                .error(format!("the reply ended with {}; try another `--model`", words::quote(reason)))),
        }
    }

    /// A run has one reply, so each count replaces the one before.
    fn read_usage(&mut self, usage: &Value) {
        if usage.is_object() {
            self.usage = Usage::from_messages(usage);
        }
    }
}
