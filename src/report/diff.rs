//! What `--fix` would change, as a unified diff.

use std::time::Duration;

use similar::TextDiff;

use super::log;
use crate::fix::Rewrite;
use crate::paths;
use crate::text::secrets;
use crate::text::source::{Encoding, Source};
use crate::text::words::{self, printable};

pub fn render(file: &Rewrite) -> String {
    let new = Source::decode(file.new.clone());
    let [old_path, new_path] =
        [&file.path, file.renamed_to.as_ref().unwrap_or(&file.path)].map(|path| printable(&paths::display(path)));
    let mut text = String::new();
    if old_path != new_path {
        text += &format!("rename {old_path} to {new_path}\n");
    }
    if file.old.encoding == Encoding::Utf16 && new.encoding == Encoding::Utf8 {
        text += &format!("save {new_path} as UTF-8\n");
    }
    let [before, after] = [&file.old, &new].map(printable_text);
    let lines = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&before, &after);
    log::inert(&(text + &lines.unified_diff().header(&old_path, &new_path).to_string())).into_owned()
}

/// Made printable before it is compared, or a lone carriage return would end a line. A CRLF stays, as patches need it.
fn printable_text(source: &Source) -> String {
    let mark = if source.has_bom && source.encoding == Encoding::Utf8 { "\u{feff}" } else { "" };
    let mut text = String::new();
    for line in [mark, &secrets::redact(&source.text)].concat().split_inclusive('\n') {
        let content = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
        text.extend([&*words::escape(content, |c| c == '\t'), &line[content.len()..]]);
    }
    text
}
