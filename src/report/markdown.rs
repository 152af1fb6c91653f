//! Escapes text for services that render it as Markdown.

/// `text` with its square brackets escaped, so that neither SARIF nor Markdown sees a link or an image in it.
pub fn without_links(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut backslashes = 0;
    for character in text.chars() {
        if matches!(character, '[' | ']') {
            // Backslashes before a bracket are doubled, or one of them would cancel the one that we add.
            escaped.extend(std::iter::repeat_n('\\', backslashes + 1));
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    escaped
}
