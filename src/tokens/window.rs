//! Cuts 64 bytes into runs at once, as masks of bits. A loop over the bytes would mispredict the end of every run.

use super::characters::{CharacterKind, kind};
use super::normalize::{Run, run_at};
use super::scan::{self, Block, WIDTH};

/// A cache key reads this many bytes from the start of a run, even if the run is shorter.
const PADDING: usize = 16;
/// A byte's run depends on the two bytes after it, so the last bits of a mask are not decided.
const DECIDED_BITS: u64 = u64::MAX >> 3;

/// The whole runs at one position in a text, as [`run_at`] would give them. Each mask has a bit for each byte.
pub struct Window<'a> {
    bytes: &'a [u8; WIDTH + PADDING],
    /// The bytes that the runs take up.
    pub len: usize,
    /// Where the runs start, except the spaces that are free.
    pub starts: u64,
    /// The last byte of each run.
    pub ends: u64,
    /// At a run's first byte, whether it opens.
    pub opens: u64,
    /// At a run's last byte, whether it closes.
    pub closes: u64,
    letters: u64,
}

impl<'a> Window<'a> {
    /// A run other than a free space must begin at `start`. There is no window in a long run, or at the end of the text.
    #[inline(always)]
    pub fn at(text: &'a str, start: usize) -> Option<Self> {
        let bytes = text.as_bytes()[start..].first_chunk::<{ WIDTH + PADDING }>()?;
        let block = Block::new(*bytes.first_chunk()?);
        let [letters, symbols, whitespace, _] = kinds(block, &text[start..]);
        let changes = |mask: u64| mask ^ (mask << 1);
        let mut starts = 1 | changes(letters) | changes(symbols) | changes(whitespace);

        let apostrophes = block.is(b'\'').to_bitmask() & starts & (letters >> 1);
        for at in scan::bits(apostrophes & DECIDED_BITS) {
            let is_contraction = run_at(text, start + at).closes;
            starts &= !(u64::from(is_contraction) << (at + 1));
        }
        let spaces = block.is(b' ').to_bitmask();
        let after_space = (spaces << 1) | u64::from(start == 0 || text.as_bytes()[start - 1] == b' ');
        let opens = letters | (symbols & after_space & !apostrophes);
        let closes = letters | (symbols & (spaces >> 1) & !(spaces >> 2));
        let counted = starts & !(spaces & (closes << 1) & (opens >> 1));

        let len = (counted & DECIDED_BITS).ilog2() as usize;
        (len > 0).then_some(Self {
            bytes,
            len,
            starts: counted & ((1 << len) - 1),
            ends: starts >> 1,
            opens,
            closes,
            letters,
        })
    }

    /// Of the runs that start at the bits of `starts`, those of up to seven bytes.
    pub fn short(&self, starts: u64) -> u64 {
        let within_two = self.ends | (self.ends >> 1);
        let within_four = within_two | (within_two >> 2);
        starts & (within_four | (within_four >> 3))
    }

    #[inline(always)]
    pub fn bytes_at<const N: usize>(&self, at: usize) -> [u8; N] {
        *self.bytes[at % WIDTH..].first_chunk().unwrap_or(&[0; N])
    }

    /// The length of the run that starts at `at`, and its two markers as bits.
    #[inline(always)]
    pub fn length_and_markers(&self, at: usize) -> (usize, u8) {
        let last = (self.ends >> at).trailing_zeros() as usize;
        (last + 1, ((self.opens >> at) & 1 | ((self.closes >> at >> last) & 1) << 1) as u8)
    }

    /// The run that starts at `at`, in a window at `start`.
    pub fn run(&self, start: usize, at: usize) -> Run {
        let (len, markers) = self.length_and_markers(at);
        let is_word = (self.letters >> at) & 1 != 0;
        Run { start: start + at, end: start + at + len, is_word, opens: markers & 1 != 0, closes: markers & 2 != 0 }
    }
}

/// The bytes of each [`CharacterKind`] in `block`, with which `text` starts.
#[inline(always)]
fn kinds(block: Block, text: &str) -> [u64; 4] {
    // Normalised text has no control characters but line endings and tabs.
    let letters = block.is_letter().to_bitmask();
    let (whitespace, digits) = (block.is_in(0..=b' ').to_bitmask(), block.is_in(b'0'..=b'9').to_bitmask());
    let outside_ascii = block.is_in(0x80..=0xff).to_bitmask();
    let mut kinds = [0; 4];
    kinds[CharacterKind::Letter as usize] = letters;
    kinds[CharacterKind::Symbol as usize] = !(letters | whitespace | digits | outside_ascii);
    kinds[CharacterKind::Whitespace as usize] = whitespace;
    kinds[CharacterKind::Plain as usize] = digits;
    if outside_ascii != 0 {
        for at in scan::bits(block.is_in(0xc0..=0xff).to_bitmask()) {
            let character = text[at..].chars().next().unwrap_or_default();
            kinds[kind(character) as usize] |= ((1 << character.len_utf8()) - 1) << at;
        }
    }
    kinds
}
