//! Scripts that import code from above the skill's folder.

use std::sync::LazyLock;

use regex::Regex;

use super::outside_links::{is_installed_with, ships_alone};
use crate::hosts::Severity;
use crate::hosts::condition::Bundle;
use crate::package::skill::{self, File};
use crate::paths;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::words::quote;
use crate::text::{constant_regex, lines};

pub const IMPORT_OUTSIDE_SKILL: Rule = rule!("import-outside-skill", Check::Skill(import_outside_skill));

static JAVASCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(r#"^(?:(?:import|export|\})[^'"]*|(?:const|let|var) [^'"]*require\()['"](\.\./[^'"]+)['"]"#)
});
/// `source "$SCRIPT_DIR/../x"` and `. "$(dirname "$0")/../x"`.
static SHELL: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(r#"^(?:source|\.) "?(?:\$\{?(?:SCRIPT_)?DIR\}?|\$\(dirname [^)]*\))"?/(\.\./[^" ]+)"#)
});
/// A step in a Python path: up by a number of folders, up by one, or along a string.
static PYTHON_STEP: LazyLock<Regex> =
    LazyLock::new(|| constant_regex(r#"\.parents\[([0-9])\]|\.parent(?-u:\b)|dirname\(|["']([^"']*)["']"#));

fn import_outside_skill(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let is_test = |path: &str| skill::is_sample(path) || paths::is_test(path);
    let scripts = skill.own_files().map(|(_, file)| file).filter(|file| file.is_script() && !is_test(&file.path));
    let findings = scripts.filter_map(|file| {
        let sign = if paths::extension(&file.path) == "py" { "sys.path" } else { "../" };
        memchr::memmem::find(file.text().as_bytes(), sign.as_bytes())?;
        // An indented import is in a function, a condition or a `try`, so the script may work without it.
        lines::with_offsets(file.text()).find_map(|(start, line)| {
            let path = imported_path(file, line, &file.text()[..start]).filter(|path| paths::escapes(path))?;
            let disk = skill.locate(&path);
            let is_installed = is_installed_with(skill, &disk);
            if disk.starts_with(skill.root.path()) || skill.is_shared(&disk) || (is_installed && !ships_alone(context))
            {
                return None;
            }
            let cause = format!("the script imports from {}, which is outside the skill", quote(&path));
            let finding = Finding::on_hosts(Bundle::LinkOutsideSkill, cause)
                .subject([&path])
                .in_file(&file.path)
                .at(start..start + line.len(), "fails if the skill is installed alone")
                .help("copy the code into the skill, and import it from there");
            Some(if is_installed { finding } else { finding.at_least(Severity::Warning) })
        })
    });
    findings.collect()
}

/// The path, from the skill's folder, that `line` imports or adds to Python's search path.
fn imported_path(file: &File, line: &str, above: &str) -> Option<String> {
    let relative = |found: regex::Captures| paths::join(paths::parent(&file.path), &found[1]);
    match paths::extension(&file.path) {
        "py" => python_path(&file.path, line, above),
        _ if !line.contains("../") => None,
        "js" | "mjs" | "cjs" | "ts" | "mts" => JAVASCRIPT.captures(line).map(relative),
        _ => SHELL.captures(line).map(relative),
    }
}

fn python_path(script: &str, line: &str, above: &str) -> Option<String> {
    const MAX_BYTES: usize = 4_000;
    let argument = line.strip_prefix("sys.path.insert(").or_else(|| line.strip_prefix("sys.path.append("))?;
    // The path often starts with a variable that is set a few lines above.
    let mut expression = argument.to_owned();
    let nearby = &above[above.ceil_char_boundary(above.len().saturating_sub(MAX_BYTES))..];
    for (name, value) in nearby.lines().rev().filter_map(|line| line.split_once(" = ")) {
        let uses_it = || expression.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
        if !expression.contains("__file__") && uses_it() {
            expression = format!("{value} {expression}");
        }
    }
    if !expression.contains("__file__") {
        return None;
    }
    let step = |path: String, step: regex::Captures| match (step.get(1), step.get(2)) {
        (Some(levels), _) => paths::join(&path, &"../".repeat(levels.as_str().parse().unwrap_or(0) + 1)),
        (_, Some(part)) => paths::join(&path, part.as_str()),
        _ => paths::join(&path, ".."),
    };
    Some(PYTHON_STEP.captures_iter(&expression).fold(script.to_owned(), step))
}
