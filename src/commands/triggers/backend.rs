//! What the ways of asking a model have in common.

use anyhow::Result;
use serde::Serialize;

use super::offers::OfferedSkills;
use crate::commands::api::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Via {
    /// Anthropic's Messages API; needs ANTHROPIC_API_KEY
    Anthropic,
    /// OpenAI or a compatible server, such as a local one; needs OPENAI_API_KEY
    Openai,
    /// Your own `claude` program; needs no key
    ClaudeCode,
    /// An offline word search; only a hint, so no case fails the run
    Search,
}

impl Via {
    /// Choosing from a list is easy, so these are small, cheap models. Claude Code has its own default.
    pub fn default_model(self) -> Option<&'static str> {
        match self {
            Self::Anthropic => Some("claude-haiku-5-5"),
            Self::Openai => Some("gpt-5.4-mini"),
            Self::ClaudeCode | Self::Search => None,
        }
    }
}

pub trait Backend {
    /// Does the work that all requests about one listing share.
    fn prepare<'a>(&'a self, listing: &'a OfferedSkills) -> Result<Ask<'a>>;
}

/// Shows one request to the model.
pub type Ask<'a> = Box<dyn Fn(&str) -> Call + Sync + 'a>;

pub struct Call {
    pub pick: Pick,
    pub usage: Usage,
}

/// The skill that the model loaded, or `None` if it chose to load none.
pub type Pick = Result<Option<String>, CallError>;

#[derive(Clone, Debug)]
pub struct CallError {
    pub kind: ErrorKind,
    /// What happened, and what to do about it.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The model replied, but not with a yes or a no.
    BadReply,
    /// The call failed, and the next may work.
    NoReply,
    /// Every call would fail like this one, for example because the key is wrong.
    Fatal,
    NotSent,
}

impl ErrorKind {
    pub fn error(self, message: impl Into<String>) -> CallError {
        CallError { kind: self, message: message.into() }
    }
}

impl From<CallError> for Call {
    fn from(error: CallError) -> Self {
        Self { pick: Err(error), usage: Usage::default() }
    }
}
