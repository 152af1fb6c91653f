//! How full each listing is.

use super::style::{BOLD, DIM, YELLOW, bar, pad, paint};
use crate::inspect::listing::{Listing, Usage};
use crate::target::Target;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number};

/// `listings` must be sorted with the fullest first. Every listing that overflows is shown.
pub fn text(listings: &[Listing], is_host_shown: impl Fn(Target) -> bool) -> SafeText {
    const MIN_SHOWN: usize = 3;
    let mut sets: Vec<(&Listing, Vec<&Usage>)> = Vec::new();
    for listing in listings {
        let usages: Vec<&Usage> = listing.budgets.iter().filter(|usage| is_host_shown(usage.fill.host)).collect();
        if !usages.is_empty() {
            sets.push((listing, usages));
        }
    }
    let overflowing = sets.iter().rposition(|(_, usages)| usages.iter().any(|usage| usage.fill.overflows()));
    let shown = sets.len().min(overflowing.map_or(0, |last| last + 1).max(MIN_SHOWN));
    let mut parts: Vec<SafeText> = sets[..shown].iter().map(|(listing, usages)| set(listing, usages)).collect();
    if shown < sets.len() {
        parts.push(safe!("Not shown: {} within the budget.\n", counted(sets.len() - shown, "more listing")));
    }
    SafeText::join(parts, "\n")
}

fn set(listing: &Listing, usages: &[&Usage]) -> SafeText {
    let in_folder = listing.path.as_ref().map(|path| safe!(" in {}", path)).unwrap_or_default();
    let heading = safe!("Listing budget for {}{}", counted(listing.skills, "skill"), in_folder);
    let mut text = safe!("{} {}\n", paint(BOLD, heading), paint(DIM, "(an estimate)"));
    for Usage { fill, .. } in usages {
        let window = format!("({}% of a {}-token window)", fill.window_percent, number(fill.context_window));
        text += safe!(
            "  {}{:>6}% {} {} of {} {} {}\n",
            pad(fill.host.title(), 11),
            number(fill.percent()),
            bar(fill.used, fill.room),
            number(fill.used),
            number(fill.room),
            fill.unit,
            paint(DIM, window)
        );
    }
    let over = words::list(usages.iter().filter(|usage| usage.fill.overflows()).map(|usage| usage.fill.host.title()));
    if !over.is_empty() {
        text += safe!(
            "  {}\n",
            paint(YELLOW, safe!("The listing is over the budget: {} will truncate or drop some descriptions.", over))
        );
    }
    let fullest = usages.iter().max_by_key(|usage| usage.fill.percent());
    if let Some(Usage { fill, largest }) = fullest.filter(|usage| usage.largest.len() > 1) {
        text += safe!("  The longest entries, in {}:\n", fill.unit);
        for entry_size in largest {
            let is_ambiguous = largest.iter().filter(|other| other.name == entry_size.name).count() > 1;
            text += safe!(
                "  {:>7}  {}\n",
                number(entry_size.size),
                if is_ambiguous { entry_size.path } else { entry_size.name }
            );
        }
    }
    text
}
