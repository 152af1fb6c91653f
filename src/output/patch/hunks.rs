//! The changed lines of a file, safe to print.

use std::time::Duration;

use similar::TextDiff;

use crate::output::escape::escape_commands;
use crate::text::safe::SafeText;
use crate::text::source::{Encoding, Source};

const CONTEXT_LINES: usize = 3;

pub struct Hunks {
    pub text: SafeText,
    /// Whether they turn the old bytes into the new. They do not if anything in them is masked, escaped or UTF-16.
    pub is_exact: bool,
}

impl Hunks {
    pub fn new(old: &Source, new: &Source) -> Self {
        if old.bytes() == new.bytes() {
            return Self { text: SafeText::default(), is_exact: true };
        }
        let [before, after] = [old, new].map(printable_text);
        let shown = |context| SafeText::lay_out([&before, &after], [context], unified);
        if let [Ok(old), Ok(new)] = [old, new].map(|source| str::from_utf8(source.bytes())) {
            let is_unchanged = [before.as_str(), after.as_str()] == [old, new];
            // Less context may leave out the line that cannot be printed. Git needs at least one line of it.
            for context in (1..=CONTEXT_LINES).rev() {
                let text = shown(context);
                if escape_commands(text.as_str()) == text.as_str()
                    && (is_unchanged || text.as_str() == unified([old, new], [context]))
                {
                    return Self { text, is_exact: true };
                }
            }
        }
        Self { text: shown(CONTEXT_LINES), is_exact: false }
    }
}

fn unified([before, after]: [&str; 2], [context]: [usize; 1]) -> String {
    let lines = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
    lines.unified_diff().context_radius(context).to_string()
}

/// The text is escaped before it is compared, or a lone carriage return would end a line. CRLF and a byte-order mark
/// are kept, because the patch must match the file.
fn printable_text(source: &Source) -> SafeText {
    let bom = if source.has_bom && source.encoding == Encoding::Utf8 { "\u{feff}" } else { "" };
    SafeText::literal(bom) + SafeText::file_contents(&source.text)
}
