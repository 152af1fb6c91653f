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
        if bytes.len() <= u64::BITS as usize { self.cover_short(bytes) } else { self.cover(bytes) }
    }

    /// Adds a piece at a time to every position reached, the furthest first, so most words need one or two tries.
    fn cover_short(&self, bytes: &[u8]) -> usize {
        // Each mask has the bit of the last byte covered.
        let Some(goal) = bytes.len().checked_sub(1).map(|last| 1_u64 << last) else { return 0 };
        let ends_from = |start: usize| {
            self.pieces(&bytes[start..]).fold(1, |ends, (last, is_piece)| ends | u64::from(is_piece) << last) << start
        };
        let (mut reached, mut tried, mut pieces) = (ends_from(0), 0, 1);
        while reached & goal == 0 {
            let mut untried = reached & !tried;
            tried = reached;
            pieces += 1;
            while let Some(last) = untried.checked_ilog2()
                && reached & goal == 0
            {
                reached |= ends_from(last as usize + 1);
                untried ^= 1 << last;
            }
        }
        pieces
    }

    fn cover(&self, bytes: &[u8]) -> usize {
        // The lowest known count for each of the next positions, as a ring, so that long input costs no memory.
        let mut cheapest = [usize::MAX; WINDOW];
        let mut so_far = 0;
        for start in 0..bytes.len() {
            let with_piece = so_far + 1;
            for (last, is_piece) in self.pieces(&bytes[start..]) {
                let slot = &mut cheapest[(start + last) % WINDOW];
                *slot = (*slot).min(if is_piece { with_piece } else { usize::MAX });
            }
            so_far = std::mem::replace(&mut cheapest[start % WINDOW], usize::MAX).min(with_piece);
        }
        so_far
    }

    /// For each prefix of `bytes` that starts some piece: the index of its last byte, and whether it is a whole piece.
    #[inline(always)]
    fn pieces(&self, bytes: &[u8]) -> impl Iterator<Item = (usize, bool)> {
        let mut node = self.cell(0);
        bytes.iter().enumerate().map_while(move |(last, &byte)| {
            node = self.cell((node >> BASE_SHIFT) as usize + usize::from(byte));
            (node as u8 == byte).then_some((last, node & ENDS_PIECE != 0))
        })
    }

    fn cell(&self, index: usize) -> u32 {
        self.cells.get(index).map_or(0, |&cell| u32::from_le_bytes(cell))
    }
}
