//! What `split` did, or would do.

use serde_json::{Value, json};

use super::{Moved, Size, SplitFile, SplitPlan};
use crate::fs::FileSource;
use crate::output::patch;
use crate::output::safe_json::SafeJson;
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{counted, quote};

/// Without a line ending after the last line.
pub fn text(plans: &[SplitPlan], is_written: bool) -> SafeText {
    let mut lines = Vec::new();
    for plan in plans {
        let file = paths::display(&plan.file);
        if let Some(why) = &plan.refusal {
            lines.push(safe!("Cannot split {}: {}", file, why));
        } else if !plan.moved.is_empty() {
            let verb = if is_written { "Split" } else { "Would split" };
            lines.push(safe!("{} {} from {} to {}:", verb, file, size(plan.before), size(plan.after)));
            lines.extend(
                plan.moved.iter().map(|it| safe!("  {} → {} ({})", quote(&it.heading), it.path, size(it.size))),
            );
        }
        if plan.refusal.is_none() && !plan.after.fits(plan.limit) {
            let over = plan.after.describe_over(plan.limit);
            lines.push(safe!("{} still has {}. Without `--section`, split chooses what to move.", file, over));
        }
    }
    if lines.is_empty() {
        lines.push(safe!("Nothing to split in {}.", counted(plans.len(), "skill")));
    }
    SafeText::join(lines, "\n")
}

fn size(size: Size) -> String {
    format!("{} and {}", counted(size.lines, "line"), counted(size.tokens, "token"))
}

pub fn diff(files: &dyn FileSource, plans: &[SplitPlan]) -> SafeText {
    let changes = plans.iter().flat_map(|plan| &plan.files).map(|file| patch::FileChange {
        path: &file.path,
        old: file.old.as_ref().map(|old| old.bytes()),
        new: &file.new,
        renamed_to: None,
        makes_executable: false,
    });
    patch::render(files, changes)
}

pub fn json(plans: &[SplitPlan], is_written: bool) -> SafeJson {
    let size = |size: Size| {
        let known = |amount: usize| (amount != Size::UNLIMITED).then_some(amount);
        json!({ "lines": known(size.lines), "tokens": known(size.tokens), "bytes": known(size.bytes) })
    };
    let moved = |it: &Moved| json!({ "heading": it.heading, "path": it.path, "size": size(it.size) });
    let file = |it: &SplitFile| json!({ "path": paths::display(&it.path), "created": it.old.is_none() });
    let skill = |plan: &SplitPlan| {
        let status = match plan.refusal {
            Some(_) => "refused",
            None if plan.files.is_empty() => "unchanged",
            None if is_written => "split",
            None => "would-split",
        };
        json!({
            "path": paths::display(&plan.file),
            "status": status,
            "reason": plan.refusal,
            "limit": size(plan.limit),
            "before": size(plan.before),
            "after": size(plan.after),
            "moved": plan.moved.iter().map(moved).collect::<Value>(),
            "files": plan.files.iter().map(file).collect::<Value>(),
        })
    };
    crate::output::json::versioned(&json!({ "skills": plans.iter().map(skill).collect::<Value>() }))
}
