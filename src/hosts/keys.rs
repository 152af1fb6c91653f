//! The frontmatter keys that some host reads.

use crate::skill::frontmatter::Frontmatter;
use crate::target::Target::{ClaudeCode, Codex, CopilotCli, NpxSkills, Spec, VsCode};
use crate::target::Targets;

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// The hosts that act on it; [`Spec`] marks the six keys of the spec, which uploads accept.
    pub readers: Targets,
    /// What is lost where the key is ignored. Empty if the skill works the same without it.
    pub loss: &'static str,
    #[cfg_attr(not(feature = "lsp"), allow(dead_code))]
    pub summary: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Text,
    Boolean,
    TextOrList,
    OneOf(&'static [&'static str]),
    Map,
}

const ALL: Targets = Targets::ALL;
const SPEC: Targets = Targets::new(&[Spec]);
const CLAUDE: Targets = Targets::new(&[ClaudeCode]);
const CLAUDE_AND_COPILOT: Targets = Targets::new(&[ClaudeCode, VsCode, CopilotCli]);
const CLAUDE_AND_VS_CODE: Targets = Targets::new(&[ClaudeCode, VsCode]);

const fn key(name: &'static str, shape: Shape, readers: Targets, loss: &'static str, summary: &'static str) -> Key {
    Key { name, shape, readers, loss, summary }
}

#[rustfmt::skip]
pub static KEYS: [Key; 20] = [
    key("name", Shape::Text, ALL, "",
        "The skill's name: up to 64 lower-case letters, digits and hyphens, equal to its folder's name."),
    key("description", Shape::Text, ALL, "",
        "What the skill does and when to use it, in up to 1,024 characters. The model picks the skill by this alone."),
    key("license", Shape::Text, SPEC, "",
        "A licence's name, or the name of a bundled licence file."),
    key("compatibility", Shape::Text, SPEC, "",
        "What the skill needs from its environment, in up to 500 characters."),
    key("metadata", Shape::Map, Targets::new(&[Spec, Codex, NpxSkills]), "",
        "Your own keys, with text values."),
    key("allowed-tools", Shape::TextOrList, Targets::new(&[Spec, ClaudeCode, CopilotCli]), "",
        "Tools that may run without asking, such as `Read Bash(git log *)`. It does not restrict other tools."),
    key("when_to_use", Shape::Text, CLAUDE, "the model does not see these triggers",
        "More triggers for the skill, listed after the description."),
    key("argument-hint", Shape::Text, CLAUDE_AND_COPILOT, "",
        "A hint shown while the command is typed, such as `\"[file]\"`."),
    key("arguments", Shape::TextOrList, CLAUDE, "named arguments are not replaced",
        "Names for the arguments, in order; the body uses them as `$name`."),
    key("disable-model-invocation", Shape::Boolean, CLAUDE_AND_COPILOT, "the model may start this skill on its own",
        "If true, only the user can start the skill, and the model is not told about it."),
    key("user-invocable", Shape::Boolean, CLAUDE_AND_VS_CODE, "the user can start this skill by name",
        "If false, the skill is not offered as a slash command."),
    key("disallowed-tools", Shape::TextOrList, CLAUDE, "these tools stay available",
        "Tools that are unavailable until the user's next message."),
    key("model", Shape::Text, CLAUDE, "the current model runs the skill",
        "The model to use while the skill runs, or `inherit`."),
    key("effort", Shape::OneOf(&["low", "medium", "high", "xhigh", "max"]), CLAUDE, "the effort level stays as it is",
        "The effort level while the skill runs."),
    key("context", Shape::OneOf(&["fork"]), CLAUDE_AND_VS_CODE, "the skill runs in the main conversation",
        "`fork` runs the body as a task in a subagent."),
    key("agent", Shape::Text, CLAUDE, "",
        "The kind of subagent for `context: fork`."),
    key("background", Shape::Boolean, CLAUDE, "",
        "Whether the subagent of `context: fork` runs in the background."),
    key("hooks", Shape::Map, CLAUDE, "the hooks never run",
        "Hooks by event, registered when the skill is used and kept for the rest of the conversation."),
    key("paths", Shape::TextOrList, CLAUDE, "the skill is offered for every file",
        "Globs of the files for which the skill is offered."),
    key("shell", Shape::OneOf(&["bash", "powershell"]), CLAUDE, "",
        "The shell for commands that run when the skill loads."),
];

/// Named in Claude Code's changelog, in any case and with any separator, but not documented.
const UNDOCUMENTED: [&str; 3] = ["displayname", "defaultenabled", "fallback"];

pub fn find(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

/// What the skill loses on a host that ignores the key. `None` if the key has its default value.
pub fn loss(frontmatter: &Frontmatter, name: &str) -> Option<&'static str> {
    let is_default = match name {
        "disable-model-invocation" => frontmatter.flag(name) != Some(true),
        "user-invocable" => frontmatter.flag(name) != Some(false),
        _ => name == "model" && frontmatter.text(name) == Some("inherit"),
    };
    let loss = find(name)?.loss;
    if is_default || loss.is_empty() { None } else { Some(loss) }
}

pub fn is_in_spec(name: &str) -> bool {
    find(name).is_some_and(|key| key.readers.contains(Spec))
}

pub fn is_read_by_some_host(name: &str) -> bool {
    find(name).is_some() || UNDOCUMENTED.contains(&name.to_ascii_lowercase().replace(['-', '_'], "").as_str())
}
