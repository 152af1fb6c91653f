//! Anthropic's Claude Code.

pub mod body;
pub mod listing;
mod loader;
pub mod names;
pub mod permissions;
mod read_only;
pub mod shell;
pub mod tools;
mod yaml;

use super::condition::{Body, Condition, Field, Key, Layout, Plugin, Setting};
use super::effect::{ADVICE_IN_CAUSE, DROPPED, Effect, IGNORED, NOT_FOUND, NOT_REPLACED, OK, REFUSED, Severity};
use super::host::{Host, HostKind, Loader};
use super::usual;
use crate::tokens::Tokenizer;

pub const HOST: Host = Host {
    id: "claude-code",
    title: "Claude Code",
    kind: HostKind::Agent,
    sources: "release 2.1.358, run, and its documentation",
    own_folders: &[".claude/skills"],
    project_folders: &[".claude/skills"],
    home_folders: &[".claude/skills"],
    keys: &[
        "allowed-tools", "when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable",
        "disallowed-tools", "model", "effort", "context", "agent", "background", "hooks", "paths", "shell",
    ],
    // Its changelog names these, but its documentation does not.
    loose_keys: &["displayname", "defaultenabled", "fallback"],
    loader: Loader::Simulated { load: loader::load, failure: REFUSED },
    effect,
    entry: listing::entry,
    budget: Some(listing::BUDGET),
    tokenizer: Some(Tokenizer::Claude47),
};

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(Field::UnusualName { name, .. }) if names::is_refused(name) => {
            Effect::altered("cannot use it as a command")
        }
        Condition::Field(Field::UnusualName { name, .. }) if name.contains(' ') => {
            Effect::advice("cannot use it as a command")
        }
        Condition::Field(Field::MetadataNotMap) => IGNORED,
        Condition::Key(Key::Needed) | Condition::Feature(_) => OK,
        Condition::Layout(Layout::InCategory { .. } | Layout::InAnotherSkill { .. }) => NOT_FOUND,
        Condition::Layout(Layout::NoOwnFolder | Layout::ReservedFolder) => DROPPED,
        Condition::Setting(condition) => setting(condition),
        Condition::Body(condition) => body(condition),
        Condition::Plugin(condition) => plugin(condition),
        _ => usual::effect(condition),
    }
}

fn setting(setting: Setting) -> Effect {
    match setting {
        Setting::Undocumented => Effect::risk("may not support this"),
        Setting::UnknownValue => IGNORED,
        Setting::NotBoolean => Effect::altered("will read it as `false`"),
        Setting::MatchesNothing => Effect::advice("will ignore it"),
        Setting::NeedsOtherKey => IGNORED,
        Setting::NeverStarts => Effect::altered("will never run it"),
        Setting::QuestionInFork => Effect::altered("will not give that tool to the subagent"),
        Setting::VariableInHook => NOT_REPLACED,
        Setting::InvalidHook { is_guard: true } => Effect::altered("will run none of the skill's hooks"),
        Setting::InvalidHook { is_guard: false } => Effect::altered("will not run this hook"),
        Setting::BuiltInName => ADVICE_IN_CAUSE,
    }
}

fn body(body: Body) -> Effect {
    match body {
        Body::AccidentalArgument | Body::AccidentalCommand => ADVICE_IN_CAUSE,
        // The user's own permissions and project can make these commands work, so they are not errors.
        Body::CommandNotAllowed | Body::ExpansionInCommand => {
            Effect::altered("will abort the skill unless the user's settings allow the command")
        }
        Body::RelativeAttachment => Effect::advice("will look for it in the user's project, and attach nothing"),
        Body::RelativePathInCommand => Effect::altered("will abort the skill"),
        Body::PluginVariableOutsidePlugin
        | Body::UnknownVariable
        | Body::VariableWithoutBraces
        | Body::VariableOutsideSkillFile => NOT_REPLACED,
    }
}

fn plugin(plugin: Plugin) -> Effect {
    match plugin {
        Plugin::InvalidManifest | Plugin::ConflictingManifests => Effect::rejected("will not load the plugin"),
        Plugin::InvalidGuardHook => Effect::rejected("will not load the plugin, or any of its skills"),
        Plugin::InvalidHook => Effect::altered("will not run this hook"),
        Plugin::InvalidHooksFile => Effect::altered("will run none of these hooks"),
        Plugin::InvalidServer => Effect::altered("will load the plugin without the server"),
        Plugin::ProgramCannotStart => Effect::altered("will fail to start it"),
        Plugin::UnquotedRoot => Effect::advice("will fail the hook where the plugin's path has a space"),
        Plugin::NotInMarketplace => Effect::advice("will not offer it"),
        Plugin::FieldsLost { is_agent: true } => {
            Effect::altered("will give the agent a stock description and all tools")
        }
        Plugin::FieldsLost { is_agent: false } => Effect::altered("will drop all its fields"),
        Plugin::UnknownForkAgent => Effect::altered("will run the skill in the general agent, which has all tools"),
        Plugin::InvalidMarketplace => Effect::rejected("will not add the marketplace"),
        Plugin::InvalidEntry => Effect::rejected("will not install the plugin"),
        Plugin::MalformedDetail => Effect::advice("will ignore the field, and older versions refuse the plugin"),
        Plugin::BadSkillsPath => Effect::rejected("will load no skill from this path"),
        Plugin::PathWithoutSkills => Effect::advice("will ignore it"),
        Plugin::BadComponentPath => Effect::altered("will load nothing from this path"),
        Plugin::UnknownSourceType => Effect::risk("may not install the plugin"),
        Plugin::IgnoredVersion => Effect::advice("will use the version in plugin.json"),
        Plugin::HooksPathInEntry { loads_anyway: true } => Effect::advice("will show an error for the plugin"),
        Plugin::HooksPathInEntry { loads_anyway: false } => Effect::broken("will not load these hooks"),
        // The user's project may have a file at the same path.
        Plugin::RelativePathInHook => Effect::altered("will look for it in the user's project"),
        // Another tool may read the file where it is.
        Plugin::MisplacedMarketplace => Effect::advice("will not find the marketplace in this folder"),
        Plugin::SkillInManifestFolder => NOT_FOUND,
        // The author may have left the skill out on purpose.
        Plugin::UnlistedSkill => Effect { severity: Some(Severity::Warning), ..NOT_FOUND },
        Plugin::SkillInsideSkill => {
            Effect { severity: None, ..Effect::altered("will treat it as a file of that skill") }
        }
        Plugin::CommandWithSameName => Effect::altered("will list and run the command instead of the skill"),
        Plugin::MissingCallee | Plugin::ManualOnlyCallee | Plugin::AgentWithoutNamespace => {
            Effect::advice("will fail the call")
        }
        Plugin::ManualOnlyPreload => Effect::advice("will start the agent without it"),
        // These are for other hosts to answer.
        Plugin::BinFolder
        | Plugin::InvalidCodexEntry
        | Plugin::BadCodexSkillsPath
        | Plugin::OtherVersion
        | Plugin::InvalidCodexManifest
        | Plugin::NestedAgentPluginSkill
        | Plugin::LongAgentPluginSkill => OK,
    }
}
