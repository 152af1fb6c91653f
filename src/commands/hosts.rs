//! The report of `hosts`: a list for one skill, or a grid and grouped reasons for several.

use std::collections::BTreeMap;

use anstyle::Style;
use serde::Serialize;

use crate::engine::outcomes::OnHost;
use crate::hosts::{Outcome, Target, Targets};
use crate::output::safe_json::SafeJson;
use crate::output::style::{BOLD, DIM, GREEN, RED, YELLOW, pad, paint};
use crate::output::table::SkillTable;
use crate::output::width::Width;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number};

pub struct HostsRow {
    pub name: String,
    pub path: String,
    pub hosts: Vec<OnHost>,
    pub folder: Option<HostFolder>,
}

/// The host's folder that a skill is in. An outcome says what happens once the skill is where its host looks.
#[derive(Serialize)]
pub struct HostFolder {
    /// Such as `.claude/skills`.
    pub name: &'static str,
    pub not_read_by: Targets,
}

const WORST_FIRST: [Outcome; 4] = [Outcome::Rejected, Outcome::Altered, Outcome::Unknown, Outcome::Loads];

fn symbol_and_style(outcome: Outcome) -> (&'static str, Style) {
    match outcome {
        Outcome::Loads => ("✓", GREEN),
        Outcome::Unknown => ("?", DIM),
        Outcome::Altered => ("~", YELLOW),
        Outcome::Rejected => ("✗", RED),
    }
}

pub fn text(rows: &[HostsRow], width: Width) -> SafeText {
    width.wrap(&match rows {
        [] => SafeText::default(),
        [row] => one_skill(row) + folders(rows),
        _ => SafeText::join([grid(rows, width), reasons(rows), totals(rows)], "\n") + folders(rows),
    })
}

fn one_skill(row: &HostsRow) -> SafeText {
    let mut text = safe!("{}\n", paint(BOLD, &row.path));
    if row.hosts.len() == Target::ALL.len() && row.hosts.iter().all(|on| on.outcome == Outcome::Loads) {
        return text + safe!("  {} on all {} hosts\n", paint(GREEN, "loads"), row.hosts.len());
    }
    for OnHost { host, outcome, reasons } in &row.hosts {
        let mut causes = SafeText::default();
        for reason in reasons.iter().filter(|reason| reason.effect.outcome == *outcome) {
            if !causes.is_empty() {
                causes += safe!("\n{:25}", "");
            }
            causes += SafeText::line(&reason.cause);
            // "rejected" needs no explanation, but "altered" does not say how.
            if *outcome != Outcome::Rejected && reason.effect.severity.is_some() {
                causes += safe!("; {} {}", host.host().actor(reason.effect), reason.effect.what);
            }
            causes += safe!(" {}", paint(DIM, safe!("[{}]", reason.rule)));
        }
        let width = if causes.is_empty() { 0 } else { 10 };
        let outcome = paint(symbol_and_style(*outcome).1, pad(outcome.name(), width));
        text += safe!("  {}{}{}\n", pad(host.id(), 13), outcome, causes);
    }
    text
}

fn folders(rows: &[HostsRow]) -> SafeText {
    let folders = rows.iter().filter_map(|row| row.folder.as_ref()).filter(|folder| !folder.not_read_by.is_empty());
    let by_name: BTreeMap<_, _> = folders.map(|folder| (folder.name, folder.not_read_by)).collect();
    let line = |(name, hosts): (&str, Targets)| {
        let ids: Vec<&str> = hosts.iter().map(Target::id).collect();
        safe!("In a project, {} is not read by: {}.\n", name, ids.join(", "))
    };
    by_name.into_iter().map(line).collect()
}

fn grid(rows: &[HostsRow], width: Width) -> SafeText {
    let loads_everywhere = |row: &&HostsRow| row.hosts.iter().all(|on_host| on_host.outcome == Outcome::Loads);
    // In a long list, the skills that load everywhere are hidden, so that the others stand out.
    let (hidden, shown): (Vec<&HostsRow>, Vec<&HostsRow>) =
        rows.iter().partition(|row| rows.len() > 20 && loads_everywhere(row));
    let ids: Vec<&str> = rows.iter().take(1).flat_map(|row| &row.hosts).map(|on_host| on_host.host.id()).collect();
    let new_table = |middle_cells, width| {
        SkillTable::new(shown.iter().map(|row| (row.name.as_str(), row.path.as_str())), "skill", middle_cells, width)
    };
    let in_one_line = SafeText::line(&ids.join(" "));
    let wide = new_table(in_one_line.as_str().len(), width);
    let is_wide = wide.name_cells() == new_table(0, Width::UNLIMITED).name_cells();
    let stair_cells = ids.iter().enumerate().map(|(column, id)| 2 * column + id.len()).max().unwrap_or_default();
    let table = if is_wide { wide } else { new_table(stair_cells, width) };
    let headings =
        if is_wide { safe!("{}\n", paint(BOLD, table.headings("skill", &in_one_line))) } else { stairs(&ids, &table) };
    let mut text = SafeText::default();
    for (index, row) in shown.iter().enumerate() {
        if index % 40 == 0 {
            text += headings.clone();
        }
        let symbols = row.hosts.iter().map(|OnHost { host, outcome, .. }| {
            let (symbol, style) = symbol_and_style(*outcome);
            paint(style, symbol) + pad("", if is_wide { host.id().len() - 1 } else { 0 })
        });
        text += table.row(&row.name, &SafeText::join(symbols, " "), &row.path, SafeText::default());
    }
    if !hidden.is_empty() {
        text += safe!("Not listed: {} that every host loads as written.\n", counted(hidden.len(), "skill"));
    }
    let legend = WORST_FIRST.map(|outcome| format!("{} {}", symbol_and_style(outcome).0, outcome.name())).join("  ");
    text + safe!("{}\n", paint(DIM, legend))
}

/// Headings for columns of one cell: each host has its own line, with a line down to its column.
fn stairs(ids: &[&str], table: &SkillTable) -> SafeText {
    let step = |(column, id): (usize, &&str)| {
        safe!("{}\n", table.line("", &(paint(DIM, "│ ".repeat(column)) + paint(BOLD, id))))
    };
    ids.iter().enumerate().map(step).collect()
}

/// One entry for each rule and outcome, however many skills share it.
fn reasons(rows: &[HostsRow]) -> SafeText {
    #[derive(Default)]
    struct Group<'a> {
        hosts: Vec<Target>,
        skills: Vec<(&'a str, &'a str)>,
    }
    let mut groups: BTreeMap<_, Group> = BTreeMap::new();
    for (row, on_host) in rows.iter().flat_map(|row| row.hosts.iter().map(move |on_host| (row, on_host))) {
        for reason in on_host.reasons.iter().filter(|reason| reason.effect.outcome == on_host.outcome) {
            let group = groups.entry((std::cmp::Reverse(on_host.outcome), reason.rule)).or_default();
            if !group.hosts.contains(&on_host.host) {
                group.hosts.push(on_host.host);
            }
            if group.skills.last().is_none_or(|(path, _)| *path != row.path) {
                group.skills.push((&row.path, &reason.cause));
            }
        }
    }
    let mut text = SafeText::default();
    for ((outcome, rule), mut group) in groups {
        const MAX_EXAMPLES: usize = 3;
        group.hosts.sort();
        let heading = paint(symbol_and_style(outcome.0).1, safe!("{}[{}]", outcome.0.name(), rule));
        text += safe!(
            "{}: {} in {}\n",
            heading,
            counted(group.skills.len(), "skill"),
            words::list(group.hosts.iter().map(|host| host.id()))
        );
        for (path, cause) in group.skills.iter().take(MAX_EXAMPLES) {
            text += safe!("  {}: {}\n", path, cause);
        }
        if group.skills.len() > MAX_EXAMPLES {
            text += safe!(
                "  and {} more; run `skillcheck hosts PATH` to see the reasons for one skill\n",
                number(group.skills.len() - MAX_EXAMPLES)
            );
        }
    }
    text
}

fn totals(rows: &[HostsRow]) -> SafeText {
    let outcomes = WORST_FIRST.into_iter().rev();
    let headings: SafeText = outcomes.clone().map(|outcome| safe!("{:>9}", outcome.name())).collect();
    let mut text = safe!("{}\n", paint(BOLD, pad(counted(rows.len(), "skill"), 14) + headings));
    for (column, on_host) in rows[0].hosts.iter().enumerate() {
        let count = |outcome| rows.iter().filter(|row| row.hosts[column].outcome == outcome).count();
        let counts: SafeText = outcomes.clone().map(|outcome| safe!("{:>9}", number(count(outcome)))).collect();
        text += safe!("{}{}\n", pad(on_host.host.id(), 14), counts);
    }
    text
}

pub fn json(rows: &[HostsRow]) -> SafeJson {
    #[derive(Serialize)]
    struct JsonHostOutcome {
        outcome: Outcome,
        reasons: Vec<String>,
        /// The rule behind each reason.
        rules: Vec<&'static str>,
    }
    #[derive(Serialize)]
    struct JsonSkillOutcomes<'a> {
        path: &'a str,
        folder: Option<&'a HostFolder>,
        hosts: BTreeMap<&'static str, JsonHostOutcome>,
    }
    let host = |OnHost { host, outcome, reasons }: &OnHost| {
        let rules = reasons.iter().map(|reason| reason.rule).collect();
        let reasons = reasons.iter().map(|reason| reason.explain(*host)).collect();
        (host.id(), JsonHostOutcome { outcome: *outcome, reasons, rules })
    };
    let skills: Vec<JsonSkillOutcomes> = rows
        .iter()
        .map(|row| JsonSkillOutcomes {
            path: &row.path,
            folder: row.folder.as_ref(),
            hosts: row.hosts.iter().map(host).collect(),
        })
        .collect();
    crate::output::json::versioned(&BTreeMap::from([("skills", skills)]))
}
