//! Searches a text 64 bytes at a time, for what `memchr` cannot express.

use std::ops::RangeInclusive;

use wide::u8x64;

/// The bytes of a [`Block`].
pub const WIDTH: usize = 64;
/// How far past a byte a test may look.
const AHEAD: usize = 2;

/// For each byte of a [`Block`], whether it passes a test. `to_bitmask` gives the first byte the lowest bit.
pub type Passed = u8x64;

/// Bytes side by side.
#[derive(Clone, Copy)]
pub struct Block(u8x64);

impl Block {
    #[inline(always)]
    pub fn new(bytes: [u8; WIDTH]) -> Self {
        Self(u8x64::from_array(bytes))
    }

    #[inline(always)]
    pub fn is(self, byte: u8) -> Passed {
        self.0.simd_eq(u8x64::splat(byte))
    }

    #[inline(always)]
    pub fn is_in(self, range: RangeInclusive<u8>) -> Passed {
        let past_end =
            (self.0 - u8x64::splat(*range.start())).saturating_sub(u8x64::splat(range.end() - range.start()));
        Self(past_end).is(0)
    }

    #[inline(always)]
    pub fn is_letter(self) -> Passed {
        Self(self.0 | u8x64::splat(0x20)).is_in(b'a'..=b'z')
    }

    /// Whether the byte is the same here and in `other`.
    #[inline(always)]
    pub fn equals(self, other: Self) -> Passed {
        self.0.simd_eq(other.0)
    }
}

/// The place of each set bit, from the lowest.
#[inline(always)]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}

/// The first offset from `start` on that passes `test`, which sees each byte and the two after it. Zeros follow the
/// text.
#[inline(always)]
pub fn find(text: &str, start: usize, test: impl Fn([Block; 3]) -> Passed) -> Option<usize> {
    let mut at = start;
    while let Some(rest) = text.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
        let tail;
        let window = match rest.first_chunk() {
            Some(window) => window,
            None => {
                tail = padded(rest);
                &tail
            }
        };
        let block = |ahead: usize| Block::new(*window[ahead..].first_chunk().unwrap_or(&[0; WIDTH]));
        let passed = test([block(0), block(1), block(2)]);
        if passed.any() {
            return Some(at + passed.to_bitmask().trailing_zeros() as usize).filter(|found| *found < text.len());
        }
        at += WIDTH;
    }
    None
}

#[cold]
fn padded(rest: &[u8]) -> [u8; WIDTH + AHEAD] {
    let mut window = [0; WIDTH + AHEAD];
    window[..rest.len()].copy_from_slice(rest);
    window
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_is_found_at_any_place_in_a_block_or_across_two() {
        let is_triple =
            |[first, second, third]: [Block; 3]| first.is(b'~') & first.equals(second) & first.equals(third);
        for before in 0..200 {
            let text = "é~~ ".to_owned() + &" ".repeat(before) + "~~~";
            assert_eq!(find(&text, 0, is_triple), Some(5 + before));
            assert_eq!(find(&text, 6 + before, is_triple), None);
        }
    }

    #[test]
    fn the_padding_is_never_a_match() {
        assert_eq!(find("abc", 0, |[byte, ..]| !byte.is_letter()), None);
        assert_eq!(find("aZ@[`{", 0, |[byte, ..]| !byte.is_letter()), Some(2));
        assert_eq!(find("/:09", 0, |[byte, ..]| byte.is_in(b'0'..=b'9')), Some(2));
    }
}
