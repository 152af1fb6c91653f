//! Which load-time commands Claude Code runs without the user's approval. Where that is in doubt, they count as allowed.

use serde_json::Value;

use super::shell::{self, Expansion, Part, Script};
use super::{names, read_only, tools};
use crate::frontmatter::Frontmatter;

/// With more rules or parts than this, nothing is checked.
const MAX_RULES: usize = 500;
const MAX_PARTS: usize = 40;

/// Claude Code accepts these inside a longer text in quotes.
const STANDARD_VARIABLES: &str = "HOME PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID PPID RANDOM SECONDS LINENO \
    TMPDIR SHLVL HISTFILE IFS LANG TERM OSTYPE BASHPID BASH_VERSION REPLY ? $ #";

/// Why a command needs approval.
pub enum Refusal<'a> {
    /// Syntax that Claude Code does not look into.
    Group(&'static str),
    /// Its value is not known before the command runs.
    Expansion(&'a str),
    Writes(&'a str),
    /// The file is outside the project.
    Outside(String),
    FindAction,
    /// A rule can allow it.
    Program(&'a Part),
}

/// The rules that apply while a skill loads.
pub struct Permissions {
    /// The patterns of the `Bash` rules.
    patterns: Vec<String>,
    /// The absolute paths that `Read` rules allow, as patterns.
    readable: Vec<String>,
    may_edit: bool,
    /// Whether the skill is known to be installed outside the project, as a plugin's is.
    is_outside_project: bool,
}

impl Permissions {
    /// From the skill's `allowed-tools`, and the text of each `settings.json` of its project.
    pub fn new(frontmatter: &Frontmatter, settings: impl Iterator<Item = String>, is_outside_project: bool) -> Self {
        let own = tools::rules(frontmatter, "allowed-tools").into_iter();
        let mut rules: Vec<String> = own.map(|(_, rule)| rule.to_owned()).collect();
        for settings in settings.filter_map(|text| serde_json::from_str::<Value>(&text).ok()) {
            let permissions = &settings["permissions"];
            rules.extend(
                permissions["allow"].as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned),
            );
            match permissions["defaultMode"].as_str() {
                Some("auto" | "bypassPermissions") => rules.push("Bash".into()),
                Some("acceptEdits") => rules.push("Edit(**)".into()),
                _ => {}
            }
            rules.extend((settings["sandbox"]["enabled"] == true).then(|| "Bash".into()));
            rules.extend(permissions["additionalDirectories"].get(0).map(|_| "Read(//**)".into()));
        }
        if rules.len() > MAX_RULES {
            rules = vec!["Bash".into()];
        }
        let of = |tool: &'static str| rules.iter().filter_map(move |rule| pattern_of(rule, tool));
        let absolute = |path: String| {
            path.strip_prefix('/').or(path.starts_with('~').then_some(&path)).map(|it| it.replace("/**", "*"))
        };
        Self {
            patterns: of("Bash").collect(),
            readable: of("Read").chain(of("Edit")).filter_map(absolute).collect(),
            may_edit: of("Edit").any(|pattern| pattern != "*"),
            is_outside_project,
        }
    }

    /// `written` is the command as its author wrote it. In `script`, a `*` stands for text that is not known yet.
    pub fn refusal<'a>(&self, written: &str, script: &'a Script) -> Option<Refusal<'a>> {
        if self.patterns.iter().any(|pattern| pattern.trim_matches('*').is_empty()) || script.parts.len() > MAX_PARTS {
            return None;
        }
        let is_exact = self.patterns.iter().any(|pattern| pattern == written);
        let parts = || script.parts.iter();
        let expansion = || script.expansions.iter().find(|it| !is_exact && !is_known(it, script));
        let output =
            || parts().flat_map(|part| &part.outputs).find(|file| !self.may_edit && !file.starts_with("/dev/"));
        let is_action = |part: &Part| {
            read_only::acts_on_files(&read_only::invocation(part)) && !self.patterns.contains(&part.words.join(" "))
        };
        (script.group.map(Refusal::Group))
            .or_else(|| expansion().map(|it| Refusal::Expansion(&it.text)))
            .or_else(|| output().map(|file| Refusal::Writes(file)))
            .or_else(|| parts().flat_map(|part| self.outside_files(part)).next().map(Refusal::Outside))
            .or_else(|| parts().any(is_action).then_some(Refusal::FindAction))
            .or_else(|| parts().find(|part| !is_exact && self.needs_rule(part)).map(Refusal::Program))
    }

    fn outside_files(&self, part: &Part) -> Vec<String> {
        let is_outside = |path: &String| {
            let is_own = [names::SKILL_DIR].iter().chain(&names::PLUGIN_VARIABLES).any(|it| path.starts_with(it));
            let is_above = ["/", "~", "$HOME", "../"].iter().any(|it| path.starts_with(it)) || path == "..";
            (is_own && self.is_outside_project) || (is_above && !path.starts_with("/dev/"))
        };
        files_of(part).into_iter().filter(|path| is_outside(path) && !self.may_read(path)).collect()
    }

    pub fn may_read(&self, path: &str) -> bool {
        let in_plugin = path.replace(names::SKILL_DIR, &format!("{}/*", names::PLUGIN_ROOT));
        // Where a variable leads is not known, so any folder that a rule names may hold it.
        let covers = |pattern: &String| match pattern.starts_with('$') {
            true => {
                overlap(pattern, path)
                    || overlap(pattern, &in_plugin)
                    || (pattern.contains(names::SKILL_DIR) && path.contains("/skills/"))
            }
            false => !path.starts_with('/') || pattern.starts_with('~') || overlap(pattern, path),
        };
        self.readable.iter().any(covers)
    }

    /// Whether the part needs a rule that is not there.
    pub fn needs_rule(&self, part: &Part) -> bool {
        let invocation = read_only::invocation(part);
        // The program may be an argument, which is not known yet.
        if read_only::only_reads(&invocation) || invocation[0].starts_with('*') {
            return false;
        }
        let unwrapped = &part.words[part.words.len() - invocation.len()..];
        let forms = [
            [&part.assignments[..], &part.words].concat().join(" "),
            [&part.words[..], &part.redirections].concat().join(" "),
            // Claude Code ignores some variables before the program, such as `NO_COLOR=1`.
            part.words.join(" "),
            unwrapped.join(" "),
            [&invocation[..1], &unwrapped[1..]].concat().join(" "),
        ];
        let has_other_variable = part.assignments.iter().any(|it| !is_harmless_variable(shell::name_at(it)));
        let forms = &forms[..if has_other_variable { 1 } else { forms.len() }];
        !self.patterns.iter().any(|pattern| forms.iter().any(|form| may_match(pattern, form)))
    }
}

/// The files that Claude Code sees the part use.
pub fn files_of(part: &Part) -> Vec<String> {
    let inputs = part.inputs.iter().map(|file| shell::unquoted(file));
    read_only::files(&read_only::invocation(part)).cloned().chain(inputs).collect()
}

/// A variable that only says how a program prints, or which mode it runs in.
fn is_harmless_variable(name: &str) -> bool {
    let starts =
        ["LANG", "LC_", "TZ", "TERM", "NO_COLOR", "FORCE_COLOR", "CI", "NODE_ENV", "PYTHON", "RUST_", "GO", "COLUMNS"];
    starts.iter().any(|start| name.starts_with(start))
}

fn is_known(Expansion { text, is_in_text }: &Expansion, script: &Script) -> bool {
    let name = text.strip_prefix('$').unwrap_or(text);
    let is_settled =
        STANDARD_VARIABLES.split(' ').any(|known| known == name) || script.outputs.iter().any(|it| it == name);
    // The parts of a nested command are checked like any others.
    let is_command = text.starts_with("$(") || text.starts_with('`');
    names::PATH_VARIABLES.contains(&text.as_str()) || name == "HOME" || (*is_in_text && (is_settled || is_command))
}

fn pattern_of(rule: &str, tool: &str) -> Option<String> {
    let pattern = if rule == tool { "*" } else { rule.strip_prefix(tool)?.strip_prefix('(')?.strip_suffix(')')? };
    Some(pattern.trim().replace("\\(", "(").replace("\\)", ")"))
}

/// The narrowest rule that allows the part.
pub fn rule_for(part: &Part) -> String {
    const MAX_BYTES: usize = 100;
    let words = [&part.assignments[..], &part.words].concat();
    let mut length = 0;
    // In a rule, `*` is a wildcard and `)` may end it.
    let fits = |word: &&String| {
        length += word.len() + 1;
        length <= MAX_BYTES && !word.contains(['*', '(', ')', '\\', '\n', '\t'])
    };
    let count = words.iter().take_while(fits).count().max(1);
    format!("Bash({}{})", words[..count].join(" "), if count < words.len() { " *" } else { "" })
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

/// Whether some command fits both `Bash` rules.
pub fn allow_one_command(first: &str, second: &str) -> bool {
    let patterns = pattern_of(first, "Bash").zip(pattern_of(second, "Bash"));
    patterns.is_some_and(|(first, second)| may_match(&first, &second.replace(":*", " *")))
}
