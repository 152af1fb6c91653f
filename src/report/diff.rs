//! What `--fix` would change, as a unified diff.

use std::time::Duration;

use similar::TextDiff;

use crate::fix::Rewrite;
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::source::{Encoding, Source};

pub fn render(file: &Rewrite) -> SafeText {
    let new = Source::decode(file.new.clone());
    let [old_path, new_path] =
        [&file.path, file.renamed_to.as_ref().unwrap_or(&file.path)].map(|path| SafeText::line(&paths::display(path)));
    let mut text = SafeText::default();
    if old_path != new_path {
        text += safe!("rename {} to {}\n", old_path, new_path);
    }
    if file.old.encoding == Encoding::Utf16 && new.encoding == Encoding::Utf8 {
        text += safe!("save {} as UTF-8\n", new_path);
    }
    let [before, after] = [&file.old, &new].map(printable_text);
    text + SafeText::lay_out([&old_path, &new_path, &before, &after], [], |[old_path, new_path, before, after], []| {
        let lines = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
        lines.unified_diff().header(old_path, new_path).to_string()
    })
}

/// The text is escaped before it is compared, or a lone carriage return would end a line. CRLF is kept, because `patch`
/// needs it.
fn printable_text(source: &Source) -> SafeText {
    let bom = if source.has_bom && source.encoding == Encoding::Utf8 { "\u{feff}" } else { "" };
    SafeText::file_contents(&[bom, &source.text].concat())
}
