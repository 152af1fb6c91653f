//! The shapes that Claude Code requires of a plugin's JSON. `scripts/loaders/plugins.py` records what it accepts.
//!
//! A field that is not listed is not checked.

use super::shape::Shape::{self, Any, Boolean, Either, List, Map, Number, OneOf, Text, Typed};
use super::shape::{Field, object, optional, required};
use crate::hosts::claude_code::names;

pub const TEXT: Shape = Text(|_| true, "a string", "...");
const FILLED: Shape = Text(|text| !text.is_empty(), "a string with some text", "...");
const WORDS: Shape = List(&TEXT);
const TEXTS: Shape = Map(&TEXT, &TEXT);
const OBJECT: Shape = object(&[]);
const URL: Shape = Text(is_url, "a whole URL", "https://...");
const NUMBER: Shape = Number(|_| true, "a number");
const POSITIVE: Shape = Number(|number| number > 0.0, "a number above 0");
const COUNT: Shape = Number(|number| number > 0.0 && number.fract() == 0.0, "a whole number above 0");

/// How it starts, and whether it exists, is checked with the files.
const PATH: Shape = Text(|_| true, "a path", "./...");
const PATHS: Shape = Either(&[PATH, List(&PATH)]);
const JSON_PATH: Shape = Text(|path| path.ends_with(".json"), "the path of a `.json` file", "./....json");
const PERSON: Shape = object(&[required("name", FILLED), optional("email", TEXT), optional("url", TEXT)]);
pub const SOURCE: Shape = Either(&[Text(|_| true, "a path", "./plugins/office"), OBJECT]);

fn is_url(text: &str) -> bool {
    let is_scheme = |scheme: &str| scheme.starts_with(char::is_alphabetic) && !scheme.contains(['/', ' ']);
    text.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// A hook with these fields, and those that every type has.
macro_rules! handler {
    ($($field:expr),*) => {
        object(&[
            $($field,)*
            optional("timeout", POSITIVE),
            optional("if", TEXT),
            optional("statusMessage", TEXT),
            optional("once", Boolean),
        ])
    };
}

const PROMPT: Shape = handler!(required("prompt", TEXT), optional("model", TEXT));
#[rustfmt::skip]
const HANDLER: Shape = Typed(&[
    ("command", handler!(
        required("command", TEXT), optional("args", WORDS), optional("shell", OneOf(&["bash", "powershell"])),
        optional("async", Boolean), optional("asyncRewake", Boolean)
    )),
    ("http", handler!(required("url", URL), optional("headers", TEXTS), optional("allowedEnvVars", WORDS))),
    ("mcp_tool", handler!(required("server", TEXT), required("tool", TEXT), optional("input", OBJECT))),
    ("prompt", PROMPT),
    ("agent", PROMPT),
], None);

/// What one event holds.
pub const HOOK_GROUPS: Shape = List(&object(&[required("hooks", List(&HANDLER)), optional("matcher", TEXT)]));
pub const EVENT: Shape = Text(|name| names::hook_events().any(|it| it == name), "a hook event", "PreToolUse");
pub const EVENTS: Shape = Map(&EVENT, &HOOK_GROUPS);
/// The events are checked one by one.
pub const HOOKS_FILE: Shape = object(&[optional("description", TEXT), optional("hooks", OBJECT)]);

const REMOTE: Shape = object(&[
    required("url", TEXT),
    optional("headers", TEXTS),
    optional("timeout", COUNT),
    optional("oauth", object(&[optional("clientId", TEXT)])),
]);
#[rustfmt::skip]
pub const MCP_SERVER: Shape = Typed(&[
    ("stdio", object(&[required("command", FILLED), optional("args", WORDS), optional("env", TEXTS), optional("timeout", COUNT)])),
    ("http", REMOTE), ("streamable-http", REMOTE), ("sse", REMOTE), ("ws", REMOTE),
], Some("stdio"));
pub const MCP_SERVERS: Shape = Map(&TEXT, &MCP_SERVER);
const MCP_PATH: Shape = Text(
    |path| path.contains("://") || crate::paths::has_extension(path, &["json", "mcpb", "dxt"]),
    "the path of a `.json` file",
    "./.mcp.json",
);

pub const LSP_SERVERS: Shape = Map(
    &TEXT,
    &object(&[
        required("command", FILLED),
        required(
            "extensionToLanguage",
            Map(&Text(|it| it.starts_with('.'), "an extension with its dot", ".go"), &FILLED),
        ),
        optional("args", List(&FILLED)),
        optional("transport", OneOf(&["stdio", "socket"])),
        optional("env", TEXTS),
        optional("startupTimeout", COUNT),
        optional("restartOnCrash", Boolean),
        optional("maxRestarts", Number(|number| number >= 0.0, "a number")),
    ]),
);

const OPTION_NAME: Shape = Text(
    |name| !name.is_empty() && crate::hosts::claude_code::shell::name_at(name) == name,
    "a name of letters, digits and `_`",
    "team",
);
const OPTION: Shape = Shape::Object {
    fields: &[
        required("type", OneOf(&["string", "number", "boolean", "directory", "file"])),
        required("title", TEXT),
        required("description", TEXT),
        optional("default", Either(&[TEXT, NUMBER, Boolean, WORDS])),
        optional("required", Boolean),
        optional("sensitive", Boolean),
        optional("multiple", Boolean),
        optional("min", NUMBER),
        optional("max", NUMBER),
        optional("options", Any),
    ],
    is_closed: true,
};

const PLUGIN_NAME: Shape = Text(|name| name.starts_with(char::is_alphanumeric), "a plugin's name", "charts");
const DEPENDENCY: Shape =
    Either(&[PLUGIN_NAME, object(&[required("name", PLUGIN_NAME), optional("marketplace", PLUGIN_NAME)])]);
const COMMAND: Shape = object(&[
    optional("source", Text(|path| path.starts_with("./"), "a path that starts with `./`", "./draft.md")),
    optional("content", TEXT),
    optional("description", TEXT),
    optional("allowedTools", WORDS),
]);

/// What a plugin.json and a marketplace entry have in common. A mistake in one of these loses the plugin.
pub const DEFINITION: &[Field] = &[
    required("name", TEXT),
    optional("version", TEXT),
    optional("defaultEnabled", Boolean),
    optional("skills", PATHS),
    optional("agents", PATHS),
    optional("outputStyles", PATHS),
    optional("commands", Either(&[PATH, List(&PATH), Map(&TEXT, &COMMAND)])),
    optional("mcpServers", Either(&[MCP_SERVERS, MCP_PATH, List(&Either(&[MCP_PATH, MCP_SERVERS]))])),
    optional("lspServers", Either(&[LSP_SERVERS, JSON_PATH, List(&Either(&[JSON_PATH, LSP_SERVERS]))])),
    optional("hooks", Either(&[OBJECT, JSON_PATH, List(&Either(&[JSON_PATH, OBJECT]))])),
    optional("userConfig", Map(&OPTION_NAME, &OPTION)),
    optional("dependencies", List(&DEPENDENCY)),
    optional("settings", OBJECT),
];

/// The fields that only describe a plugin. A mistake is ignored in a plugin.json, but not in an entry.
pub const DETAILS: &[Field] = &[
    optional("author", PERSON),
    optional("description", TEXT),
    optional("displayName", TEXT),
    optional("homepage", URL),
    optional("repository", TEXT),
    optional("license", TEXT),
    optional("keywords", WORDS),
];

pub const ENTRY: &[Field] = &[optional("strict", Boolean), optional("category", TEXT), optional("tags", WORDS)];

const LISTED: Shape = Shape::List(&Any);
pub const MARKETPLACE: &[Field] = &[required("name", TEXT), required("owner", PERSON), required("plugins", LISTED)];
