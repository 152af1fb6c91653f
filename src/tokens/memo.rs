//! Remembers the price of short runs, since most words in a text have been seen before.

use std::ops::{BitOr, Shl, Shr};

const FIRST_SLOT_BITS: u32 = 8;
const GROWTH_BITS: u32 = 4;
const MAX_SLOT_BITS: u32 = 16;
/// An entry is a key with the price below it. A key is a run's bytes with its two marks below them; normalised text has
/// no zero byte, so the padding tells the length, and no key is zero.
const MARK_BITS: u32 = 2;
/// Enough for the worst case, a token for each byte and each mark.
const PRICE_BITS: u32 = 6;

#[derive(Default)]
pub struct Memo {
    short: Table<u64>,
    long: Table<u128>,
}

impl Memo {
    /// For a run of up to seven bytes, with which `bytes` start.
    #[inline(always)]
    pub fn price_short(&mut self, bytes: [u8; 8], (len, marks): (usize, u8), compute: impl FnOnce() -> usize) -> usize {
        let key = (u64::from_le_bytes(bytes) & ((1 << (8 * len)) - 1)) << MARK_BITS | u64::from(marks);
        self.short.price(key, compute)
    }

    #[inline(always)]
    pub fn price_long(&mut self, bytes: [u8; 16], (len, marks): (usize, u8), compute: impl FnOnce() -> usize) -> usize {
        if len >= bytes.len() {
            return compute();
        }
        let key = (u128::from_le_bytes(bytes) & ((1 << (8 * len)) - 1)) << MARK_BITS | u128::from(marks);
        self.long.price(key, compute)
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
    fn price(&mut self, key: T, compute: impl FnOnce() -> usize) -> usize {
        let index = self.index(key);
        let entry = self.slots[index];
        if entry >> PRICE_BITS == key {
            return entry.into() as usize % (1 << PRICE_BITS);
        }
        let price = compute();
        self.slots[index] = key << PRICE_BITS | T::from(price as u8);
        self.misses += 1;
        if self.slot_bits < MAX_SLOT_BITS && self.misses > self.slots.len() {
            self.grow();
        }
        price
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
            let index = self.index(entry >> PRICE_BITS);
            self.slots[index] = entry;
        }
    }
}
