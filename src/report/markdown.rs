//! Escapes text for services that render it as Markdown.

/// `text` with its square brackets escaped, so that neither SARIF nor Markdown sees a link or an image in it.
pub fn without_links(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut backslashes = 0;
    for character in text.chars() {
        if matches!(character, '[' | ']') {
            // Those before it are doubled, or one of them would undo ours.
            escaped.extend(std::iter::repeat_n('\\', backslashes + 1));
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    escaped
}
