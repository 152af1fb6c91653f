//! How a skill calls, and is called by, the other skills, commands and agents of its plugin or project.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use crate::frontmatter::Frontmatter;
use crate::fs::FileSource;
use crate::hosts::claude_code::tools;
use crate::hosts::condition::Plugin;
use crate::hosts::condition::Setting;
use crate::package::SKILL_FILE;
use crate::package::discover::MAX_SIBLINGS;
use crate::package::plugin::{Agents, Components, Skills};
use crate::rules::Fix;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::constant_regex;
use crate::text::edit::Edit;
use crate::text::words::{self, quote};
use crate::{limits, paths};

pub const BROKEN_CALL: Rule = rule!("broken-call", Check::Skill(broken_call));
pub const SHADOWED_SKILL: Rule = rule!("shadowed-skill", Check::Skill(shadowed_skill));
pub const BLOCKED_PRELOAD: Rule = rule!("blocked-preload", Check::Skill(blocked_preload));

/// A bare name finds these agents, even if the plugin has one of the same name.
const BUILT_IN_AGENTS: [&str; 4] = ["claude", "explore", "general-purpose", "plan"];
/// The Jaro-Winkler similarity from which a name is suggested.
const MIN_SIMILARITY: f64 = 0.85;

/// `Skill(skill: "NAME")`, `subagent_type: NAME` or `Task NAME(...)`. Without quotes, `Skill(NAME)` is a permission rule.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let skill = r#"Skill\([ {]*(?:"?skill"? *[:=] *)?["'](?<skill>[A-Za-z0-9_:-]+)["']"#;
    let agent = r#"subagent_type["'*]* *[:=] *["'`]?(?<agent>[A-Za-z0-9_:-]+)(?:["'`,) \r\n]|$)"#;
    constant_regex(&format!(r"{skill}|{agent}|\b(?:Task|Agent) (?<task>[a-z0-9:-]+)\("))
});

/// The project and its components, if the skill is one that Claude Code loads from there.
fn project_and_components<'a>(context: &Context<'a>) -> Option<(&'a dyn FileSource, &'a Components)> {
    let location = &context.skill.root.location;
    context.skill.project().zip(location.components.as_deref()).filter(|_| !location.is_reference_file())
}

fn broken_call(context: &Context) -> Vec<Finding> {
    let plugin = context.skill.root.location.plugin_name.as_deref();
    let mut findings: Vec<Finding> = fork_agent(context).into_iter().collect();
    let (Some((project, components)), Some(plugin)) = (project_and_components(context), plugin) else {
        return findings;
    };
    findings.extend(tools_without_plugin(context, project, components, plugin));
    for file in context.skill.documents() {
        let text = file.text();
        if !["Skill(", "subagent_type", "Task ", "Agent "].iter().any(|word| text.contains(word)) {
            continue;
        }
        let mut seen = HashSet::default();
        for call in CALL.captures_iter(text) {
            let is_agent = call.name("skill").is_none();
            let Some(name) = call.iter().skip(1).flatten().next() else { continue };
            if findings.len() > limits::FINDINGS_PER_RULE_AND_FILE || !seen.insert((is_agent, name.as_str())) {
                continue;
            }
            let check = if is_agent { check_agent_call } else { check_skill_call };
            let finding = check(project, components, plugin, name.as_str());
            // The calls of one agent share a finding, so the fix corrects them all.
            let fix = (is_agent && !name.as_str().contains(':') && finding.is_some()).then(|| {
                let right = format!("{plugin}:{}", name.as_str());
                let calls = CALL.captures_iter(text).filter(|call| call.name("skill").is_none());
                let names = calls.filter_map(|call| call.iter().skip(1).flatten().next());
                let edits = names.filter(|it| it.as_str() == name.as_str()).map(|it| Edit::replace(it.range(), &right));
                Fix::unsafe_edits(format!("Write `{right}`"), edits)
            });
            findings.extend(
                finding.map(|it| it.subject([name.as_str()]).in_file(&file.path).at(name.range(), "").fix(fix)),
            );
        }
    }
    findings
}

/// Unlike a call, `agent` must match in letter case too.
fn fork_agent(context: &Context) -> Option<Finding> {
    let frontmatter = &context.skill.frontmatter;
    let written = frontmatter.text("agent").filter(|_| frontmatter.text("context") == Some("fork"))?;
    let in_plugin = project_and_components(context).zip(context.skill.root.location.plugin_name.as_deref());
    let right = match (["Explore", "Plan"].into_iter().find(|it| it.eq_ignore_ascii_case(written)), in_plugin) {
        (Some(built_in), _) if built_in == written => return None,
        (_, Some(((project, components), plugin))) if without_namespace(written, plugin).is_some() => {
            let finding = check_agent_call(project, components, plugin, written)?;
            return Some(
                Finding::on_hosts(Plugin::UnknownForkAgent, finding.cause)
                    .help(finding.help)
                    .subject([written])
                    .at(context.value_span("agent"), ""),
            );
        }
        (_, Some(((project, components), plugin))) if agents(project, components).names.contains(written) => {
            format!("{plugin}:{written}")
        }
        // The user's project may have an agent of that name.
        (_, None)
            if project_and_components(context)
                .is_some_and(|(project, components)| agents(project, components).names.contains(written)) =>
        {
            return None;
        }
        (built_in, _) => built_in?.to_owned(),
    };
    let span = context.span_in(frontmatter.get("agent")?, written);
    let fix = Fix::unsafe_edits(format!("Write `{right}`"), [Edit::replace(span.clone(), &right)]);
    let finding = Finding::on_hosts(Plugin::UnknownForkAgent, format!("there is no agent {}", quote(written)));
    Some(finding.subject([written]).at(span, "").help(format!("write {}", quote(&right))).fix(fix))
}

/// The tools of a plugin's own server have the plugin's name in theirs.
fn tools_without_plugin(
    context: &Context,
    project: &dyn FileSource,
    components: &Components,
    plugin: &str,
) -> Vec<Finding> {
    let rules = tools::rules(&context.skill.frontmatter, "allowed-tools");
    let mut seen = HashSet::default();
    let findings = rules.iter().filter_map(|(node, rule)| {
        let server = rule.strip_prefix("mcp__")?.split("__").next().filter(|server| seen.insert(*server))?;
        let right = rule.replacen("mcp__", &format!("mcp__plugin_{plugin}_"), 1);
        // With both forms, the skill also works with a server that the user has set up.
        let has_both = rules.iter().any(|(_, other)| other.starts_with(&format!("mcp__plugin_{plugin}_{server}")));
        let cause = format!("{} lacks the plugin's name, so it does not match the plugin's server", quote(rule));
        let finding =
            Finding::on_hosts(Setting::MatchesNothing, cause).subject([rule]).at(context.span_in(node, rule), "");
        (!has_both && components.has_server(project, server)).then(|| finding.help(format!("write {}", quote(&right))))
    });
    findings.collect()
}

/// A bare name is not checked: it finds a plugin's skill too, and may mean a skill from somewhere else.
fn check_skill_call(project: &dyn FileSource, components: &Components, plugin: &str, called: &str) -> Option<Finding> {
    let name = without_namespace(called, plugin)?;
    let skills = skills(project, components);
    if skills.manual_only.contains(name) {
        let cause = format!("{} has `disable-model-invocation: true`", quote(called));
        let finding = Finding::on_hosts(Plugin::ManualOnlyCallee, cause);
        return Some(finding.help("remove that key, or ask the user to run the skill"));
    }
    let is_missing = !skills.names.contains(name) && !components.command_paths.is_empty();
    is_missing.then(|| missing("skill", plugin, name, &skills.names))
}

fn check_agent_call(project: &dyn FileSource, components: &Components, plugin: &str, called: &str) -> Option<Finding> {
    let known = &agents(project, components).names;
    if let Some(name) = without_namespace(called, plugin) {
        return (!known.contains(&name.to_lowercase())).then(|| missing("agent", plugin, name, known));
    }
    let name = called.to_lowercase();
    (known.contains(&name) && !BUILT_IN_AGENTS.contains(&name.as_str())).then(|| {
        let cause = format!("the agent {} is called without its plugin's name", quote(called));
        Finding::on_hosts(Plugin::AgentWithoutNamespace, cause)
            .help(format!("write {}", quote(&format!("{plugin}:{called}"))))
    })
}

fn without_namespace<'a>(called: &'a str, plugin: &str) -> Option<&'a str> {
    called.strip_prefix(plugin)?.strip_prefix(':').filter(|name| !name.is_empty())
}

fn missing(noun: &str, plugin: &str, name: &str, known: &BTreeSet<String>) -> Finding {
    let similarity = |other: &str| strsim::jaro_winkler(words::head(name, 100), words::head(other, 100));
    let scored = known.iter().take(MAX_SIBLINGS).map(|other| (similarity(other), other));
    let help = match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, near)) if score >= MIN_SIMILARITY => {
            format!("did you mean {}?", quote(&format!("{plugin}:{near}")))
        }
        _ => format!("add the {noun} to the plugin, or remove the call"),
    };
    Finding::on_hosts(Plugin::MissingCallee, format!("the plugin {} has no {noun} {}", quote(plugin), quote(name)))
        .help(help)
}

fn shadowed_skill(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let Some((project, components)) = project_and_components(context).filter(|_| skill.root.location.plugin.is_some())
    else {
        return Vec::new();
    };
    let folder = components.root.join("commands");
    let command = folder.join(format!("{}.md", skill.folder_name));
    let is_loaded = components.command_paths.contains(&folder) || components.command_paths.contains(&command);
    // A command that is a symlink to the skill's file has the same text.
    let is_same_file = || project.canonicalize(&command).ok() == project.canonicalize(&skill.root.file).ok();
    if !is_loaded || !project.is_file(&command) || is_same_file() {
        return Vec::new();
    }
    let command = paths::relative(&command, &components.root);
    vec![
        Finding::on_hosts(
            Plugin::CommandWithSameName,
            format!("the plugin's {} has the skill's name", quote(&command)),
        )
        .at(context.value_span("name"), "")
        .help("delete or rename the command; the skill is a slash command already"),
    ]
}

fn blocked_preload(context: &Context) -> Vec<Finding> {
    const KEY: &str = "disable-model-invocation";
    let skill = context.skill;
    let Some((project, components)) =
        project_and_components(context).filter(|_| skill.frontmatter.flag(KEY) == Some(true))
    else {
        return Vec::new();
    };
    let preloads = &agents(project, components).preloads;
    let in_plugin = |name: &str| preloads.get(&format!("{}:{name}", skill.root.location.plugin_name.as_ref()?));
    let names = [skill.folder_name.as_str(), skill.name()];
    let Some(agent) = names.into_iter().find_map(|name| preloads.get(name).or_else(|| in_plugin(name))) else {
        return Vec::new();
    };
    let agent = quote(&paths::relative(agent, &components.root));
    vec![
        Finding::on_hosts(Plugin::ManualOnlyPreload, format!("{agent} preloads a skill that only the user can start"))
            .at(context.value_span(KEY), "")
            .help(format!("remove `{KEY}`, or remove the skill from the agent's `skills`")),
    ]
}

pub fn skills<'a>(project: &dyn FileSource, components: &'a Components) -> &'a Skills {
    components.skills.get_or_init(|| {
        let mut skills = Skills::default();
        for folder in components.skill_folders(project) {
            let Some(frontmatter) = read_frontmatter(project, &folder.join(SKILL_FILE)) else { continue };
            for name in frontmatter.text("name").into_iter().chain([paths::name_of(&folder)]) {
                let is_new = skills.names.insert(name.to_owned());
                if frontmatter.flag("disable-model-invocation") != Some(true) {
                    skills.manual_only.remove(name);
                } else if is_new {
                    skills.manual_only.insert(name.to_owned());
                }
            }
        }
        for (prefix, file) in components.command_files(project) {
            let name = prefix + stem(&file);
            skills.manual_only.remove(&name);
            skills.names.insert(name);
        }
        skills
    })
}

pub fn agents<'a>(project: &dyn FileSource, components: &'a Components) -> &'a Agents {
    components.agents.get_or_init(|| {
        let mut agents = Agents::default();
        for (prefix, file) in components.agent_files(project) {
            let Some(frontmatter) = read_frontmatter(project, &file) else { continue };
            agents.names.insert((prefix + frontmatter.text("name").unwrap_or(stem(&file))).to_lowercase());
            let Some(skills) = frontmatter.get("skills") else { continue };
            let values = skills.items().iter().chain([skills]).filter_map(|node| node.text());
            for name in values.flat_map(|value| value.split(',')) {
                agents.preloads.entry(name.trim().to_owned()).or_insert_with(|| file.clone());
            }
        }
        agents
    })
}

fn read_frontmatter(project: &dyn FileSource, file: &Path) -> Option<Frontmatter> {
    Some(Frontmatter::parse(&project.read_source(file).ok()?.text))
}

fn stem(file: &Path) -> &str {
    file.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}
