//! The report of `audit` for people.

use super::{GROUPS, Group, Row};
use crate::commands::audit::{Audit, Part, PartKind, Skipped};
use crate::inspect::capabilities::CapabilityKind;
use crate::output::style::{BOLD, DIM, YELLOW, pad, paint};
use crate::output::width::{self, Width};
use crate::output::{concise, within_limit};
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number};
use crate::{paths, rules};

const LABEL_CELLS: usize = 16;
const MAX_LOCATION_CELLS: usize = 42;
/// The rows of one group, and the characters of one value.
const SERIOUS_LIMITS: (usize, usize) = (8, 200);
const EVERYDAY_LIMITS: (usize, usize) = (3, 80);
/// For skills that have only everyday capabilities.
const MAX_DETAILED_PARTS: usize = 3;

pub fn text(audit: &Audit, shows_all: bool, width: Width) -> SafeText {
    let mut report = Report { shows_all, width, is_shortened: false };
    let has = |part: &Part, group: &Group| group.is_serious && !group.rows(part, false).is_empty();
    let is_serious = |part: &&Part| part.is_unread || GROUPS.iter().any(|group| has(part, group));
    let (mut serious, everyday): (Vec<&Part>, Vec<&Part>) = audit.parts.iter().partition(is_serious);
    serious.sort_by_cached_key(|part| GROUPS.iter().take_while(|group| !has(part, group)).count());
    let is_detailed = shows_all || audit.parts.len() <= MAX_DETAILED_PARTS;
    let mut blocks = vec![report.findings(audit)];
    blocks.extend(serious.iter().map(|part| report.part(part, is_detailed)));
    if is_detailed {
        blocks.extend(everyday.iter().map(|part| report.part(part, true)));
    } else {
        blocks.push(report.overview(&everyday));
    }
    blocks.push(report.ending(&audit.not_examined));
    blocks.retain(|block| !block.is_empty());
    SafeText::join(blocks, "\n")
}

struct Report {
    shows_all: bool,
    width: Width,
    is_shortened: bool,
}

impl Report {
    /// The first items and the rest. One item too many is shown, because counting it would take a line too.
    fn split<'a, T>(&mut self, items: &'a [T], max: usize) -> (&'a [T], &'a [T]) {
        let fits = self.shows_all || items.len() <= max + 1;
        self.is_shortened |= !fits;
        items.split_at(if fits { items.len() } else { max })
    }

    /// The findings that no capability repeats.
    fn findings(&mut self, audit: &Audit) -> SafeText {
        let mut secrets = within_limit(&audit.diagnostics);
        secrets.retain(|diagnostic| diagnostic.rule.name == rules::EXPOSED_SECRET.name);
        let (shown, rest) = self.split(&secrets, SERIOUS_LIMITS.0);
        let more = if rest.is_empty() { SafeText::default() } else { safe!("and {} more\n", number(rest.len())) };
        concise::render(shown) + more
    }

    /// Unless `is_detailed`, the everyday groups are only counted.
    fn part(&mut self, part: &Part, is_detailed: bool) -> SafeText {
        let groups = GROUPS.iter().filter(|group| is_detailed || group.is_serious);
        let groups: Vec<_> = groups.map(|group| (group, group.rows(part, self.shows_all))).collect();
        let mut lines = Vec::new();
        for (group, rows) in &groups {
            lines.extend(self.group(group, rows));
        }
        let locations = lines.iter().filter(|(_, location, value)| !location.is_empty() && !value.is_empty());
        let location_cells =
            locations.map(|(_, location, _)| width::cells(location)).max().unwrap_or(0).min(MAX_LOCATION_CELLS);
        let mut text = safe!("{}\n", title(part));
        for (label, location, value) in lines {
            let are_both = !location.is_empty() && !value.is_empty();
            let beside = safe!("  {}{}  {}", label, pad(location.clone(), location_cells), value);
            if are_both && !self.width.fits(&beside) {
                let value = self.width.wrap_behind(&pad("", LABEL_CELLS + 4), &value);
                text += safe!("  {}{}\n{}\n", label, paint(DIM, location), value);
                continue;
            }
            let rest = if are_both {
                safe!("{}  {}", paint(DIM, pad(location, location_cells)), value)
            } else {
                location + value
            };
            text += safe!("  {}{}\n", label, rest);
        }
        if part.is_unread {
            text += safe!("  {}\n", paint(YELLOW, "its SKILL.md could not be read"));
        } else if part.capabilities.is_empty() {
            text += safe!("  nothing found\n");
        } else if !is_detailed && let Some(counts) = self.counts(part) {
            text += safe!("  {}{}\n", pad("also", LABEL_CELLS), counts);
        }
        self.width.wrap(&text)
    }

    /// The label, the location and the value of each line.
    fn group(&mut self, group: &Group, rows: &[Row]) -> Vec<(SafeText, SafeText, SafeText)> {
        let (max_rows, max_chars) = match group.is_serious {
            // One file can have thousands of these, and one of them says as much as all.
            true if group.kind == CapabilityKind::HiddenText => SERIOUS_LIMITS,
            true => (rows.len(), usize::MAX),
            false => EVERYDAY_LIMITS,
        };
        let (shown, rest) = self.split(rows, max_rows);
        let mut lines = Vec::new();
        for row in shown {
            let label = pad(if lines.is_empty() { group.label } else { "" }, LABEL_CELLS);
            let label = if group.is_serious { paint(YELLOW, label) } else { label };
            lines.push((label, SafeText::line(&row.location), self.value(&row.value, max_chars)));
        }
        if !rest.is_empty() {
            let mut more = safe!("and {} more", number(rest.len()));
            if group.has_short_values() {
                more += safe!(": {}", words::list(rest.iter().map(|row| &row.value)));
            }
            lines.push((pad("", LABEL_CELLS), SafeText::default(), more));
        }
        lines
    }

    fn value(&mut self, value: &str, max_cells: usize) -> SafeText {
        let whole = SafeText::line(value);
        let shown = if self.shows_all { whole.clone() } else { width::shorten(&whole, max_cells) };
        self.is_shortened |= shown != whole;
        shown
    }

    /// For example `scripts 2, network hosts 5`.
    fn counts(&mut self, part: &Part) -> Option<String> {
        let counts =
            GROUPS.iter().filter(|group| !group.is_serious).map(|group| (group.label, group.rows(part, false).len()));
        let counts: Vec<_> =
            counts.filter(|it| it.1 > 0).map(|(label, it)| format!("{label} {}", number(it))).collect();
        self.is_shortened |= !counts.is_empty();
        (!counts.is_empty()).then(|| counts.join(", "))
    }

    /// One line for each skill that has only everyday capabilities, and one for all that have none.
    fn overview(&mut self, parts: &[&Part]) -> SafeText {
        let mut text = SafeText::default();
        let mut quiet = Vec::new();
        for part in parts {
            match self.counts(part) {
                Some(counts) => text += safe!("{}: {}\n", title(part), counts),
                None => quiet.push(&part.name),
            }
        }
        if !quiet.is_empty() {
            text += safe!("Nothing found in {}: {}\n", counted(quiet.len(), "skill"), words::list(quiet));
        }
        self.width.wrap(&text)
    }

    fn ending(&mut self, skipped: &[Skipped]) -> SafeText {
        let mut text = SafeText::default();
        for same in skipped.chunk_by(|a, b| a.why == b.why) {
            let (shown, rest) = self.split(same, EVERYDAY_LIMITS.0);
            let names: Vec<String> = shown.iter().map(|it| paths::display(&it.path)).collect();
            let more = if rest.is_empty() { String::new() } else { format!(" and {} more", number(rest.len())) };
            text += safe!("Not examined ({}): {}{}\n", same[0].why, names.join(", "), more);
        }
        if self.is_shortened {
            text += safe!("Some of this is shortened; `--all` shows everything.\n");
        }
        text += safe!("Not examined: what the instructions ask for, what scripts do, and what is downloaded.\n");
        text += safe!("A quiet report is no proof of safety.\n");
        self.width.wrap(&text)
    }
}

fn title(part: &Part) -> SafeText {
    let path = paths::display(&part.folder);
    let detail = match part.role {
        PartKind::Skill if paths::file_name(&path) == part.name => return paint(BOLD, path),
        PartKind::Skill => format!("skill {}", words::quote(&part.name)),
        PartKind::Plugin => "plugin".to_owned(),
        PartKind::OtherFiles => "files outside the skills".to_owned(),
    };
    safe!("{} ({})", paint(BOLD, path), detail)
}
