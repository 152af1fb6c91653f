//! Remembers the price of short runs, since most words in a text have been seen before.

use std::ops::{BitOr, Shl, Shr};

use super::runs::Run;

const FIRST_SLOT_BITS: u32 = 8;
const MOST_SLOT_BITS: u32 = 15;
const LONGEST_RUN_BYTES: usize = 15;
/// A key holds the bytes of a run, then its two marks. An entry is a key with the price below it.
const MARKS_SHIFT: u32 = 120;
/// Enough for the worst case, a token for each byte and each mark.
const PRICE_BITS: u32 = 6;

#[derive(Default)]
pub struct Memo {
    short: Table<u64>,
    long: Table<u128>,
}

impl Memo {
    /// `letters` are the bytes of a word of up to seven.
    #[inline(always)]
    pub fn price_word(&mut self, letters: u64, compute: impl FnOnce() -> usize) -> usize {
        self.short.price(letters, letters, compute)
    }

    #[inline(always)]
    pub fn price(&mut self, text: &str, run: Run, compute: impl FnOnce() -> usize) -> usize {
        let len = run.end - run.start;
        let Some(&block) = text.as_bytes()[run.start..].first_chunk().filter(|_| len <= LONGEST_RUN_BYTES) else {
            return compute();
        };
        // Normalised text has no zero byte, so the padding tells the length, and no key is zero.
        let marks = u128::from(run.opens) | u128::from(run.closes) << 1;
        if len < 7 {
            // The marks stand where a word has its seventh letter or nothing, and look like neither.
            let key = u128::from_le_bytes(block) as u64 & ((1 << (8 * len)) - 1) | (marks as u64 + 1) << 48;
            return self.short.price(key, key, compute);
        }
        let key = u128::from_le_bytes(block) & ((1 << (8 * len)) - 1) | marks << MARKS_SHIFT;
        self.long.price(key, key as u64 ^ ((key >> 64) as u64).rotate_left(5), compute)
    }
}

/// Each key has one slot, and evicts whatever was there. It starts small, as one skill would not repay a large one.
struct Table<T> {
    slots: Vec<T>,
    slot_bits: u32,
    misses: usize,
}

impl<T: Copy + Default> Default for Table<T> {
    fn default() -> Self {
        Self { slots: vec![T::default(); 1 << FIRST_SLOT_BITS], slot_bits: FIRST_SLOT_BITS, misses: 0 }
    }
}

impl<T> Table<T>
where
    T: Copy + Default + Eq + From<u8> + Into<u128> + BitOr<Output = T> + Shl<u32, Output = T> + Shr<u32, Output = T>,
{
    #[inline(always)]
    fn price(&mut self, key: T, digest: u64, compute: impl FnOnce() -> usize) -> usize {
        let index = (digest.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - self.slot_bits)) as usize;
        let entry = self.slots[index];
        if entry >> PRICE_BITS == key {
            return entry.into() as usize % (1 << PRICE_BITS);
        }
        let price = compute();
        self.slots[index] = key << PRICE_BITS | T::from(price as u8);
        self.misses += 1;
        if self.slot_bits < MOST_SLOT_BITS && self.misses > 8 * self.slots.len() {
            (self.slots, self.slot_bits) = (vec![T::default(); 1 << MOST_SLOT_BITS], MOST_SLOT_BITS);
        }
        price
    }
}
