//! A vocabulary as a double-array trie, searched straight from the embedded bytes.
//!
//! A cell is a little-endian `u32`: the byte that leads to it, one bit for "a piece ends here", and
//! above those the base of its children. The child for a byte is at `base + byte`. No two parents
//! share a base, so finding the byte there proves that the edge exists. Cell 0 is the root.

const ENDS_PIECE: u32 = 1 << 8;
const BASE_SHIFT: u32 = 9;
/// More than the bytes in any piece.
const WINDOW: usize = 256;

pub struct Trie {
    cells: &'static [[u8; 4]],
}

impl Trie {
    pub const fn new(table: &'static [u8]) -> Self {
        Self { cells: table.as_chunks().0 }
    }

    /// The fewest pieces that cover `bytes`. Any single byte is a piece.
    pub fn fewest_pieces(&self, bytes: &[u8]) -> usize {
        // The window makes long input cost no memory; a small one is quicker to set up.
        if bytes.len() < 32 { self.cover::<32>(bytes) } else { self.cover::<WINDOW>(bytes) }
    }

    /// No piece in `bytes` may be as long as `SLOTS`.
    fn cover<const SLOTS: usize>(&self, bytes: &[u8]) -> usize {
        let root = self.cell(0);
        // The cheapest known way to each of the next positions, as a ring.
        let mut cheapest = [usize::MAX; SLOTS];
        let mut so_far = 0;
        for start in 0..bytes.len() {
            let with_piece = so_far + 1;
            let mut node = root;
            for (last, &byte) in (start..).zip(&bytes[start..]) {
                node = self.cell((node >> BASE_SHIFT) as usize + usize::from(byte));
                if node as u8 != byte {
                    break;
                }
                let slot = &mut cheapest[last % SLOTS];
                *slot = (*slot).min(if node & ENDS_PIECE == 0 { usize::MAX } else { with_piece });
            }
            so_far = std::mem::replace(&mut cheapest[start % SLOTS], usize::MAX).min(with_piece);
        }
        so_far
    }

    fn cell(&self, index: usize) -> u32 {
        self.cells.get(index).map_or(0, |&cell| u32::from_le_bytes(cell))
    }
}
