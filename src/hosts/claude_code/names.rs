//! The names that Claude Code knows. The lists grow with its releases, so an unknown name proves nothing.

const TOOLS: &str = "Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation \
    EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP Monitor MultiEdit \
    NotebookEdit PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup \
    SendFeedback SendMessage SendUserFile ShareOnboardingGuide Skill SubagentHandback Task TaskCreate TaskGet TaskList \
    TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write";

const HOOK_EVENTS: &str = "SessionStart Setup UserPromptSubmit UserPromptExpansion PreToolUse PermissionRequest \
    PermissionDenied PostToolUse PostToolUseFailure PostToolBatch Notification MessageDisplay SubagentStart SubagentStop \
    TaskCreated TaskCompleted Stop StopFailure TeammateIdle InstructionsLoaded ConfigChange CwdChanged DirectoryAdded \
    FileChanged WorktreeCreate WorktreeRemove PreCompact PostCompact Elicitation ElicitationResult SessionEnd \
    PreModelSwitch PostModelSwitch PreSkillShellCommand Interrupt";

/// A hook of these events can stop a tool. If one is malformed, Claude Code loads nothing that it should have guarded.
pub const GUARD_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

/// Claude Code was seen to refuse these.
const RESERVED_MARKETPLACES: &str = "agent-skills anthropic-agent-skills anthropic-marketplace anthropic-plugins builtin \
    claude-code-marketplace claude-code-plugins claude-community claude-for-financial-services claude-for-legal \
    claude-official claude-plugins claude-plugins-community claude-plugins-official financial-services-plugins \
    first-party-plugins healthcare inline knowledge-work-plugins life-sciences official-claude-plugins skills-dir synced";

/// `verify` and `simplify` are left out, because the documentation invites projects to define them.
const COMMANDS: &str = "add-dir advisor agents artifacts auto-mode-setup autocompact autofix-pr background batch branch \
    btw bug cd chrome claude-api clear code-review color compact config context copy cost dataviz debug deep-research \
    design-login design-sync desktop diff doctor effort exit export fast feedback fewer-permission-prompts focus fork goal \
    heapdump help hooks ide import init insights install-github-app install-slack-app keybindings list-agents login logout \
    loop mcp memory mobile model passes permissions plan plugin powerup pr-comments privacy-settings radio recap \
    release-notes reload-plugins reload-skills remote-control remote-env rename resume review rewind run \
    run-skill-generator sandbox schedule scroll-speed security-review setup-bedrock setup-vertex skill-doctor skills stats \
    status statusline stickers stop subtask tasks team-onboarding teleport terminal-setup theme tui ultraplan ultrareview \
    upgrade usage usage-credits vim voice web-setup workflow-authoring workflows";

/// Typing one of these runs the built-in command, even where a skill has the name.
pub const COMMAND_ALIASES: [&str; 2] = ["review", "cost"];
/// Each kind of hook handler, with its required field.
pub const HOOK_TYPES: [(&str, &str); 5] =
    [("command", "command"), ("http", "url"), ("mcp_tool", "tool"), ("prompt", "prompt"), ("agent", "prompt")];
pub const SKILL_DIR: &str = "${CLAUDE_SKILL_DIR}";
pub const PROJECT_DIR: &str = "${CLAUDE_PROJECT_DIR}";
pub const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";
pub const PLUGIN_VARIABLES: [&str; 2] = [PLUGIN_ROOT, "${CLAUDE_PLUGIN_DATA}"];
/// The variables that Claude Code replaces with an absolute path.
pub const PATH_VARIABLES: [&str; 4] = [SKILL_DIR, PROJECT_DIR, PLUGIN_ROOT, PLUGIN_VARIABLES[1]];

/// The real variable for a name such as `CLAUDE_SKILL_ROOT` or `CLAUDE_SKILL_DIR`.
pub fn intended_variable(name: &str) -> Option<&'static str> {
    let (owner, noun) = name.strip_prefix("CLAUDE_")?.split_once('_')?;
    if !matches!(noun, "DIR" | "DIRECTORY" | "BASE_DIR" | "FOLDER" | "HOME" | "PATH" | "ROOT") {
        return None;
    }
    match owner {
        "SKILL" => Some(SKILL_DIR),
        "PLUGIN" => Some(PLUGIN_ROOT),
        "PROJECT" => Some(PROJECT_DIR),
        _ => None,
    }
}

/// Whether `value` is a form of `effort` that works, although it is not documented: another case, `med` or a number.
pub fn is_effort_alias(value: &str, levels: &[&str]) -> bool {
    value.parse::<u32>().is_ok() || levels.iter().chain(&["med"]).any(|level| level.eq_ignore_ascii_case(value))
}

pub fn tools() -> impl Iterator<Item = &'static str> {
    TOOLS.split(' ')
}

pub fn hook_events() -> impl Iterator<Item = &'static str> {
    HOOK_EVENTS.split(' ')
}

pub fn is_command(name: &str) -> bool {
    COMMANDS.contains(name) && COMMANDS.split(' ').any(|command| command == name)
}

pub fn is_reserved_marketplace(name: &str) -> bool {
    RESERVED_MARKETPLACES.split(' ').any(|reserved| reserved.eq_ignore_ascii_case(name))
}

pub fn is_reserved_folder(name: &str) -> bool {
    name.eq_ignore_ascii_case("synced") || name == "anthropic-skills" || name.starts_with("anthropic-skills:")
}

/// Whether Claude Code refuses `name` as a skill's or a folder's name.
pub fn is_refused(name: &str) -> bool {
    let is_refused_character = |c: char| {
        matches!(c, '<' | '>' | '\u{e000}'..='\u{f8ff}')
            || crate::text::words::is_unprintable(c)
            || (c.is_whitespace() && c != ' ')
    };
    name.contains(is_refused_character) || name.contains("  ") || name.trim() != name
}

/// What follows the variable for the plugin's root, which a shell also takes without braces.
pub fn after_plugin_root(text: &str) -> Option<&str> {
    text.strip_prefix(PLUGIN_ROOT).or_else(|| text.strip_prefix("$CLAUDE_PLUGIN_ROOT"))
}
