//! The colours of all text for people.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::target::Severity;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn of(severity: Severity) -> Style {
    match severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
    }
}

/// `text` with spaces after it, up to `width` terminal cells.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(unicode_width::UnicodeWidthStr::width(text))))
}

/// Ten cells that are full at `budget`, and an eleventh that shows `+` beyond it.
pub fn bar(value: usize, budget: usize) -> String {
    const CELLS: usize = 10;
    if value > budget {
        return paint(YELLOW, "█".repeat(CELLS) + "+");
    }
    let filled = (value * CELLS).div_ceil(budget.max(1));
    paint(GREEN, "█".repeat(filled)) + &paint(DIM, "·".repeat(CELLS - filled)) + " "
}
