//! Codex parses with serde_yaml, and after a failure once more with some values quoted.

/// Whether Codex gets through `yaml`. Call it only on text whose depth and aliases are known to be bounded.
pub fn parses(yaml: &str) -> bool {
    is_valid(yaml) || is_valid(&yaml.lines().map(repair).collect::<Vec<_>>().join("\n"))
}

fn is_valid(yaml: &str) -> bool {
    yaml.matches(['[', '{']).count() < 1_000 && serde_yaml::from_str::<serde::de::IgnoredAny>(yaml).is_ok()
}

fn repair(line: &str) -> String {
    let Some((key, value)) = line.split_once(": ") else { return line.to_owned() };
    let value = value.split(" #").next().unwrap_or(value).trim();
    let has_colon = value.contains(": ") || value.contains(":\t");
    let starts_badly = value.starts_with(['[', '{', '@', '`']) && !is_valid(value);
    if value.starts_with(['"', '\'', '|', '>']) || !(has_colon || starts_badly) {
        return line.to_owned();
    }
    format!("{key}: '{}'", value.replace('\'', "''"))
}
