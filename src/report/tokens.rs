//! Context cost: a table for many skills, and sections and files for one.

use serde::Serialize;

use super::listing;
use super::style::{BOLD, DIM, RED, YELLOW, bar, paint};
use crate::hosts::limits::METADATA_TOKENS;
use crate::inspect::cost::{Cost, Section};
use crate::inspect::listing::Listing;
use crate::paths;
use crate::text::words::{self, counted, number, printable};
use crate::tokens::Tokenizer;

/// Where the counts come from.
#[derive(Clone, Copy)]
pub enum Method<'a> {
    Offline(Tokenizer),
    Exact { model: &'a str },
}

impl Method<'_> {
    pub(super) fn footnote(self) -> String {
        let sentence = match self {
            Self::Offline(claude @ (Tokenizer::Claude47 | Tokenizer::Claude3)) => {
                format!("Tokens are estimated for {}.", claude.name())
            }
            Self::Offline(other) => format!("Tokens are counted in {}.", other.name()),
            Self::Exact { model } => format!("Tokens are exact: counted by the API for {}.", printable(model)),
        };
        paint(DIM, sentence) + "\n"
    }
}

#[derive(Serialize)]
struct Totals {
    /// Only of the skills that are listed.
    metadata: usize,
    body: usize,
    resources: usize,
}

impl Totals {
    fn new(costs: &[Cost]) -> Self {
        let sum = |level: fn(&Cost) -> usize| costs.iter().map(level).sum();
        Self { metadata: sum(Cost::always), body: sum(|cost| cost.body), resources: sum(Cost::on_demand) }
    }
}

pub fn json(costs: &[Cost], method: Method) -> String {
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
    super::json::versioned(&Tokens { tokenizer, model, skills: costs, totals, listings })
}

pub fn text(costs: &[Cost], method: Method) -> String {
    let mut parts = match costs {
        [] => return String::new(),
        [cost] => vec![levels(cost), sections(cost), resources(cost), not_loaded(cost)],
        _ => vec![table(costs), summary(costs)],
    };
    parts.extend([unreadable(costs), listing::text(&Listing::all(costs), |_| true), method.footnote()]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// The path, the name where the path does not tell it, and what is odd about the skill.
fn label(cost: &Cost) -> String {
    let name = (paths::file_name(&cost.path) != cost.name).then(|| format!(" ({})", words::head(&cost.name, 100)));
    let unlisted = (!cost.is_listed).then(|| paint(DIM, "  not listed"));
    let note = cost.note.or((!cost.unreadable.is_empty()).then_some("some files cannot be read"));
    let note = note.map(|note| paint(YELLOW, format_args!("  {note}")));
    printable(&(cost.path.clone() + &name.unwrap_or_default()))
        + &unlisted.unwrap_or_default()
        + &note.unwrap_or_default()
}

fn levels(cost: &Cost) -> String {
    let level = |title: &str, tokens: usize, bar: String, rest: String| {
        format!("  {title:<9}{:>10} {bar:<11} {rest}\n", number(tokens))
    };
    let against = |tokens: usize, budget: usize| match tokens.saturating_sub(budget) {
        0 => format!("budget {}", number(budget)),
        over => paint(YELLOW, format_args!("{} over the budget of {}", number(over), number(budget))),
    };
    let when = if cost.is_listed { "in every conversation" } else { "not paid: the model is not told of the skill" };
    let total = cost.always() + cost.body + cost.on_demand();
    [
        paint(BOLD, label(cost)) + "\n",
        level(
            "metadata",
            cost.metadata,
            bar(cost.always(), METADATA_TOKENS),
            format!("{when}; {}", against(cost.always(), METADATA_TOKENS)),
        ),
        level(
            "body",
            cost.body,
            bar(cost.body, cost.body_budget),
            format!("on use; {}", against(cost.body, cost.body_budget)),
        ),
        level(
            "resources",
            cost.on_demand(),
            String::new(),
            format!("on demand; {}", counted(cost.resources.len(), "file")),
        ),
        level("total", total, String::new(), "tokens if all of it is read".to_owned()),
    ]
    .concat()
}

/// A heading and its rows, or nothing if there are none.
fn block(heading: &str, rows: impl Iterator<Item = String>) -> String {
    let rows: String = rows.collect();
    if rows.is_empty() { rows } else { paint(BOLD, heading) + "\n" + &rows }
}

fn share(tokens: usize, whole: usize, what: &str) -> String {
    format!("  {:>9} {:>3}%  {what}\n", number(tokens), (tokens * 100 + whole / 2) / whole.max(1))
}

fn sections(cost: &Cost) -> String {
    let sections = cost.sections.as_deref().unwrap_or_default();
    let whole = sections.iter().map(|section| section.tokens).sum();
    let row = |Section { title, line, tokens }: &Section| {
        let title = title.as_deref().map_or("(no heading)".to_owned(), printable);
        share(*tokens, whole, &format!("{} {}", words::head(&title, 100), paint(DIM, format_args!("(line {line})"))))
    };
    block("Body by section", sections.iter().map(row))
}

fn resources(cost: &Cost) -> String {
    let whole = cost.on_demand();
    block("Resources by file", cost.resources.iter().map(|it| share(it.tokens, whole, &printable(&it.file.inside))))
}

fn not_loaded(cost: &Cost) -> String {
    let rows = cost.not_loaded.iter();
    let rows = rows.map(|it| format!("  {:>9}  {}  {}\n", words::size(it.bytes), it.kind, printable(&it.file.inside)));
    let inner = (cost.inner_skill_files > 0)
        .then(|| format!("  {} of the skills inside this one\n", counted(cost.inner_skill_files, "file")));
    block("Not loaded (a script costs only its output)", rows.chain(inner))
}

fn unreadable(costs: &[Cost]) -> String {
    let rows = costs
        .iter()
        .flat_map(|cost| &cost.unreadable)
        .map(|it| format!("  {}: {}\n", printable(&it.file.path), paint(RED, printable(&it.cause))));
    block("Not counted, as they cannot be read", rows)
}

fn table(costs: &[Cost]) -> String {
    let row = |[metadata, body, resources]: [String; 3], [metadata_bar, body_bar]: [&str; 2], rest: &str| {
        let line = format!("{metadata:>8} {metadata_bar:<11} {body:>9} {body_bar:<11} {resources:>10}  {rest}");
        line.trim_end().to_owned()
    };
    let mut text = paint(BOLD, row(["metadata", "body", "resources"].map(str::to_owned), [""; 2], "skill")) + "\n";
    for cost in costs {
        let bars = [bar(cost.always(), METADATA_TOKENS), bar(cost.body, cost.body_budget)];
        text +=
            &(row([cost.always(), cost.body, cost.on_demand()].map(number), [&bars[0], &bars[1]], &label(cost)) + "\n");
    }
    let Totals { metadata, body, resources } = Totals::new(costs);
    let total = format!("total for {}", counted(costs.len(), "skill"));
    text + &paint(BOLD, row([metadata, body, resources].map(number), [""; 2], &total)) + "\n"
}

/// The table's key, which stands below it because the top of a long table scrolls away.
fn summary(costs: &[Cost]) -> String {
    let over = |is_over: fn(&&Cost) -> bool| match costs.iter().filter(is_over).count() {
        0 => String::new(),
        count => format!(", {}", paint(YELLOW, counted(count, "skill") + " over")),
    };
    let mut budgets: Vec<usize> = costs.iter().map(|cost| cost.body_budget).collect();
    budgets.sort_unstable();
    budgets.dedup();
    let apart = |kind: &str| costs.iter().flat_map(|cost| &cost.not_loaded).filter(|file| file.kind == kind).count();
    let mut text = format!(
        "  metadata    in every conversation; budget {METADATA_TOKENS}{}\n  body        on use; budget {}{}\n  resources   on demand; {}\n",
        over(|cost| cost.always() > METADATA_TOKENS),
        words::list(budgets.into_iter().map(number)),
        over(|cost| cost.body > cost.body_budget),
        counted(costs.iter().map(|cost| cost.resources.len()).sum(), "file"),
    );
    if costs.iter().any(|cost| !cost.not_loaded.is_empty()) {
        let (scripts, binaries) = (counted(apart("script"), "script"), counted(apart("binary"), "binary file"));
        text += &format!("  not loaded  {scripts} and {binaries}\n");
    }
    text + &paint(DIM, "  `skillcheck tokens PATH` breaks one skill down by section and file.") + "\n"
}
