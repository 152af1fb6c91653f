//! How much text one skill may make skillcheck hold and parse.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use super::markdown::link_syntax_offsets;
use crate::limits::{self, over_limit};
use crate::text::source::Source;
use crate::text::words;

/// What the files of one skill have used so far.
#[derive(Debug, Default)]
pub struct ReadLimit {
    bytes: AtomicU64,
    markup: AtomicU64,
    links: AtomicU64,
}

impl ReadLimit {
    /// Fails once no more text may be read.
    pub fn check(&self) -> io::Result<()> {
        if self.bytes.load(Ordering::Relaxed) > limits::SKILL_BYTES {
            return Err(over_limit(format!("the skill contains over {} MiB of text", limits::SKILL_BYTES >> 20)));
        }
        Ok(())
    }

    /// Counts the file, and fails if that exceeds a limit. Parse time grows with the number of markup characters.
    pub fn spend(&self, source: &Source, is_markdown: bool) -> io::Result<()> {
        let bytes = self.bytes.fetch_add(source.size(), Ordering::Relaxed) + source.size();
        if is_markdown && bytes > limits::UNCOUNTED_BYTES {
            let markup = source.text.bytes().filter(|byte| is_markup(*byte)).count();
            add(&self.markup, markup, limits::MARKUP_CHARACTERS, "line endings and markup characters")?;
            add(&self.links, link_syntax_offsets(&source.text).count(), limits::LINKS_PER_SKILL, "links")?;
        }
        Ok(())
    }
}

fn add(total: &AtomicU64, count: usize, limit: u64, what: &str) -> io::Result<()> {
    if total.fetch_add(count as u64, Ordering::Relaxed) + count as u64 > limit {
        return Err(over_limit(format!("the skill's Markdown has over {} {what}", words::number(limit as usize))));
    }
    Ok(())
}

fn is_markup(byte: u8) -> bool {
    matches!(
        byte,
        b'\n' | b'\r' | b'*' | b'_' | b'`' | b'[' | b']' | b'<' | b'>' | b'|' | b'&' | b'\\' | b'#' | b'-' | b'+'
    )
}
