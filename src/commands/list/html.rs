//! The catalogue as one page that needs no network. It is readable without its script, which sorts and searches.

use super::{Catalogue, Entry, report};
use crate::hosts::Outcome;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{counted, number};

const HEAD: &str = include_str!("head.html");
const TAIL: &str = include_str!("tail.html");

fn escaped(text: &str) -> SafeText {
    SafeText::line(text)
        .map(|text| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;"))
}

fn bar(value: usize, max: usize) -> SafeText {
    safe!("<i class=\"bar\" style=\"--share:{}%\"></i>", (value * 100 / max.max(1)).min(100))
}

pub fn html(catalogue: &Catalogue) -> SafeText {
    let mut page = SafeText::literal(HEAD);
    page += report::together(catalogue).iter().map(|line| safe!("<p>{}</p>\n", escaped(line))).collect();
    page += safe!("<div class=\"cards\">\n");
    for budget in &catalogue.together.budgets {
        let class = if budget.percent > 100 { "card over" } else { "card" };
        let (host, percent) = (budget.host.title(), number(budget.percent));
        page += safe!(
            "<div class=\"{}\">{} listing budget <b>{}%</b>{}</div>\n",
            class,
            host,
            percent,
            bar(budget.percent, 100)
        );
    }
    page += safe!("</div>\n<details><summary>Totals by {}</summary><ul>\n", escaped(&catalogue.group_by));
    for group in &catalogue.groups {
        let [metadata, body] = [group.tokens.metadata, group.tokens.body].map(number);
        let (title, skills) = (escaped(&catalogue.title(group)), counted(group.skills, "skill"));
        page += safe!("<li><b>{}</b>: {}, {} metadata tokens, {} body tokens</li>\n", title, skills, metadata, body);
    }
    page += safe!(
        "</ul></details>\n<input type=\"search\" placeholder=\"Search\" aria-label=\"Search\"> <output></output>\n<table><thead><tr>"
    );
    for title in ["Skill", &catalogue.group_by, "Metadata", "Body", "Findings", "Hosts"] {
        page += safe!("<th><button>{}</button></th>", escaped(title));
    }
    page += safe!("</tr></thead><tbody>\n");
    let largest = |tokens: fn(&Entry) -> usize| catalogue.skills.iter().map(tokens).max().unwrap_or(0);
    let largest = [largest(|it| it.tokens.metadata), largest(|it| it.tokens.body)];
    for group in &catalogue.groups {
        page += catalogue
            .members(group)
            .map(|skill| row(skill, group.name.as_deref().unwrap_or_default(), largest))
            .collect();
    }
    page + SafeText::literal(TAIL)
}

fn row(skill: &Entry, group: &str, largest: [usize; 2]) -> SafeText {
    let description = crate::text::words::one_line(skill.description.as_deref().unwrap_or_default());
    let mut row = safe!(
        "<tr><td><b>{}</b> <small>{}</small><p>{}</p><td>{}",
        escaped(&skill.name),
        escaped(&skill.path),
        escaped(&description),
        escaped(group)
    );
    for ((label, tokens), max) in
        [("metadata", skill.tokens.metadata), ("body", skill.tokens.body)].into_iter().zip(largest)
    {
        row += safe!("<td data-key=\"{}\" data-label=\"{}\">{}{}", tokens, label, number(tokens), bar(tokens, max));
    }
    // Any error sorts above any number of warnings.
    row += safe!("<td data-key=\"{}\">", skill.errors * 100_000 + skill.warnings);
    for (count, noun, class) in [(skill.errors, "error", "rejected"), (skill.warnings, "warning", "altered")] {
        if count > 0 {
            row += safe!("<span class=\"{}\">{}</span> ", class, counted(count, noun));
        }
    }
    row += safe!("<td data-key=\"{}\">", skill.rejected_by().len());
    for outcome in [Outcome::Rejected, Outcome::Altered, Outcome::Unknown, Outcome::Loads] {
        let hosts: Vec<&str> = skill.hosts.iter().filter(|(_, it)| **it == outcome).map(|(host, _)| *host).collect();
        let (name, all) = (outcome.name(), hosts.join(", "));
        row += match outcome {
            _ if hosts.is_empty() => SafeText::default(),
            Outcome::Loads => safe!("<span class=\"loads\" title=\"{}\">loads on {}</span>", all, hosts.len()),
            _ => safe!("<span class=\"{}\">{}: {}</span> ", name, name, all),
        };
    }
    row + safe!("\n")
}
