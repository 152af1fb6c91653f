//! Words and positions for a value that does not have its required shape, in JSON or in frontmatter.

use std::ops::Range;

use serde_json::Value;

use crate::frontmatter::yaml::{MapEntry, Node, Type};
use crate::hosts::claude_code::names;
use crate::package::plugin::shape::{Mismatch, Shape, ShapeProblem};
use crate::text::words;

/// What is wrong with the value, to follow its place; and what to do.
pub fn describe(Mismatch { path, problem, expected }: &Mismatch) -> (String, String) {
    let key = path.last().map_or("", String::as_str);
    let field = if key.is_empty() || key.parse::<usize>().is_ok() { String::new() } else { format!("\"{key}\": ") };
    match (problem, expected) {
        (ShapeProblem::Key, Shape::Object { fields, .. }) => {
            let known: Vec<&str> = fields.iter().map(|field| field.key).collect();
            ("is not a known key".to_owned(), format!("remove it; the keys are `{}`", known.join("`, `")))
        }
        (ShapeProblem::Key, _) => {
            let help = words::nearest(key, names::hook_events()).map_or_else(
                || format!("write a key such as `{}`", expected.example()),
                |near| format!("write `{near}`"),
            );
            (format!("is not {}", expected.noun()), help)
        }
        (_, Shape::Typed(types, _)) if key == "type" => {
            let known: Vec<&str> = types.iter().map(|(name, _)| *name).collect();
            match problem {
                ShapeProblem::Missing if known.contains(&"stdio") => {
                    ("is missing".to_owned(), "add `\"type\": \"http\"`".to_owned())
                }
                _ => ("is missing or unknown".to_owned(), format!("use one of `{}`", known.join("`, `"))),
            }
        }
        (ShapeProblem::Missing, _) => ("is missing".to_owned(), format!("add `{field}{}`", expected.example())),
        (ShapeProblem::Wrong, _) => {
            (format!("is not {}", expected.noun()), format!("write `{field}{}`", expected.example()))
        }
    }
}

/// The deepest key or item of the mismatch's path that is there.
pub fn locate(root: &Node, mismatch: &Mismatch) -> Range<usize> {
    let (mut node, mut span) = (root, root.span.clone());
    for key in &mismatch.path {
        (node, span) =
            match (MapEntry::find(node.entries(), key), key.parse().ok().and_then(|at: usize| node.items().get(at))) {
                (Some(entry), _) => (&entry.value, entry.key.span.clone()),
                (_, Some(item)) => (item, item.span.clone()),
                _ => break,
            };
    }
    span
}

/// With the types that Claude Code's schemas see. A number's value does not matter to them.
pub fn to_json(node: &Node) -> Value {
    node.to_json_with(&|node, text| match node.kind() {
        Type::Boolean => text.eq_ignore_ascii_case("true").into(),
        Type::Number => text.parse::<f64>().unwrap_or(1.0).into(),
        _ => text.into(),
    })
}
