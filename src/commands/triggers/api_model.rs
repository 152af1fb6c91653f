//! Asks a model through Anthropic's API or an OpenAI-compatible one, and reads its tool call.

use anyhow::Result;
use serde_json::{Value, json};

use super::backend::{Ask, Backend, Call, CallError, ErrorKind, Pick};
use super::offers::OfferedSkills;
use crate::commands::api::{Client, Error, ModelAnswer, Prompt, Tool};
use crate::text::{secrets, words};

pub struct ApiModel<'a> {
    pub client: Client,
    pub model: &'a str,
}

impl Backend for ApiModel<'_> {
    fn prepare<'a>(&'a self, listing: &'a OfferedSkills) -> Result<Ask<'a>> {
        let (system, tool) = (system(listing), tool());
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
            ModelAnswer::ToolCall { name, input } => read_call(&name, &input, |name| listing.resolve(name)),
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

const TOOL_NAME: &str = "Skill";

/// The last sentence keeps a "no" short, so that it is cheap and is not cut off.
const INSTRUCTIONS: &str = "\
You are an assistant that can load skills. A skill is a set of instructions for one kind of task.
If one of the skills below fits the user's request, call the Skill tool with its name, and do nothing else.
If none fits, call no tool and do not work on the request: reply with the one word \"none\".";

pub fn system(listing: &OfferedSkills) -> String {
    secrets::redact(&format!("{INSTRUCTIONS}\n\nSkills:\n{}", listing.text())).into_owned()
}

/// The names are not an `enum` in the schema: a host gives none, and a model that invents a name should be noticed.
pub fn tool() -> Tool {
    Tool {
        name: TOOL_NAME,
        description: "Loads the instructions of one skill.",
        input_schema: json!({
            "type": "object",
            "properties": { "skill": { "type": "string", "description": "The skill's name, as it is listed" } },
            "required": ["skill"],
        }),
    }
}

/// The skill that a tool call loads. `resolve` gives the listed name for the model's, if there is such a skill.
pub fn read_call<'a>(tool: &str, input: &Value, resolve: impl Fn(&str) -> Option<&'a str>) -> Pick {
    let bad_reply = |problem: String| ErrorKind::BadReply.error(format!("{problem}; try another `--model`"));
    if tool != TOOL_NAME {
        return Err(bad_reply(format!("the model called the tool {}, which it was not given", words::quote(tool))));
    }
    let Some(name) = input["skill"].as_str() else {
        return Err(bad_reply(format!("the model called `{TOOL_NAME}` without the name of a skill")));
    };
    match resolve(name) {
        Some(listed) => Ok(Some(listed.to_owned())),
        None => Err(bad_reply(format!("the model picked {}, which is not in the listing", words::quote(name)))),
    }
}
