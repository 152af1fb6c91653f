//! Entries of `allowed-tools` and `disallowed-tools` that match nothing.

use foldhash::HashSet;

use crate::hosts::claude_code::{names, tools};
use crate::hosts::condition::Setting;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::words::{self, quote};

pub const INVALID_TOOL_RULE: Rule = rule!("invalid-tool-rule", Check::Skill(invalid_tool_rule));

fn invalid_tool_rule(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for key in ["allowed-tools", "disallowed-tools"] {
        let rules = tools::rules(&context.skill.frontmatter, key);
        // A `Write` rule with a path has no effect, but that is harmless if an `Edit` rule has the same path.
        let edited: HashSet<&str> = rules.iter().filter_map(|(_, rule)| rule.strip_prefix("Edit(")).collect();
        let is_covered = |rule: &str| rule.strip_prefix("Write(").is_some_and(|path| edited.contains(path));
        for &(node, written) in rules.iter().filter(|(_, rule)| !is_covered(rule)) {
            if let Some(finding) = check_tool_rule(written, key == "allowed-tools") {
                findings.push(finding.at(context.span_in(node, written), ""));
            }
        }
    }
    findings
}

fn check_tool_rule(rule: &str, allows: bool) -> Option<Finding> {
    let (tool, rest) = rule.split_once('(').unwrap_or((rule, ""));
    let pattern = rest.strip_suffix(')').unwrap_or(rest);
    let (opened, closed) = (rule.matches('(').count(), rule.matches(')').count());
    let is_balanced = rule.contains('(') == rule.ends_with(')')
        && opened <= closed
        && (opened == closed || rule.contains(['"', '\'', '\\']));
    let finding = |setting: Setting, problem: &str| {
        Finding::on_hosts(setting, format!("{} {problem}", quote(rule))).subject([rule])
    };
    Some(match tool {
        _ if !is_balanced => {
            finding(Setting::MatchesNothing, "has unmatched parentheses").help("write `Tool` or `Tool(pattern)`")
        }
        "" => finding(Setting::MatchesNothing, "has no tool name")
            .help("remove the space between the tool and its `(`; with it, the rule covers the whole tool"),
        "*" | "mcp__*" if allows => finding(Setting::MatchesNothing, "does not name a tool or server")
            .help("list the tools, or write `mcp__server__*`"),
        "Bash" if pattern.starts_with("command:") && pattern != "command:*" => {
            finding(Setting::MatchesNothing, "has a `command:` prefix")
                .subject([rule, "command:"])
                .help("write the command alone, as in `Bash(git log *)`")
        }
        "Bash" if pattern.trim_end_matches(":*").contains(":* ") => {
            finding(Setting::MatchesNothing, "has `:*` before its end")
                .subject([rule, ":*"])
                .help("write ` *` there; give each command a rule of its own")
        }
        // In `disallowed-tools`, `name:value` can match a parameter of the tool.
        "Bash" if allows && let Some((problem, instead)) = bash_mistake(pattern) => {
            finding(Setting::MatchesNothing, problem).help(format!("write {}", quote(&instead)))
        }
        "WebFetch" if !matches!(pattern, "" | "*") && !pattern.starts_with("domain:") => {
            let host = pattern.rsplit("://").next().and_then(|rest| rest.split('/').next()).unwrap_or(pattern);
            finding(Setting::Undocumented, "has no `domain:`")
                .subject([rule, "domain:"])
                .help(format!("write {}", quote(&format!("WebFetch(domain:{host})"))))
        }
        "Write" | "NotebookEdit" | "MultiEdit" | "Glob" if !matches!(pattern, "" | "*" | "**") => {
            let instead = if tool == "Glob" { "Read" } else { "Edit" };
            finding(Setting::MatchesNothing, "gives a path to a tool that does not take one")
                .help(format!("remove it; {} covers this tool too", quote(&format!("{instead}({pattern})"))))
        }
        _ if names::tools().any(|known| known == tool) => return None,
        _ if tool.starts_with("Bash:") => finding(Setting::MatchesNothing, "has no parentheses")
            .help("write the command inside them, as in `Bash(git log *)`"),
        _ if !tool.starts_with("mcp__") && ["mcp_", "mcp:", "mcp."].iter().any(|start| tool.starts_with(start)) => {
            finding(Setting::MatchesNothing, "is not a valid MCP tool name")
                .help("write `mcp__server__tool`, with two underscores each time")
        }
        _ => {
            let suggestion = words::nearest(tool, names::tools())?;
            finding(Setting::MatchesNothing, "is not a tool name").help(format!("write `{suggestion}`"))
        }
    })
}

/// Why no command fits the pattern of a `Bash` rule, and what to write instead.
fn bash_mistake(pattern: &str) -> Option<(&'static str, String)> {
    let prefix = pattern.strip_suffix(":*");
    let (command, wildcard) = prefix.map_or((pattern, ""), |prefix| (prefix, " *"));
    let (program, arguments) = command.split_at(command.find(' ').unwrap_or(command.len()));
    // A colon is in order in a Windows path, in a variable's value and after a wildcard.
    let has_colon = program.split_once(':').is_some_and(|(name, rest)| {
        name.len() > 1 && !name.contains(['=', '*', '$']) && !rest.starts_with(['/', '\\'])
    });
    if command.contains("*, ") || command.contains(":*,") {
        let rules: Vec<String> = pattern.split(',').map(|command| format!("Bash({})", command.trim())).collect();
        Some(("has several commands", rules.join(" ")))
    } else if has_colon {
        Some((
            "has a colon where the command has a space",
            format!("Bash({}{arguments}{wildcard})", program.replace(':', " ")),
        ))
    } else if prefix == Some("*") {
        Some(("has a `*` that is no wildcard before `:*`", "Bash".into()))
    } else if prefix.is_some() && (command.contains("*/") || command.contains(" * ")) {
        Some(("has a `*` that is no wildcard before `:*`", format!("Bash({command} *)")))
    } else if prefix.is_some() && command.ends_with(' ') {
        Some(("has a space before `:*`", format!("Bash({} *)", command.trim_end())))
    } else {
        None
    }
}
