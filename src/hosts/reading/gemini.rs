//! Gemini CLI's line scanner, which it uses when YAML gives it no name and description as text.

/// The name and description that the scanner finds: the last of each, at any indent, quotes and all.
pub fn scan(yaml: &str) -> Option<(String, String)> {
    let (mut name, mut description) = (None, None);
    let mut lines = yaml.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(value) = line.trim_start().strip_prefix("name:") {
            name = Some(value.trim().to_owned());
        } else if let Some(value) = line.trim_start().strip_prefix("description:") {
            let more =
                std::iter::from_fn(|| lines.next_if(|next| next.starts_with([' ', '\t']) && !next.trim().is_empty()));
            description = Some(std::iter::once(value).chain(more).map(str::trim).collect::<Vec<_>>().join(" "));
        }
    }
    name.zip(description)
}
