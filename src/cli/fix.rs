//! `skillcheck lint --fix` and `--diff`.

use anyhow::Result;

use super::print;
use super::status::Status;
use crate::discover::Found;
use crate::engine::Checker;
use crate::fix::{self, Plan};
use crate::text::safe::safe;
use crate::text::words::counted;
use crate::{parallel, paths, report};

/// A plan for each skill, in order. It is empty for a skill that hit a bug, which is added to `failures`.
fn plan(checker: &Checker, found: &Found, includes_unsafe: bool, failures: &mut Vec<String>) -> Vec<Plan> {
    let results = parallel::map(&found.roots, |root| fix::plan(checker.tree(), root, includes_unsafe));
    let plans = results.into_iter().zip(&found.roots).map(|(result, root)| {
        result.unwrap_or_else(|bug| {
            failures.push(format!("{}: {bug}", paths::display(root.path())));
            Plan::default()
        })
    });
    plans.collect()
}

pub fn show_diff(checker: &Checker, found: &Found, includes_unsafe: bool) -> Result<Status> {
    let mut failures = Vec::new();
    let plans = plan(checker, found, includes_unsafe, &mut failures);
    print::plain(&plans.iter().flat_map(|plan| &plan.files).map(report::diff::render).collect())?;
    let count: usize = plans.iter().map(|plan| plan.count).sum();
    print::note(&safe!("Would fix {}.", counted(count, "finding")));
    Ok(print::failures(&failures).max(if count > 0 { Status::Findings } else { Status::Clean }))
}

/// Writes the fixes, and updates `found` for each skill file that was renamed. Returns what could not be done.
pub fn apply(checker: &Checker, found: &mut Found, includes_unsafe: bool) -> Vec<String> {
    let mut failures = Vec::new();
    let mut fixed_findings = 0;
    let mut fixed_files = 0;
    for (plan, root) in plan(checker, found, includes_unsafe, &mut failures).into_iter().zip(&mut found.roots) {
        let failures_before = failures.len();
        for file in plan.files {
            if let Err(error) = file.write() {
                failures.push(format!("cannot fix {}: {error}", paths::display(&file.path)));
                continue;
            }
            fixed_files += 1;
            if let Some(new_path) = file.renamed_to {
                root.file = new_path;
            }
        }
        if failures.len() == failures_before {
            fixed_findings += plan.count;
        }
    }
    if fixed_findings > 0 {
        print::note(&safe!("Fixed {} in {}.", counted(fixed_findings, "finding"), counted(fixed_files, "file")));
    }
    failures
}
