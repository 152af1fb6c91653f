//! The last lines of a run for people: the counts, and what to do first.

use super::style::{GREEN, paint};
use crate::base::limits;
use crate::base::target::Severity;
use crate::base::words::{counted, number};
use crate::lint::Report;

pub fn render(report: &Report) -> String {
    let skills = counted(report.skills.len(), "skill");
    if report.diagnostics.is_empty() {
        return paint(GREEN, format_args!("Checked {skills}: no findings.")) + "\n";
    }
    let (errors, warnings) =
        (counted(report.count(Severity::Error), "error"), counted(report.count(Severity::Warning), "warning"));
    let mut text = format!("Checked {skills}: {errors}, {warnings}.\n");
    let omitted = report.diagnostics.len() - super::shown(&report.diagnostics).len();
    if omitted > 0 {
        text += &format!(
            "{} not shown: the limit is {} for a rule in one file.\n",
            number(omitted),
            limits::FINDINGS_PER_RULE_AND_FILE
        );
    }
    let fixes = |is_safe: bool| {
        report
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.fix.as_ref().is_some_and(|fix| fix.is_safe == is_safe))
            .count()
    };
    text + &match (fixes(true), fixes(false)) {
        (0, 0) => String::new(),
        (safe, 0) => format!("`--fix` mends {}.\n", number(safe)),
        (0, risky) => {
            format!("`--fix --unsafe-fixes` mends {}; `--diff` in place of `--fix` shows how.\n", number(risky))
        }
        (safe, risky) => format!("`--fix` mends {}, and with `--unsafe-fixes` {} more.\n", number(safe), number(risky)),
    }
}
