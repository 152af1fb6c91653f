//! `skillcheck lint --fix` and `--diff`.

use anyhow::Result;

use super::print::{self, Status};
use crate::engine::fix::{self, FixPlan, FixScope};
use crate::engine::{Checker, Peers};
use crate::package::discover::Found;
use crate::text::safe::safe;
use crate::text::words::counted;
use crate::{output, parallel, paths};

/// A plan for each skill, in order, and then for each manifest. It is empty for one that hit a bug, which is added to `failures`.
fn plan(
    checker: &Checker,
    found: &Found,
    peers: &Peers,
    includes_unsafe: bool,
    failures: &mut Vec<String>,
) -> Vec<FixPlan> {
    let (tree, scope) = (checker.tree(), FixScope { includes_unsafe, may_rename: true });
    let skills = parallel::map(&found.roots, |root| fix::plan(tree, root, scope));
    let manifests =
        parallel::map(&found.manifests, |(file, config)| fix::plan_manifest(tree, file, config, includes_unsafe));
    let paths =
        found.roots.iter().map(|root| root.path()).chain(found.manifests.iter().map(|(it, _)| it.file.as_path()));
    let plans = skills.into_iter().chain(manifests).zip(paths).map(|(result, path)| {
        result.unwrap_or_else(|bug| {
            failures.push(format!("{}: {bug}", paths::display(path)));
            FixPlan::default()
        })
    });
    let mut plans: Vec<FixPlan> = plans.collect();
    fix::keep_names_distinct(checker, found, peers, &mut plans[..found.roots.len()], scope);
    plans
}

fn note_left_out(count: usize) {
    if count > 0 {
        print::note(&safe!("Left {} unfixed, because the fix would cause another problem.", counted(count, "finding")));
    }
}

pub fn show_diff(checker: &Checker, found: &Found, peers: &Peers, includes_unsafe: bool) -> Result<Status> {
    let mut failures = Vec::new();
    let plans = plan(checker, found, peers, includes_unsafe, &mut failures);
    let changes = plans.iter().flat_map(|plan| &plan.files).map(Into::into);
    print::plain(&output::patch::render(&**checker.tree(), changes))?;
    let count: usize = plans.iter().map(|plan| plan.count).sum();
    print::note(&safe!("Would fix {}.", counted(count, "finding")));
    note_left_out(plans.iter().map(|plan| plan.left_out).sum());
    Ok(print::failures(&failures).max(Status::findings_if(count > 0)))
}

pub struct Applied {
    /// What could not be done.
    pub failures: Vec<String>,
    pub left_out: usize,
    /// If so, the skills must be searched for again, because a manifest decides which of them load.
    pub changed_manifest: bool,
}

/// Writes the fixes, and updates `found` for each skill file that was renamed.
pub fn apply(checker: &Checker, found: &mut Found, peers: &Peers, includes_unsafe: bool) -> Applied {
    let mut failures = Vec::new();
    let mut fixed_findings = 0;
    let mut fixed_files = 0;
    let plans = plan(checker, found, peers, includes_unsafe, &mut failures);
    let changed_manifest = plans[found.roots.len()..].iter().any(|plan| plan.count > 0);
    let left_out = plans.iter().map(|plan| plan.left_out).sum();
    for (index, plan) in plans.into_iter().enumerate() {
        let failures_before = failures.len();
        for file in plan.files {
            if let Err(error) = file.write() {
                failures.push(format!("cannot fix {}: {error}", paths::display(&file.path)));
                continue;
            }
            fixed_files += 1;
            if let (Some(new_path), Some(root)) = (file.renamed_to, found.roots.get_mut(index)) {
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
    note_left_out(left_out);
    Applied { failures, left_out, changed_manifest }
}
