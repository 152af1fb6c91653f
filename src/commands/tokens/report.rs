//! Context cost: a table for many skills, and sections and files for one.

use std::collections::BTreeSet;

use serde::Serialize;

use super::sets::{self, Listing};

use crate::inspect::cost::{Cost, SectionCost};
use crate::output::safe_json::SafeJson;
use crate::output::style::{BAR_CELLS, BOLD, DIM, RED, YELLOW, bar, pad, paint};
use crate::output::table::SkillTable;
use crate::output::width::{Width, cells};
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number};
use crate::tokens::Tokenizer;

/// Where the counts come from.
#[derive(Clone, Copy)]
pub enum Method<'a> {
    Offline(Tokenizer),
    Exact { model: &'a str },
}

impl Method<'_> {
    pub fn footnote(self) -> SafeText {
        let sentence = match self {
            Self::Offline(claude @ (Tokenizer::Claude47 | Tokenizer::Claude3)) => {
                safe!("Tokens are estimated for {}.", claude.name())
            }
            Self::Offline(other) => safe!("Tokens are counted in {}.", other.name()),
            Self::Exact { model } => safe!("Tokens are exact: counted by the API for {}.", model),
        };
        safe!("{}\n", paint(DIM, sentence))
    }
}

#[derive(Serialize)]
struct Totals {
    /// Counts only the skills that are listed.
    metadata: usize,
    body: usize,
    resources: usize,
}

impl Totals {
    fn new(costs: &[Cost]) -> Self {
        let sum = |level: fn(&Cost) -> usize| costs.iter().map(level).sum();
        Self { metadata: sum(Cost::listed_tokens), body: sum(|cost| cost.body), resources: sum(Cost::resource_tokens) }
    }
}

pub fn json(costs: &[Cost], method: Method) -> SafeJson {
    #[derive(Serialize)]
    struct Tokens<'a> {
        tokenizer: &'static str,
        model: Option<&'a str>,
        skills: &'a [Cost],
        totals: Totals,
        listings: Vec<Listing<'a>>,
    }
    let (tokenizer, model) = match method {
        Method::Offline(tokenizer) => (tokenizer.name(), None),
        Method::Exact { model } => ("exact", Some(model)),
    };
    let (totals, listings) = (Totals::new(costs), Listing::all(costs));
    crate::output::json::versioned(&Tokens { tokenizer, model, skills: costs, totals, listings })
}

pub fn text(costs: &[Cost], method: Method, width: Width) -> SafeText {
    let mut parts = match costs {
        [] => return SafeText::default(),
        [cost] => vec![levels(cost), sections(cost), resources(cost), not_loaded(cost)],
        _ => vec![table(costs, width), summary(costs)],
    };
    parts.extend([unreadable(costs), sets::text(&Listing::all(costs), |_| true), method.footnote()]);
    parts.retain(|part| !part.is_empty());
    width.wrap(&SafeText::join(parts, "\n"))
}

/// The skill's path, its name if that differs from the folder's, and any note about it.
fn label(cost: &Cost) -> SafeText {
    let mut label = SafeText::line(&cost.path);
    if paths::file_name(&cost.path) != cost.name {
        // `Cost` has masked the name, so it can be cut.
        label += safe!(" ({})", words::head(&cost.name, 100));
    }
    let notes = notes(cost);
    if notes.is_empty() { label } else { safe!("{}  {}", label, notes) }
}

fn notes(cost: &Cost) -> SafeText {
    let mut notes = Vec::new();
    if !cost.is_listed {
        notes.push(paint(DIM, "not listed"));
    }
    if let Some(note) = cost.note {
        notes.push(paint(YELLOW, note));
    } else if !cost.unreadable.is_empty() {
        notes.push(paint(YELLOW, "some files cannot be read"));
    }
    SafeText::join(notes, "  ")
}

fn levels(cost: &Cost) -> SafeText {
    let level = |title: &str, tokens: usize, bar: SafeText, rest: SafeText| {
        safe!("  {:<9}{:>10} {:<11} {}\n", title, number(tokens), bar, rest)
    };
    let compare = |tokens: usize, budget: usize| match tokens.saturating_sub(budget) {
        0 => safe!("budget {}", number(budget)),
        over => paint(YELLOW, safe!("{} over the budget of {}", number(over), number(budget))),
    };
    let when =
        if cost.is_listed { "in every conversation" } else { "not loaded: the model is not told about the skill" };
    let metadata = safe!("{}; {}", when, compare(cost.listed_tokens(), cost.metadata_budget));
    let body = safe!("when the skill is used; {}", compare(cost.body, cost.body_budget));
    let resources = safe!("on demand; {}", counted(cost.resources.len(), "file"));
    let total = cost.listed_tokens() + cost.body + cost.resource_tokens();
    safe!("{}\n", paint(BOLD, label(cost)))
        + level("metadata", cost.metadata, bar(cost.listed_tokens(), cost.metadata_budget), metadata)
        + level("body", cost.body, bar(cost.body, cost.body_budget), body)
        + level("resources", cost.resource_tokens(), SafeText::default(), resources)
        + level("total", total, SafeText::default(), safe!("tokens if all of it is read"))
}

/// A heading and its rows, or nothing if there are none.
fn block(heading: &str, rows: impl Iterator<Item = SafeText>) -> SafeText {
    let rows: SafeText = rows.collect();
    if rows.is_empty() { rows } else { safe!("{}\n", paint(BOLD, heading)) + rows }
}

fn share(tokens: usize, whole: usize, what: SafeText) -> SafeText {
    safe!("  {:>9} {:>3}%  {}\n", number(tokens), (tokens * 100 + whole / 2) / whole.max(1), what)
}

fn sections(cost: &Cost) -> SafeText {
    let sections = cost.sections.as_deref().unwrap_or_default();
    let whole = sections.iter().map(|section| section.tokens).sum();
    let row = |SectionCost { title, line, tokens }: &SectionCost| {
        let title = SafeText::line(title.as_deref().unwrap_or("(no heading)"));
        let title = title.map(|title| words::head(title, 100).to_owned());
        share(*tokens, whole, safe!("{} {}", title, paint(DIM, safe!("(line {})", line))))
    };
    block("Body by section", sections.iter().map(row))
}

fn resources(cost: &Cost) -> SafeText {
    let whole = cost.resource_tokens();
    block(
        "Resources by file",
        cost.resources.iter().map(|it| share(it.tokens, whole, SafeText::line(&it.file.in_skill))),
    )
}

fn not_loaded(cost: &Cost) -> SafeText {
    let mut rows = Vec::new();
    for skipped in &cost.not_loaded {
        rows.push(safe!("  {:>9}  {}  {}\n", words::size(skipped.bytes), skipped.kind, skipped.file.in_skill));
    }
    if cost.inner_skill_files > 0 {
        rows.push(safe!("  {} of the skills inside this one\n", counted(cost.inner_skill_files, "file")));
    }
    block("Not loaded (only the output of a script uses tokens)", rows.into_iter())
}

fn unreadable(costs: &[Cost]) -> SafeText {
    let rows = costs
        .iter()
        .flat_map(|cost| &cost.unreadable)
        .map(|it| safe!("  {}: {}\n", it.file.path, paint(RED, &it.cause)));
    block("Not counted, because they cannot be read", rows)
}

fn table(costs: &[Cost], width: Width) -> SafeText {
    let total = format!("total for {}", counted(costs.len(), "skill"));
    let middle = |[metadata, body, resources]: [String; 3], [metadata_bar, body_bar]: [SafeText; 2]| {
        safe!("{:>8} {} {:>9} {} {:>10}", metadata, metadata_bar, body, body_bar, resources)
    };
    let without_bars = |counts, bar_cells| middle(counts, [pad("", bar_cells), pad("", bar_cells)]);
    let headings = |bar_cells| without_bars(["metadata", "body", "resources"].map(str::to_owned), bar_cells);
    let new_table = |bar_cells, width| {
        let skills = costs.iter().map(|cost| (cost.name.as_str(), cost.path.as_str()));
        SkillTable::new(skills, &total, cells(&headings(bar_cells)), width)
    };
    // Whole names matter more than bars. Without a bar, only its last cell is left.
    let has_bars = new_table(BAR_CELLS, width).name_cells() == new_table(BAR_CELLS, Width::UNLIMITED).name_cells();
    let bar_cells = if has_bars { BAR_CELLS } else { 1 };
    let bar = |value: usize, budget: usize| match has_bars {
        true => bar(value, budget),
        false if value > budget => paint(YELLOW, "+"),
        false => safe!(" "),
    };
    let table = new_table(bar_cells, width);
    let mut text = safe!("{}\n", paint(BOLD, table.headings("skill", &headings(bar_cells))));
    for cost in costs {
        let bars = [bar(cost.listed_tokens(), cost.metadata_budget), bar(cost.body, cost.body_budget)];
        let counts = [cost.listed_tokens(), cost.body, cost.resource_tokens()].map(number);
        text += table.row(&cost.name, &middle(counts, bars), &cost.path, notes(cost));
    }
    let Totals { metadata, body, resources } = Totals::new(costs);
    let totals = without_bars([metadata, body, resources].map(number), bar_cells);
    text + safe!("{}\n", paint(BOLD, table.line(&total, &totals)))
}

/// The legend. It is printed below the table, because the top of a long table scrolls away.
fn summary(costs: &[Cost]) -> SafeText {
    let over = |is_over: fn(&&Cost) -> bool| match costs.iter().filter(is_over).count() {
        0 => SafeText::default(),
        count => safe!(", {}", paint(YELLOW, format!("exceeded by {}", counted(count, "skill")))),
    };
    let budgets =
        |of: fn(&Cost) -> usize| words::list(costs.iter().map(of).collect::<BTreeSet<_>>().into_iter().map(number));
    let count_not_loaded =
        |kind: &str| costs.iter().flat_map(|cost| &cost.not_loaded).filter(|file| file.kind == kind).count();

    let files = counted(costs.iter().map(|cost| cost.resources.len()).sum(), "file");
    let metadata_over = over(|cost| cost.listed_tokens() > cost.metadata_budget);
    let mut text = safe!(
        "  metadata    in every conversation; budget {}{}\n",
        budgets(|cost| cost.metadata_budget),
        metadata_over
    );
    text += safe!(
        "  body        when the skill is used; budget {}{}\n",
        budgets(|cost| cost.body_budget),
        over(|cost| cost.body > cost.body_budget)
    );
    text += safe!("  resources   on demand; {}\n", files);
    if costs.iter().any(|cost| !cost.not_loaded.is_empty()) {
        let (scripts, binaries) =
            (counted(count_not_loaded("script"), "script"), counted(count_not_loaded("binary"), "binary file"));
        text += safe!("  not loaded  {} and {}\n", scripts, binaries);
    }
    text + safe!("{}\n", paint(DIM, "  Run `skillcheck tokens PATH` to see the sections and files of one skill."))
}
