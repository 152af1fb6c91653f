//! What is installed, what it costs, and why a skill is not offered.

use serde_json::{Value, json};

use super::{Installation, InstalledSkill, ListingStatus, Machine, Problem};
use crate::output::safe_json::SafeJson;
use crate::output::style::{BOLD, DIM, GREEN, RED, YELLOW, bar, pad, paint};
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number, quote};

const MAX_SOURCES: usize = 8;

pub fn text(machine: &Machine, installation: &Installation, name: Option<&str>) -> SafeText {
    let mut parts = match name {
        Some(name) => explanation(machine, installation, name),
        None => [vec![summary(installation)], problems(machine, installation)].concat(),
    };
    parts.extend(installation.notes.iter().map(|note| safe!("{}\n", note)));
    SafeText::join(parts, "\n")
}

fn summary(installation: &Installation) -> SafeText {
    let [listed, name_only, not_listed] = [ListingStatus::Listed, ListingStatus::NameOnly, ListingStatus::NotListed]
        .map(|status| installation.count(status));
    let mut heading = safe!("{} lists {}", installation.host.title(), counted(listed + name_only, "skill"));
    if name_only > 0 {
        heading += safe!(", {} by name only", number(name_only));
    }
    if not_listed > 0 {
        heading += safe!("; {} not listed", number(not_listed));
    }
    safe!("{}\n\n{}", paint(BOLD, heading + safe!(".")), budget(installation))
}

fn budget(installation: &Installation) -> SafeText {
    let usage = &installation.usage;
    let mut text = match usage.budget {
        Some(budget) => safe!(
            "Listing budget: {}% {} {} of {} {}\n",
            number((usage.used * 100).div_ceil(budget.max(1))),
            bar(usage.used, budget.max(1)),
            number(usage.used),
            number(budget),
            usage.unit
        ),
        None => safe!("Listing: about {} {}; the budget is not known\n", number(usage.used), usage.unit),
    };
    let row = |size: usize, skills: String, source: SafeText| {
        safe!("  {:>7}  {}  {}\n", number(size), pad(skills, 10), source)
    };
    let costs = installation.costs();
    let (largest, rest) = costs.split_at(if costs.len() > MAX_SOURCES { MAX_SOURCES - 1 } else { costs.len() });
    for cost in largest {
        text +=
            row(cost.size, counted(cost.skills, "skill"), safe!("{} {}", cost.source.scope.name(), cost.source.origin));
    }
    if !rest.is_empty() {
        let skills = counted(rest.iter().map(|cost| cost.skills).sum(), "skill");
        text += row(rest.iter().map(|cost| cost.size).sum(), skills, safe!("{} more sources", rest.len()));
    }
    if usage.bundled > 0 {
        text += row(usage.bundled, String::new(), safe!("bundled with {}", installation.host.title()));
    }
    text
}

/// Skills with the same problem share a paragraph. The worst status comes first.
fn problems(machine: &Machine, installation: &Installation) -> Vec<SafeText> {
    let mut groups: Vec<(ListingStatus, &Problem, Vec<&InstalledSkill>)> = Vec::new();
    for skill in &installation.skills {
        let Some(problem) = skill.problems.first() else { continue };
        match groups.iter_mut().find(|(status, known, _)| *status == skill.status && *known == problem) {
            Some((.., skills)) => skills.push(skill),
            None => groups.push((skill.status, problem, vec![skill])),
        }
    }
    groups.sort_by_key(|(status, ..)| std::cmp::Reverse(*status));
    let paragraph = |(status, problem, skills): (ListingStatus, &Problem, Vec<&InstalledSkill>)| {
        let names = SafeText::join(skills.iter().map(|skill| paint(BOLD, skill.name())), ", ");
        let detail = match skills.as_slice() {
            [only] => machine.show(only.path()),
            _ => counted(skills.len(), "skill"),
        };
        safe!("{}: {} {}\n{}", label(status, true), names, paint(DIM, safe!("({})", detail)), advice(problem))
    };
    groups.into_iter().map(paragraph).collect()
}

fn label(status: ListingStatus, has_problem: bool) -> SafeText {
    match status {
        ListingStatus::Listed => paint(if has_problem { YELLOW } else { GREEN }, "listed"),
        ListingStatus::NameOnly => paint(YELLOW, "name only"),
        ListingStatus::NotListed => paint(RED, "not listed"),
    }
}

fn advice(problem: &Problem) -> SafeText {
    safe!("  {}\n  {} {}\n", problem.reason, paint(BOLD, "help:"), problem.help)
}

fn explanation(machine: &Machine, installation: &Installation, name: &str) -> Vec<SafeText> {
    let skills = installation.named(name);
    let bundled = installation.host.host().budget.map_or(&[][..], |budget| budget.bundled);
    if skills.is_empty() && bundled.iter().any(|(own, _)| *own == name) {
        let host = installation.host.title();
        return vec![safe!("{} comes with {}, and you have no skill of your own with that name.\n", quote(name), host)];
    }
    if skills.is_empty() {
        let near = installation.near_names(name);
        let help = match near.as_slice() {
            [] => "run `skillcheck doctor` in the folder where you start it, to see what is installed".to_owned(),
            [only] => format!("did you mean {}?", quote(only)),
            _ => format!("similar names are {}", words::list(near.iter().map(|name| quote(name)))),
        };
        let host = installation.host.title();
        return vec![safe!(
            "No skill named {} is installed for {}.\n  {} {}\n",
            quote(name),
            host,
            paint(BOLD, "help:"),
            help
        )];
    }
    let mut parts: Vec<SafeText> = skills.iter().map(|skill| one_skill(machine, skill)).collect();
    if skills.iter().any(|skill| skill.status == ListingStatus::Listed && skill.problems.is_empty()) {
        parts.push(safe!(
            "If the model does not pick it, test its description with `skillcheck triggers --installed`.\n"
        ));
    }
    parts
}

fn one_skill(machine: &Machine, skill: &InstalledSkill) -> SafeText {
    let detail = safe!("({}, {})", skill.source.scope.name(), machine.show(skill.path()));
    let status = label(skill.status, !skill.problems.is_empty());
    let mut text = safe!("{}: {} {}\n", status, paint(BOLD, skill.name()), paint(DIM, detail));
    match skill.status {
        ListingStatus::Listed => text += safe!("  the model sees: {}\n", skill.entry.line()),
        ListingStatus::NameOnly => text += safe!("  the model sees: {}\n", skill.entry.line_without_description()),
        ListingStatus::NotListed => {}
    }
    text + skill.problems.iter().map(advice).collect()
}

pub fn json(machine: &Machine, installation: &Installation, name: Option<&str>) -> SafeJson {
    let skills = name.map_or_else(|| installation.skills.iter().collect(), |name| installation.named(name));
    let skill = |skill: &&InstalledSkill| {
        let is_inside = skill.path().starts_with(&machine.start);
        let problem = skill.problems.first();
        let note = installation.notes.first().filter(|_| skill.status == ListingStatus::NameOnly);
        json!({
            "name": skill.name(),
            "path": if is_inside { paths::display(skill.path()) } else { skill.path().to_string_lossy().replace('\\', "/") },
            "source": skill.source.scope.name(),
            "origin": skill.source.origin,
            "status": skill.status,
            "reason": problem.map(|problem| &problem.reason).or(note),
            "problems": skill.problems,
            "description": (skill.status == ListingStatus::Listed).then_some(&skill.entry.description),
            "size": skill.size,
        })
    };
    let sources = installation.costs().into_iter().map(|cost| {
        json!({ "source": cost.source.scope.name(), "origin": cost.source.origin, "skills": cost.skills, "size": cost.size })
    });
    let suggestions = name.filter(|_| skills.is_empty()).map(|name| installation.near_names(name));
    crate::output::json::versioned(&json!({
        "host": installation.host,
        "skills": skills.iter().map(skill).collect::<Value>(),
        "listing": installation.usage,
        "sources": sources.collect::<Value>(),
        "suggestions": suggestions.unwrap_or_default(),
        "notes": installation.notes,
        "errors": installation.errors,
    }))
}
