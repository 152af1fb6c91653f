//! The files that `init` writes: a first config, and a pre-commit hook.

use anyhow::{Result, bail};

use crate::engine::DEFAULT_BASELINE;
use crate::hosts::{Target, Targets};
use crate::package::discover::Root;
use crate::text::lines;

pub const HOOK_FILE: &str = ".pre-commit-config.yaml";

const HOOK: &str = "\
- repo: local
  hooks:
    - id: skillcheck
      name: skillcheck
      entry: skillcheck lint --pre-commit
      language: system
      types: []
      always_run: true
      require_serial: true";

/// The real hosts that every skill is for. Otherwise one list would check some skills for a host that they are not for.
pub fn common_targets(roots: &[Root]) -> Option<Targets> {
    let first = roots.first()?.all_targets();
    (!first.contains(Target::Spec) && roots.iter().all(|root| root.all_targets() == first)).then_some(first)
}

pub fn config(roots: &[Root], has_baseline: bool) -> String {
    let found = roots.iter().fold(Targets::default(), |all, root| all.union(root.all_targets()));
    let ids: Vec<String> = found.iter().map(|target| format!("\"{}\"", target.id())).collect();
    let targets = match common_targets(roots) {
        Some(_) => "# The hosts that the skills must load on.\n",
        None => {
            "# Each skill is checked for the host that reads its folder. To check all skills for the same hosts:\n# "
        }
    };
    let baseline = format!(
        "# The findings that are accepted for now. Only new ones are reported.\nbaseline = \"{DEFAULT_BASELINE}\"\n\n"
    );
    format!(
        "# `skillcheck explain KEY` explains a key.\n\n{targets}targets = [{}]\n\n{}\
         # Fail on warnings too.\n# strict = true\n\n\
         # Your own house rules.\n# [policy]\n# require-keys = [\"license\", \"metadata.owner\"]\n",
        ids.join(", "),
        if has_baseline { &baseline } else { "" }
    )
}

/// `text` with the hook as its first entry, and all else as it was. `None` if it runs skillcheck already.
pub fn with_hook(text: &str) -> Result<Option<String>> {
    let parse = |text: &str| serde_yaml::from_str::<serde_yaml::Value>(text);
    let old = parse(text)?;
    let repos = old["repos"].as_sequence().map_or(&[][..], Vec::as_slice);
    let mut hooks = repos.iter().flat_map(|repo| repo["hooks"].as_sequence().into_iter().flatten());
    if hooks.any(|hook| hook["id"].as_str().is_some_and(|id| id.starts_with("skillcheck"))) {
        return Ok(None);
    }
    let ending = lines::ending(text);
    let is_key = |(_, line): &(usize, &str)| line.starts_with("repos:");
    let (mut before, after) = match lines::with_offsets(text).find(is_key) {
        Some((at, line)) => {
            (text[..at].to_owned() + &line.replacen(" []", "", 1), &text[lines::next_start(text, at)..])
        }
        None if text.is_empty() || text.ends_with('\n') => (format!("{text}repos:"), ""),
        None => (format!("{text}{ending}repos:"), ""),
    };
    let first_item = after.lines().find(|line| line.trim_start().starts_with('-')).filter(|_| !repos.is_empty());
    let margin = " ".repeat(first_item.map_or(2, lines::indent));
    before.extend(HOOK.lines().map(|line| format!("{ending}{margin}{line}")));
    let new = before + ending + after;
    if !parse(&new).is_ok_and(|new| new["repos"].as_sequence().is_some_and(|all| all.get(1..) == Some(repos))) {
        bail!("its `repos` is not a list with one entry below the other; add this by hand:\n{HOOK}");
    }
    Ok(Some(new))
}
