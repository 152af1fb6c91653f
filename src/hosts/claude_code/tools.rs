//! The tool rules of `allowed-tools` and `disallowed-tools`, and the handlers of `hooks`.

use crate::frontmatter::Frontmatter;
use crate::frontmatter::yaml::Node;

/// The rules in the string or list under `key`, each with the node that holds it.
pub fn rules<'a>(frontmatter: &'a Frontmatter, key: &str) -> Vec<(&'a Node, &'a str)> {
    let Some(node) = frontmatter.get(key) else { return Vec::new() };
    let scalars = std::iter::once(node).chain(node.items()).filter_map(|node| Some((node, node.text()?)));
    scalars.flat_map(|(node, text)| split(text).into_iter().map(move |rule| (node, rule))).collect()
}

/// Splits at whitespace and commas outside parentheses.
pub fn split(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let is_separator = |character: char| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (character == ',' || character.is_whitespace())
    };
    text.split(is_separator).filter(|rule| !rule.is_empty()).collect()
}

/// Every handler under `hooks`, with its event.
pub fn hook_handlers(hooks: &Node) -> impl Iterator<Item = (&str, &Node)> {
    hooks.entries().iter().flat_map(|event| {
        let handlers = event.value.items().iter().filter_map(|group| group.get("hooks")).flat_map(Node::items);
        handlers.map(|handler| (event.name(), handler))
    })
}

/// `program`, followed by the `args` of the map that holds it.
pub fn with_arguments(program: &Node, holder: &Node) -> String {
    let arguments = holder.get("args").into_iter().flat_map(Node::items);
    program.one_or_many().iter().chain(arguments).filter_map(Node::text).collect::<Vec<_>>().join(" ")
}
