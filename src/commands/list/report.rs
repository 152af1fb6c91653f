//! The catalogue as text, and as Markdown for a README.

use super::{Catalogue, Tokens};
use crate::output::escape;
use crate::output::style::{BOLD, DIM, RED, pad, paint};
use crate::output::table::SkillTable;
use crate::output::width::Width;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number, one_line};

/// The width of what [`figures`] gives.
const FIGURE_CELLS: usize = 38;

fn figures(cells: [String; 4]) -> SafeText {
    let [metadata, body, errors, warnings] = cells;
    SafeText::line(&format!("{metadata:>8} {body:>10} {errors:>8} {warnings:>9}"))
}

fn numbers(tokens: Tokens, errors: usize, warnings: usize) -> SafeText {
    figures([tokens.metadata, tokens.body, errors, warnings].map(number))
}

pub fn text(catalogue: &Catalogue, width: Width) -> SafeText {
    let table = SkillTable::new(catalogue.skills.iter().map(|it| (&*it.name, &*it.path)), "total", FIGURE_CELLS, width);
    let mut text = safe!(
        "{}\n",
        paint(DIM, table.headings("skill", &figures(["metadata", "body", "errors", "warnings"].map(str::to_owned))))
    );
    for group in &catalogue.groups {
        text += safe!("\n{} ({})\n", paint(BOLD, catalogue.title(group)), counted(group.skills, "skill"));
        for skill in catalogue.members(group) {
            let rejected = Some(skill.rejected_by()).filter(|hosts| !hosts.is_empty());
            let note = rejected.map(|hosts| paint(RED, format!("not on {}", hosts.join(", ")))).unwrap_or_default();
            text += table.row(&skill.name, &numbers(skill.tokens, skill.errors, skill.warnings), &skill.path, note);
        }
        text += safe!(
            "{}\n",
            paint(BOLD, table.line("total", &pad(numbers(group.tokens, group.errors, group.warnings), 0)))
        );
    }
    text + safe!("\n") + width.wrap(&together(catalogue).iter().map(|line| safe!("{}\n", line)).collect())
}

/// Sentences about installing all the skills at once.
pub(super) fn together(catalogue: &Catalogue) -> Vec<String> {
    let all = &catalogue.together;
    let shares = all.budgets.iter().map(|it| format!("{}% of {}'s", number(it.percent), it.host.title()));
    let (skills, tokens) = (counted(catalogue.skills.len(), "skill"), counted(all.metadata, "token"));
    let mut lines = vec![format!(
        "Installed together, {skills} will add {tokens} to every request: {} listing budget.",
        words::list(shares)
    )];
    if !all.clashes.is_empty() {
        let names = all.clashes.iter().map(|(name, plugins)| format!("{name} ({})", words::list(plugins)));
        lines.push(format!("{} in more than one plugin: {}.", counted(all.clashes.len(), "name"), words::list(names)));
    }
    lines
}

pub fn markdown(catalogue: &Catalogue) -> SafeText {
    let cell = |text: &str| SafeText::line(&one_line(text)).map(as_text);
    let mut parts = Vec::new();
    for group in &catalogue.groups {
        let title = (catalogue.groups.len() > 1).then(|| safe!("### {}\n\n", cell(&catalogue.title(group))));
        let mut table = title.unwrap_or_default()
            + safe!("| Skill | Description | Metadata tokens | Body tokens | Not loaded by |\n|---|---|--:|--:|---|\n");
        for skill in catalogue.members(group) {
            let (link, description) = (
                SafeText::line(&skill.path).map(escape::encode_path),
                cell(skill.description.as_deref().unwrap_or_default()),
            );
            let [metadata, body] = [skill.tokens.metadata, skill.tokens.body].map(number);
            table += safe!(
                "| [{}]({}) | {} | {} | {} | {} |\n",
                cell(&skill.name),
                link,
                description,
                metadata,
                body,
                skill.rejected_by().join(", ")
            );
        }
        parts.push(
            table
                + safe!(
                    "| Total | {} | {} | {} | |\n",
                    counted(group.skills, "skill"),
                    number(group.tokens.metadata),
                    number(group.tokens.body)
                ),
        );
    }
    parts.extend(together(catalogue).iter().map(|line| safe!("{}\n", cell(line))));
    SafeText::join(parts, "\n")
}

/// So that a skill's text cannot become a cell, a link, an image or HTML.
fn as_text(text: &str) -> String {
    let escaped = text.chars().flat_map(|c| ["\\`*_[]<>|&~$#@!".contains(c).then_some('\\'), Some(c)]);
    escaped.flatten().collect::<String>().replace("://", "\\://").replace("www.", "www\\.")
}
