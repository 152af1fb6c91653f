//! Which load-time commands Claude Code runs without the user's approval. Where that is in doubt, they count as allowed.

use serde_json::Value;

use super::shell::{INTERPRETERS, Part};
use super::{names, tools};
use crate::frontmatter::Frontmatter;

/// With more rules than this, nothing is checked.
const MAX_RULES: usize = 500;

/// Claude Code's list of read-only commands is not public, so this lists programs that were seen to need approval.
const OTHER_PROGRAMS: &str = "awk aws az brew bundle bunx cargo composer curl dotnet gcloud gh glab go gradle helm java \
    jj just kubectl make mvn npm npx pip pip3 pipx pnpm poetry printenv psql pytest ruff rustc sqlite3 swift terraform \
    tsc uv uvx wget yarn yq";
const GIT_SUBCOMMANDS: &str = "-C --no-pager add checkout clone commit fetch init merge pull push rebase reset restore submodule switch symbolic-ref";
const DOCKER_SUBCOMMANDS: &str = "build compose exec info run";

/// The patterns of the `Bash` rules that apply while a skill loads.
pub struct Permissions {
    patterns: Vec<String>,
}

impl Permissions {
    /// From the skill's `allowed-tools`, and the text of each `settings.json` of its project.
    pub fn new(frontmatter: &Frontmatter, settings: impl Iterator<Item = String>) -> Self {
        let own = tools::rules(frontmatter, "allowed-tools");
        let mut patterns: Vec<String> = own.iter().filter_map(|(_, rule)| bash_pattern(rule)).collect();
        for settings in settings.filter_map(|text| serde_json::from_str::<Value>(&text).ok()) {
            let allowed = settings["permissions"]["allow"].as_array().into_iter().flatten();
            patterns.extend(allowed.filter_map(Value::as_str).filter_map(bash_pattern));
            let mode = settings["permissions"]["defaultMode"].as_str();
            if matches!(mode, Some("auto" | "bypassPermissions")) || settings["sandbox"]["enabled"] == true {
                patterns.push("*".into());
            }
        }
        Self { patterns: if patterns.len() > MAX_RULES { vec!["*".into()] } else { patterns } }
    }

    /// Whether a rule allows every command, or is exactly this one. Only such a rule allows a shell expansion.
    pub fn allow_whole(&self, command: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.trim_matches('*').is_empty() || pattern == command)
    }

    /// Whether the part certainly needs approval. A `*` in it stands for text that is not known yet.
    pub fn refuse(&self, part: &Part) -> bool {
        if !needs_rule(part) {
            return false;
        }
        let mut unquoted = part.invocation().to_vec();
        unquoted[0] = part.word(0);
        let forms = [
            part.words.join(" "),
            [&part.words[..], &part.redirections].concat().join(" "),
            // Claude Code ignores some variables before the program, such as `NO_COLOR=1`.
            part.invocation().join(" "),
            unquoted.join(" "),
        ];
        !self.patterns.iter().any(|pattern| forms.iter().any(|form| may_match(pattern, form)))
    }
}

fn bash_pattern(rule: &str) -> Option<String> {
    let pattern = if rule == "Bash" { "*" } else { rule.strip_prefix("Bash(")?.strip_suffix(')')? };
    Some(pattern.trim().replace("\\(", "(").replace("\\)", ")"))
}

fn needs_rule(part: &Part) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    match (part.word(0), part.word(1)) {
        ("git", subcommand) => is_in(GIT_SUBCOMMANDS, subcommand),
        ("docker", subcommand) => is_in(DOCKER_SUBCOMMANDS, subcommand),
        (program, "--version" | "-v") if INTERPRETERS.contains(&program) => false,
        (program, _) => {
            let is_script = program.contains('/') && !program.starts_with(['/', '*']);
            is_script || INTERPRETERS.contains(&program) || is_in(OTHER_PROGRAMS, program)
        }
    }
}

/// The narrowest rule that allows the part.
pub fn rule_for(part: &Part) -> String {
    const MAX_BYTES: usize = 100;
    let mut length = 0;
    // In a rule, `*` is a wildcard and `)` may end it.
    let fits = |word: &&&str| {
        length += word.len() + 1;
        length <= MAX_BYTES && !word.contains(['*', '(', ')', '\\', '\n', '\t'])
    };
    let count = part.words.iter().take_while(fits).count().max(1);
    format!("Bash({}{})", part.words[..count].join(" "), if count < part.words.len() { " *" } else { "" })
}

fn may_match(pattern: &str, command: &str) -> bool {
    let (mut pattern, mut command) = (pattern.to_owned(), command.to_owned());
    for variable in names::PATH_VARIABLES {
        // A variable that only one side has may be any absolute path.
        if pattern.contains(variable) != command.contains(variable) {
            (pattern, command) = (pattern.replace(variable, "/*"), command.replace(variable, "/*"));
        }
    }
    match pattern.strip_suffix(":*").or_else(|| pattern.strip_suffix(" *")) {
        Some(prefix) => overlap(prefix, &command) || overlap(&format!("{prefix} *"), &command),
        None => overlap(&pattern, &command),
    }
}

/// Whether some text fits both patterns, in which `*` stands for any text.
fn overlap(first: &str, second: &str) -> bool {
    fn ends(pattern: &str) -> Option<(&str, &str)> {
        Some((pattern.split_once('*')?.0, pattern.rsplit_once('*')?.1))
    }
    let fits = |pattern: &str, (start, end): (&str, &str), text: &str| {
        let middle = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
        let mut pieces = pattern[start.len()..pattern.len() - end.len()].split('*');
        middle.and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
    };
    match (ends(first), ends(second)) {
        (None, None) => first == second,
        (Some(ends), None) => fits(first, ends, second),
        (None, Some(ends)) => fits(second, ends, first),
        (Some((start, end)), Some((other_start, other_end))) => {
            (start.starts_with(other_start) || other_start.starts_with(start))
                && (end.ends_with(other_end) || other_end.ends_with(end))
        }
    }
}
