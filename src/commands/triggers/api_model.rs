//! Asks a model through Anthropic's API or an OpenAI-compatible one.

use anyhow::Result;

use super::backend::{Ask, Backend, Call, CallError, ErrorKind, Pick};
use super::offers::OfferedSkills;
use super::prompt;
use crate::commands::api::{Client, Error, ModelAnswer, Prompt};

pub struct ApiModel<'a> {
    pub client: Client,
    pub model: &'a str,
}

impl Backend for ApiModel<'_> {
    fn prepare<'a>(&'a self, listing: &'a OfferedSkills) -> Result<Ask<'a>> {
        let (system, tool) = (prompt::system(listing), prompt::tool());
        Ok(Box::new(move |request| {
            match self.client.ask(&Prompt { model: self.model, system: &system, tool: &tool, user: request }) {
                Ok(reply) => Call { pick: self.pick(reply.answer, listing), usage: reply.usage },
                Err(error) => failed_call(&error).into(),
            }
        }))
    }
}

impl ApiModel<'_> {
    fn pick(&self, answer: ModelAnswer, listing: &OfferedSkills) -> Pick {
        let unusable =
            |problem: &str| Err(ErrorKind::BadReply.error(format!("the reply {problem}; try another `--model`")));
        let pick = match answer {
            ModelAnswer::Text => Ok(None),
            ModelAnswer::ToolCall { name, input } => prompt::read_call(&name, &input, |name| listing.resolve(name)),
            ModelAnswer::CutOff => unusable("was cut off at the limit on output tokens"),
            ModelAnswer::Unusable(problem) => unusable(&problem),
        };
        pick.map_err(|error| error.kind.error(self.client.sanitize(&error.message)))
    }
}

fn failed_call(error: &Error) -> CallError {
    // The address, the key, the account or the model is wrong.
    let is_fatal = matches!(error.status, Some(300..=399 | 401..=404));
    let kind = if is_fatal { ErrorKind::Fatal } else { ErrorKind::NoReply };
    kind.error(error.to_string())
}
