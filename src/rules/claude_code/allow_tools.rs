//! The edit that adds rules to `allowed-tools`, in the form that the author chose for it.

use crate::frontmatter::yaml::{Style, Type};
use crate::frontmatter::{Frontmatter, write};
use crate::hosts::claude_code::tools;
use crate::package::skill::Skill;
use crate::rules::frontmatter::keys;
use crate::text::edit::Edit;
use crate::text::lines;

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
