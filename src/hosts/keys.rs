//! The frontmatter keys that skillcheck knows the form of. Each host lists those that it reads.

use super::targets::Targets;
use crate::frontmatter::Frontmatter;

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// What is lost where the key is ignored. Empty if the skill works the same without it.
    pub loss: &'static str,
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

pub const IN_SPEC: [&str; 6] = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

/// OpenClaw still reads `metadata` under its earlier name.
const OLD_OPENCLAW_NAME: &str = "clawdbot";

const fn key(name: &'static str, shape: Shape, loss: &'static str, summary: &'static str) -> Key {
    Key { name, shape, loss, summary }
}

#[rustfmt::skip]
pub static KEYS: [Key; 20] = [
    key("name", Shape::Text, "",
        "The skill's name: up to 64 lower-case letters, digits and hyphens, equal to its folder's name."),
    key("description", Shape::Text, "",
        "What the skill does and when to use it, in up to 1,024 characters. The model picks the skill by this alone."),
    key("license", Shape::Text, "",
        "A licence's name, or the name of a bundled licence file."),
    key("compatibility", Shape::Text, "",
        "What the skill needs from its environment, in up to 500 characters."),
    key("metadata", Shape::Map, "",
        "Your own keys, with text values."),
    key("allowed-tools", Shape::TextOrList, "",
        "Tools that may run without asking, such as `Read Bash(git log *)`. It does not restrict other tools."),
    key("when_to_use", Shape::Text, "the model does not see these triggers",
        "More triggers for the skill, listed after the description."),
    key("argument-hint", Shape::Text, "",
        "A hint shown while the command is typed, such as `\"[file]\"`."),
    key("arguments", Shape::TextOrList, "named arguments are not replaced",
        "Names for the arguments, in order; the body uses them as `$name`."),
    key("disable-model-invocation", Shape::Boolean, "the model may start this skill on its own",
        "If true, only the user can start the skill, and the model is not told about it."),
    key("user-invocable", Shape::Boolean, "the user can start this skill by name",
        "If false, the skill is not offered as a slash command."),
    key("disallowed-tools", Shape::TextOrList, "these tools stay available",
        "Tools that are unavailable until the user's next message."),
    key("model", Shape::Text, "the current model runs the skill",
        "The model to use while the skill runs, or `inherit`."),
    key("effort", Shape::OneOf(&["low", "medium", "high", "xhigh", "max"]), "the effort level stays as it is",
        "The effort level while the skill runs."),
    key("context", Shape::OneOf(&["fork"]), "the skill runs in the main conversation",
        "`fork` runs the body as a task in a subagent."),
    key("agent", Shape::Text, "",
        "The kind of subagent for `context: fork`."),
    key("background", Shape::Boolean, "",
        "Whether the subagent of `context: fork` runs in the background."),
    key("hooks", Shape::Map, "the hooks never run",
        "Hooks by event, registered when the skill is used and kept for the rest of the conversation."),
    key("paths", Shape::TextOrList, "the skill is offered for every file",
        "Globs of the files for which the skill is offered."),
    key("shell", Shape::OneOf(&["bash", "powershell"]), "",
        "The shell for commands that run when the skill loads."),
];

pub fn find(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

/// The known key that a line starts with, however it is indented, and even if its colon is missing.
pub fn starting(line: &str) -> Option<&'static str> {
    let line = line.trim();
    let (word, rest) = line.split_at(line.find([':', ' ']).unwrap_or(line.len()));
    let key = find(word)?.name;
    let has_colon = rest == ":" || rest.starts_with(": ");
    // A sentence may start with `model` or `context`, too.
    let is_no_sentence = key.contains(['-', '_']) || rest.split_whitespace().count() == 1 && !rest.ends_with('.');
    (has_colon || (rest.starts_with(' ') && is_no_sentence)).then_some(key)
}

/// What the skill loses on a host that ignores the key. `None` if the key has its default value.
pub fn loss(frontmatter: &Frontmatter, name: &str) -> Option<&'static str> {
    let has_no_effect = match name {
        "disable-model-invocation" => frontmatter.flag(name) != Some(true),
        "user-invocable" => frontmatter.flag(name) != Some(false),
        _ => name == "model" && frontmatter.text(name) == Some("inherit"),
    };
    let loss = find(name)?.loss;
    if has_no_effect || loss.is_empty() { None } else { Some(loss) }
}

/// Whether leaving the key out means the same as this value.
pub fn is_default(name: &str, value: &str) -> bool {
    let defaults = [("user-invocable", "true"), ("disable-model-invocation", "false"), ("model", "inherit")];
    defaults.iter().any(|(key, default)| *key == name && default.eq_ignore_ascii_case(value))
}

/// Whether some host reads a map under this key of `metadata`.
pub fn is_host_metadata(key: &str) -> bool {
    Targets::reading("metadata").iter().any(|host| host.id() == key) || key == OLD_OPENCLAW_NAME
}

pub fn expects_text(name: &str) -> bool {
    find(name).is_some_and(|key| key.shape == Shape::Text)
}

pub fn is_in_spec(name: &str) -> bool {
    IN_SPEC.contains(&name)
}
