//! The colours of all text for people.

use anstyle::{AnsiColor, Style};

use crate::hosts::Severity;
use crate::text::safe::{SafeText, ToSafeText, safe};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default();

pub fn paint(style: Style, text: impl ToSafeText) -> SafeText {
    text.to_safe_text().styled(style)
}

pub fn without_colours(text: &SafeText) -> SafeText {
    text.map(|text| anstream::adapter::strip_str(text).to_string())
}

pub fn for_severity(severity: Severity) -> Style {
    match severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
    }
}

/// `text` with spaces after it, up to `width` terminal cells.
pub fn pad(text: impl ToSafeText, width: usize) -> SafeText {
    let text = text.to_safe_text();
    let spaces = " ".repeat(width.saturating_sub(unicode_width::UnicodeWidthStr::width(text.as_str())));
    text + SafeText::line(&spaces)
}

/// The width of a [`bar`].
pub const BAR_CELLS: usize = 11;

/// A bar of ten cells that is full at `budget`. An eleventh cell shows `+` if `value` is over the budget.
pub fn bar(value: usize, budget: usize) -> SafeText {
    const CELLS: usize = BAR_CELLS - 1;
    if value > budget {
        return paint(YELLOW, "█".repeat(CELLS) + "+");
    }
    let filled = (value * CELLS).div_ceil(budget.max(1));
    safe!("{}{} ", paint(GREEN, "█".repeat(filled)), paint(DIM, "·".repeat(CELLS - filled)))
}
