//! Tests 64 bytes at a time with SIMD.

use std::ops::RangeInclusive;

use wide::u8x64;

/// The bytes of a [`Block`].
pub const WIDTH: usize = 64;

/// For each byte of a [`Block`], whether it passes a test. `to_bitmask` gives the first byte the lowest bit.
pub type Matches = u8x64;

/// Consecutive bytes of a text.
#[derive(Clone, Copy)]
pub struct Block(u8x64);

impl Block {
    #[inline(always)]
    pub fn new(bytes: [u8; WIDTH]) -> Self {
        Self(u8x64::from_array(bytes))
    }

    #[inline(always)]
    pub fn is(self, byte: u8) -> Matches {
        self.0.simd_eq(u8x64::splat(byte))
    }

    #[inline(always)]
    pub fn is_in(self, range: RangeInclusive<u8>) -> Matches {
        let past_end =
            (self.0 - u8x64::splat(*range.start())).saturating_sub(u8x64::splat(range.end() - range.start()));
        Self(past_end).is(0)
    }

    #[inline(always)]
    pub fn is_letter(self) -> Matches {
        Self(self.0 | u8x64::splat(0x20)).is_in(b'a'..=b'z')
    }
}

/// The position of each set bit, from the lowest.
#[inline(always)]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        position
    })
}

/// The first offset from `start` on whose byte passes `test`.
#[inline(always)]
pub fn find(text: &str, start: usize, test: impl Fn(Block) -> Matches) -> Option<usize> {
    let mut at = start;
    while at < text.len() {
        let rest = &text.as_bytes()[at..];
        let matches = test(Block::new(rest.first_chunk().copied().unwrap_or_else(|| padded(rest))));
        if matches.any() {
            let found = at + matches.to_bitmask().trailing_zeros() as usize;
            return (found < text.len()).then_some(found);
        }
        at += WIDTH;
    }
    None
}

#[cold]
fn padded(rest: &[u8]) -> [u8; WIDTH] {
    let mut block = [0; WIDTH];
    block[..rest.len()].copy_from_slice(rest);
    block
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_is_found_at_any_offset() {
        for before in 0..200 {
            let text = "é".to_owned() + &" ".repeat(before) + "~";
            assert_eq!(find(&text, 0, |block| block.is(b'~')), Some(2 + before));
            assert_eq!(find(&text, 3 + before, |block| block.is(b'~')), None);
        }
    }

    #[test]
    fn the_padding_is_never_a_match() {
        assert_eq!(find("abc", 0, |block| !block.is_letter()), None);
        assert_eq!(find("aZ@[`{", 0, |block| !block.is_letter()), Some(2));
        assert_eq!(find("/:09", 0, |block| block.is_in(b'0'..=b'9')), Some(2));
    }
}
