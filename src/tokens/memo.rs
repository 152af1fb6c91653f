//! Remembers the price of short runs, since most words in a text have been seen before.

use super::runs::Run;

const SLOT_BITS: u32 = 14;
const LONGEST_RUN_BYTES: usize = 15;
/// An entry holds the bytes of a run, then its two marks, then its price.
const MARKS_SHIFT: u32 = 120;
const PRICE_SHIFT: u32 = 122;

/// Each run has one slot, and evicts whatever was there.
pub struct Memo {
    slots: Vec<u128>,
}

impl Memo {
    pub fn new() -> Self {
        Self { slots: vec![0; 1 << SLOT_BITS] }
    }

    #[inline(always)]
    pub fn price(&mut self, text: &str, run: Run, compute: impl FnOnce() -> usize) -> usize {
        let len = run.end - run.start;
        let Some(&block) = text.as_bytes()[run.start..].first_chunk().filter(|_| len <= LONGEST_RUN_BYTES) else {
            return compute();
        };
        // Normalised text has no zero byte, so the padding tells the length, and no key is zero.
        let marks = u128::from(run.opens) | u128::from(run.closes) << 1;
        let key = u128::from_le_bytes(block) & ((1 << (8 * len)) - 1) | marks << MARKS_SHIFT;
        let hash = (key as u64 ^ ((key >> 64) as u64).rotate_left(5)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = &mut self.slots[(hash >> (64 - SLOT_BITS)) as usize];
        if *slot & ((1 << PRICE_SHIFT) - 1) != key {
            // Six bits are enough: at worst a token for each byte and each mark.
            *slot = key | (compute() as u128) << PRICE_SHIFT;
        }
        (*slot >> PRICE_SHIFT) as usize
    }
}
