//! Load-time commands that make Claude Code abort the skill.

use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::{Captures, Regex};

use super::body::is_example;
use crate::frontmatter::yaml::{Style, Type};
use crate::frontmatter::{Frontmatter, write};
use crate::hosts::Effects;
use crate::hosts::claude_code::permissions::Refusal;
use crate::hosts::claude_code::permissions::{self, Permissions};
use crate::hosts::claude_code::shell::{self, Part};
use crate::hosts::claude_code::{body, names, tools};
use crate::hosts::condition::Body;
use crate::limits;
use crate::package::plugin::Component;
use crate::package::skill::Skill;
use crate::rules::frontmatter::keys;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::{self, Edit};
use crate::text::words::{self, quote};
use crate::text::{constant_regex, lines};

pub const FAILING_COMMAND: Rule =
    rule!("failing-command", Check::Skill(failing_command)).for_prompts(|context, component| {
        if component == Component::Commands { failing_command(context) } else { Vec::new() }
    });

pub(super) fn failing_command(context: &Context) -> Vec<Finding> {
    let (skill, frontmatter) = (context.skill, &context.skill.frontmatter);
    let is_powershell = frontmatter.text("shell").is_some_and(|shell| shell.eq_ignore_ascii_case("powershell"));
    if !Effects::from(Body::CommandNotAllowed).concerns(context.targets)
        || is_powershell
        || (frontmatter.block.is_some() && !frontmatter.is_complete())
    {
        return Vec::new();
    }
    let commands = body::commands_in(skill.text(), frontmatter);
    if commands.is_empty() {
        return Vec::new();
    }
    let read = |root: &Path| Some(skill.project()?.read_source(&root.join(".claude/settings.json")).ok()?.text);
    let permissions =
        Permissions::new(frontmatter, project_roots(skill).filter_map(read), skill.root.location.plugin_name.is_some());
    let arguments = tools::rules(frontmatter, "arguments");
    let arguments: HashSet<&str> = arguments.into_iter().map(|(_, name)| name).collect();

    let intended = commands.iter().filter(|command| !is_example(skill, command));
    let findings = intended.take(limits::FINDINGS_PER_RULE_AND_FILE + 1).filter_map(|command| {
        let text = with_wildcards(command.text, &arguments);
        let correct = |wrong: &str, right: &str| correct_path(skill, command, wrong, right, &permissions, &arguments);
        let script = shell::parse(&text)?;
        let finding = match (permissions.refusal(command.text, &script), relative_path(skill, &script.parts)) {
            (Some(Refusal::Expansion(expansion)), _) => {
                let is_skill_dir = expansion.strip_prefix('$') == Some(names::SKILL_DIR.trim_matches(['$', '{', '}']));
                has_expansion(expansion).fix(if is_skill_dir { correct(expansion, names::SKILL_DIR) } else { None })
            }
            (_, Some(path)) => has_relative_path(&path).fix(correct(&path, &format!("{}/{path}", names::SKILL_DIR))),
            (refusal, None) => not_allowed(skill, refusal?, &script.parts, &permissions),
        };
        Some(finding.subject([command.text]).at(command.first_line(skill.text()), ""))
    });
    findings.collect()
}

/// The folders that Claude Code may be started in. A plugin runs in projects that are not known.
pub(super) fn project_roots(skill: &Skill) -> impl Iterator<Item = &Path> {
    let location = &skill.root.location;
    let installed_root = location.installed_root.as_deref();
    let roots = installed_root.into_iter().chain(skill.repository().filter(|root| Some(*root) != installed_root));
    let is_in_project = |root: &Path| location.plugin.is_none() || skill.root.file.starts_with(root.join(".claude"));
    roots.filter(move |root| is_in_project(root) && skill.folder() != Some(root))
}

/// The command with `*` for each argument or other value that Claude Code fills in, apart from its paths.
fn with_wildcards(command: &str, arguments: &HashSet<&str>) -> String {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"\$(?:ARGUMENTS(?:\[[0-9]+\])?|[0-9]+|\{(?:CLAUDE_SESSION_ID|CLAUDE_EFFORT|user_config\.[^}\s]*)\}|(?<name>[A-Za-z0-9_]+))";
        constant_regex(pattern)
    });
    let replace = |found: &Captures| match found.name("name") {
        Some(name) if !arguments.contains(name.as_str()) => found[0].to_owned(),
        _ => "*".to_owned(),
    };
    PLACEHOLDER.replace_all(command, replace).into_owned()
}

fn has_expansion(expansion: &str) -> Finding {
    let name = shell::name_at(expansion.trim_start_matches(['$', '{']));
    let help = match names::intended_variable(name) {
        Some(variable) => {
            format!("write exactly `{variable}`, which Claude Code replaces before it checks the command")
        }
        None => "move the command to a script and allow that script, or tell the model to run the command".into(),
    };
    let cause = format!("a load-time command has {}, which cannot be checked before it runs", quote(expansion));
    Finding::on_hosts(Body::ExpansionInCommand, cause).help(help)
}

fn has_relative_path(path: &str) -> Finding {
    let cause = format!("a load-time command runs in the project, so it cannot find the skill's {}", quote(path));
    let absolute = quote(&format!("{}/{path}", names::SKILL_DIR));
    Finding::on_hosts(Body::RelativePathInCommand, cause).help(format!("write {absolute}"))
}

fn not_allowed(skill: &Skill, refusal: Refusal, parts: &[Part], permissions: &Permissions) -> Finding {
    const ELSEWHERE: &str = "move the command to a script and allow that script, or tell the model to run the command";
    let finding = |cause: String| Finding::on_hosts(Body::CommandNotAllowed, cause).help(ELSEWHERE);
    let with_rules = |finding: Finding| {
        let rules = missing_rules(parts, permissions);
        let help = format!("add {} to `allowed-tools`", words::list(rules.iter().map(|rule| quote(rule))));
        finding.help(help).fix(edit(skill, &rules).map(|edit| Fix::unsafe_edits("Allow the command", [edit])))
    };
    match refusal {
        Refusal::Expansion(expansion) => has_expansion(expansion),
        Refusal::Group(group) => {
            finding(format!("a load-time command has {group}, which cannot be checked before it runs"))
        }
        Refusal::Writes(file) => finding(format!("a load-time command writes to {}", quote(file))),
        Refusal::FindAction => finding("a load-time `find` runs or deletes something".to_owned()),
        Refusal::Outside(file) if file.starts_with("${") => {
            // The same skill may have worked in its project, so no archive must ship like this.
            with_rules(finding(format!(
                "a load-time command reads {}, and a plugin is installed outside the project",
                quote(&file)
            )))
            .breaks_bundle()
        }
        Refusal::Outside(file) => {
            finding(format!("a load-time command uses {}, which is outside the project", quote(&file)))
        }
        Refusal::Program(part) => with_rules(finding(format!(
            "`allowed-tools` does not cover this load-time call of {}",
            quote(&part.word(0))
        ))),
    }
}

/// With these, the command runs wherever the skill is installed.
fn missing_rules(parts: &[Part], permissions: &Permissions) -> Vec<String> {
    let mut seen = HashSet::default();
    let to_run = parts.iter().filter(|part| permissions.needs_rule(part)).map(permissions::rule_for);
    let to_read =
        parts.iter().flat_map(permissions::files_of).filter(|file| !permissions.may_read(file)).filter_map(|file| {
            let folder =
                [names::SKILL_DIR].into_iter().chain(names::PLUGIN_VARIABLES).find(|it| file.starts_with(it))?;
            Some(format!("Read(/{folder}/**)"))
        });
    to_run.chain(to_read).filter(|rule| seen.insert(rule.clone())).collect()
}

/// Writes `right` for each path that starts with `wrong`, and adds the rules that the new command needs.
fn correct_path(
    skill: &Skill,
    command: &body::Command,
    wrong: &str,
    right: &str,
    permissions: &Permissions,
    arguments: &HashSet<&str>,
) -> Option<Fix> {
    let is_boundary = |c: char| c.is_whitespace() || "\"';|&<>".contains(c);
    let in_command = command.text.match_indices(wrong).filter_map(|(at, _)| {
        let (before, end) = (command.text[..at].trim_end_matches("./"), at + wrong.len());
        let is_whole = before.chars().next_back().is_none_or(is_boundary)
            && command.text[end..].chars().next().is_none_or(|c| c == '/' || is_boundary(c));
        is_whole.then(|| Edit::replace(before.len()..end, right))
    });
    let corrected = edit::apply(command.text, &in_command.collect::<Vec<_>>());
    if corrected == command.text {
        return None;
    }
    let start = command.span.start + skill.text()[command.span.clone()].find(command.text)?;
    let mut edits = vec![Edit::replace(start..start + command.text.len(), &corrected)];
    let with_wildcards = with_wildcards(&corrected, arguments);
    let script = shell::parse(&with_wildcards)?;
    let can_be_allowed = |refusal| match refusal {
        Refusal::Outside(file) => file.starts_with("${"),
        refusal => matches!(refusal, Refusal::Program(_)),
    };
    if !permissions.refusal(&corrected, &script).is_none_or(can_be_allowed) {
        return None;
    }
    let parts = script.parts;
    let rules = missing_rules(&parts, permissions);
    // If another path is still relative, its fix comes next and adds the rules.
    if !rules.is_empty() && relative_path(skill, &parts).is_none() {
        edits.push(edit(skill, &rules)?);
    }
    Some(Fix::unsafe_edits(format!("Write `{right}`"), edits))
}

/// A file of the skill that the command needs, and that it names as if it ran in the skill's folder.
fn relative_path(skill: &Skill, parts: &[Part]) -> Option<String> {
    if parts.iter().any(|part| part.operator == "||" || part.words.iter().any(|word| matches!(&**word, "cd" | "pushd")))
    {
        return None;
    }
    // Only the last chain of `&&` decides whether the whole command fails.
    let deciding =
        parts.iter().rev().filter(|part| !part.is_nested).take_while(|part| matches!(part.operator, "" | "&&"));
    let mut operands =
        deciding.filter_map(|part| if part.word(0) == "cat" { Some(part.word(1)) } else { part.script() });
    operands.find_map(|written| {
        let path = written.strip_prefix("./").unwrap_or(&written);
        let file = skill.files.get(path)?;
        // Most projects have a `README.md` or a `package.json` of their own.
        let is_specific =
            path.contains('/') || file.is_script() || (file.is_markdown() && path.starts_with(char::is_lowercase));
        (is_specific && !project_roots(skill).any(|root| skill.project_has(&root.join(path)))).then(|| path.to_owned())
    })
}

const KEY: &str = "allowed-tools";

/// `None` if a rule would allow too much, or the field has a form that cannot be added to.
pub fn edit(skill: &Skill, rules: &[String]) -> Option<Edit> {
    let (text, frontmatter) = (skill.text(), &skill.frontmatter);
    if rules.iter().any(|rule| is_broad(rule)) || !frontmatter.syntax_errors.is_empty() {
        return None;
    }
    let ending = lines::ending(text);
    let before = |offset: usize| lines::context(text, &(offset..offset)).0;
    let indent = before(frontmatter.entries.first()?.key.span.start);
    let field = format!("{indent}{KEY}: {}{ending}", scalar(&rules.join(" ")));
    if !indent.trim().is_empty() || keys::misspelling_of(frontmatter, KEY).is_some() {
        return None;
    }
    let Some(entry) = frontmatter.entry(KEY) else {
        return Some(Edit::insert(frontmatter.block.as_ref()?.yaml.end, field));
    };
    let node = &entry.value;
    let entry_lines = Frontmatter::entry_lines(text, entry);
    match (node.kind(), node.style, node.items().last()) {
        _ if node.is_decorated => None,
        (Type::Null | Type::List, _, None) if !text[entry_lines.clone()].contains('#') => {
            Some(Edit::replace(entry_lines, field))
        }
        (Type::Text, Style::Plain | Style::Quoted, _) => {
            let old = node.text()?.trim_end_matches([' ', ',']);
            let has_commas = tools::split(old).iter().any(|rule| old.contains(&format!("{rule},")));
            let all = [old].into_iter().chain(rules.iter().map(String::as_str)).filter(|rule| !rule.is_empty());
            let all = all.collect::<Vec<_>>().join(if has_commas { ", " } else { " " });
            Some(Edit::replace(node.span.clone(), scalar(&all)))
        }
        (Type::List, Style::Flow, Some(last)) => {
            let items: String = rules.iter().map(|rule| format!(", {}", write::escaped(rule))).collect();
            Some(Edit::insert(last.span.end, items))
        }
        (Type::List, Style::Block, Some(last)) if before(last.span.start).trim() == "-" && !last.span.is_empty() => {
            let items = rules.iter().map(|rule| format!("{}{}{ending}", before(last.span.start), scalar(rule)));
            Some(Edit::insert(lines::next_start(text, last.span.end - 1), items.collect::<String>()))
        }
        _ => None,
    }
}

/// Whether a wildcard stands for the code to run or the thing to do, as in `Bash(python3 -c *)` or `Bash(gh *)`.
fn is_broad(rule: &str) -> bool {
    let is_general = |word: &str| word.starts_with('-') || matches!(word, "run" | "exec" | "eval");
    rule.strip_suffix(" *)").is_some_and(|start| start.split(' ').skip(1).all(is_general))
}

/// Without quotes where YAML allows it, as authors write these rules.
fn scalar(rules: &str) -> String {
    let is_plain = rules.starts_with(char::is_alphabetic)
        && rules.ends_with(')')
        && !rules.contains(char::is_control)
        && ![": ", " #", "---"].iter().any(|special| rules.contains(special));
    if is_plain { rules.to_owned() } else { write::scalar(rules) }
}
