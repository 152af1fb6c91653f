//! Skills against hosts: a list for one skill, a grid with grouped reasons for many.

use std::collections::BTreeMap;

use anstyle::Style;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::style::{BOLD, DIM, GREEN, RED, YELLOW, pad, paint};
use crate::engine::outcomes::OnHost;
use crate::hosts::{Effect, Outcome};
use crate::target::Target;
use crate::text::words::{self, counted, number, printable};

pub struct Row {
    pub path: String,
    pub hosts: Vec<OnHost>,
}

const WORST_FIRST: [Outcome; 4] = [Outcome::Rejected, Outcome::Altered, Outcome::Unknown, Outcome::Loads];

fn look(outcome: Outcome) -> (&'static str, Style) {
    match outcome {
        Outcome::Loads => ("✓", GREEN),
        Outcome::Unknown => ("?", DIM),
        Outcome::Altered => ("~", YELLOW),
        Outcome::Rejected => ("✗", RED),
    }
}

pub fn text(rows: &[Row]) -> String {
    match rows {
        [] => String::new(),
        [row] => one_skill(row),
        _ => [grid(rows), reasons(rows), totals(rows)].join("\n"),
    }
}

fn one_skill(row: &Row) -> String {
    let mut text = paint(BOLD, printable(&row.path)) + "\n";
    for OnHost { host, outcome, reasons } in &row.hosts {
        let deciding = reasons.iter().filter(|reason| reason.effect.outcome == *outcome);
        let causes: Vec<String> = deciding
            .map(|reason| {
                // "rejected" says it all, but "altered" does not say how.
                let says_more = *outcome != Outcome::Rejected && reason.effect != Effect::UNKNOWN;
                let effect =
                    if says_more { format!("; {} {}", host.title(), reason.effect.what) } else { String::new() };
                format!("{}{effect} {}", printable(&reason.cause), paint(DIM, format_args!("[{}]", reason.rule)))
            })
            .collect();
        let outcome = paint(
            look(*outcome).1,
            if causes.is_empty() { outcome.name().to_owned() } else { pad(outcome.name(), 10) },
        );
        text += &format!("  {}{outcome}{}\n", pad(host.id(), 13), causes.join(&format!("\n{:25}", "")));
    }
    text
}

fn grid(rows: &[Row]) -> String {
    let is_fine = |row: &&Row| row.hosts.iter().all(|on_host| on_host.outcome == Outcome::Loads);
    // In a long list, the skills that load everywhere would bury the others.
    let (hidden, shown): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| rows.len() > 20 && is_fine(row));
    let mut text = String::new();
    for (index, row) in shown.iter().enumerate() {
        if index % 40 == 0 {
            text +=
                &(paint(BOLD, row.hosts.iter().map(|on_host| on_host.host.id()).collect::<Vec<_>>().join(" ")) + "\n");
        }
        for OnHost { host, outcome, .. } in &row.hosts {
            text += &(paint(look(*outcome).1, look(*outcome).0) + &" ".repeat(host.id().width()));
        }
        text += &(printable(&row.path) + "\n");
    }
    if !hidden.is_empty() {
        text += &format!("Not listed: {} that every host loads as written.\n", counted(hidden.len(), "skill"));
    }
    text + &paint(DIM, WORST_FIRST.map(|outcome| format!("{} {}", look(outcome).0, outcome.name())).join("  ")) + "\n"
}

/// One entry for each rule and outcome, however many skills share it.
fn reasons(rows: &[Row]) -> String {
    #[derive(Default)]
    struct Group<'a> {
        hosts: Vec<Target>,
        skills: Vec<(&'a str, &'a str)>,
    }
    let mut groups: BTreeMap<_, Group> = BTreeMap::new();
    for (row, on_host) in rows.iter().flat_map(|row| row.hosts.iter().map(move |on_host| (row, on_host))) {
        for reason in on_host.reasons.iter().filter(|reason| reason.effect.outcome == on_host.outcome) {
            let group = groups.entry((std::cmp::Reverse(on_host.outcome), reason.rule)).or_default();
            group.hosts.extend((!group.hosts.contains(&on_host.host)).then_some(on_host.host));
            if group.skills.last().is_none_or(|(path, _)| *path != row.path) {
                group.skills.push((&row.path, &reason.cause));
            }
        }
    }
    let mut text = String::new();
    for ((outcome, rule), mut group) in groups {
        const EXAMPLES: usize = 3;
        group.hosts.sort();
        let heading = paint(look(outcome.0).1, format_args!("{}[{rule}]", outcome.0.name()));
        text += &format!(
            "{heading}: {} in {}\n",
            counted(group.skills.len(), "skill"),
            words::list(group.hosts.iter().map(|host| host.id()))
        );
        text.extend(
            group
                .skills
                .iter()
                .take(EXAMPLES)
                .map(|(path, cause)| format!("  {}: {}\n", printable(path), printable(cause))),
        );
        if group.skills.len() > EXAMPLES {
            text += &format!(
                "  and {} more; `skillcheck hosts PATH` gives one skill's reasons\n",
                number(group.skills.len() - EXAMPLES)
            );
        }
    }
    text
}

fn totals(rows: &[Row]) -> String {
    let outcomes = WORST_FIRST.into_iter().rev();
    let mut text = paint(
        BOLD,
        pad(&counted(rows.len(), "skill"), 14)
            + &outcomes.clone().map(|outcome| format!("{:>9}", outcome.name())).collect::<String>(),
    ) + "\n";
    for (column, on_host) in rows[0].hosts.iter().enumerate() {
        let count = |outcome| rows.iter().filter(|row| row.hosts[column].outcome == outcome).count();
        text += &(pad(on_host.host.id(), 14)
            + &outcomes.clone().map(|outcome| format!("{:>9}", number(count(outcome)))).collect::<String>()
            + "\n");
    }
    text
}

pub fn json(rows: &[Row]) -> String {
    #[derive(Serialize)]
    struct Host {
        outcome: Outcome,
        reasons: Vec<String>,
        /// The rule behind each reason.
        rules: Vec<&'static str>,
    }
    #[derive(Serialize)]
    struct Skill<'a> {
        path: &'a str,
        hosts: BTreeMap<&'static str, Host>,
    }
    let host = |OnHost { host, outcome, reasons }: &OnHost| {
        let rules = reasons.iter().map(|reason| reason.rule).collect();
        let reasons = reasons.iter().map(|reason| reason.explain(*host)).collect();
        (host.id(), Host { outcome: *outcome, reasons, rules })
    };
    let skills: Vec<Skill> =
        rows.iter().map(|row| Skill { path: &row.path, hosts: row.hosts.iter().map(host).collect() }).collect();
    super::json::versioned(&BTreeMap::from([("skills", skills)]))
}
