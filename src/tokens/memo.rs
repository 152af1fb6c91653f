//! Caches the token count of short runs, since most words in a text have been seen before.

use std::ops::{BitOr, Shl, Shr};

const FIRST_SLOT_BITS: u32 = 8;
const GROWTH_BITS: u32 = 4;
const MAX_SLOT_BITS: u32 = 16;
/// An entry is a key, with the token count in the low bits. A key is a run's bytes, with its two markers in the low
/// bits. Normalised text has no zero byte, so the padding gives the length, and no key is zero.
const MARKER_BITS: u32 = 2;
/// Enough for the worst case, a token for each byte and each marker.
const COUNT_BITS: u32 = 6;

#[derive(Default)]
pub struct Memo {
    short: Table<u64>,
    long: Table<u128>,
}

impl Memo {
    /// For a run of up to seven bytes, with which `bytes` start.
    #[inline(always)]
    pub fn count_short(
        &mut self,
        bytes: [u8; 8],
        (len, markers): (usize, u8),
        compute: impl FnOnce() -> usize,
    ) -> usize {
        let key = (u64::from_le_bytes(bytes) & ((1 << (8 * len)) - 1)) << MARKER_BITS | u64::from(markers);
        self.short.token_count(key, compute)
    }

    #[inline(always)]
    pub fn count_long(
        &mut self,
        bytes: [u8; 16],
        (len, markers): (usize, u8),
        compute: impl FnOnce() -> usize,
    ) -> usize {
        if len >= bytes.len() {
            return compute();
        }
        let key = (u128::from_le_bytes(bytes) & ((1 << (8 * len)) - 1)) << MARKER_BITS | u128::from(markers);
        self.long.token_count(key, compute)
    }
}

/// Each key has one slot, and evicts whatever was there. It starts small, as a large table is slower for one skill.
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
    fn token_count(&mut self, key: T, compute: impl FnOnce() -> usize) -> usize {
        let index = self.index(key);
        let entry = self.slots[index];
        if entry >> COUNT_BITS == key {
            return entry.into() as usize % (1 << COUNT_BITS);
        }
        let token_count = compute();
        self.slots[index] = key << COUNT_BITS | T::from(token_count as u8);
        self.misses += 1;
        if self.slot_bits < MAX_SLOT_BITS && self.misses > self.slots.len() {
            self.grow();
        }
        token_count
    }

    #[inline(always)]
    fn index(&self, key: T) -> usize {
        let digest = key.into() as u64 ^ ((key.into() >> 64) as u64).rotate_left(5);
        (digest.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - self.slot_bits)) as usize
    }

    #[cold]
    fn grow(&mut self) {
        self.slot_bits += GROWTH_BITS;
        for entry in std::mem::replace(&mut self.slots, vec![T::default(); 1 << self.slot_bits]) {
            let index = self.index(entry >> COUNT_BITS);
            self.slots[index] = entry;
        }
    }
}
