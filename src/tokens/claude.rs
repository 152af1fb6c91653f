//! A first estimate of Claude's counts, from the length alone.

pub struct Generation {
    bytes_per_hundred_tokens: usize,
}

pub static CLAUDE_4_7: Generation = Generation { bytes_per_hundred_tokens: 256 };
pub static CLAUDE_3: Generation = Generation { bytes_per_hundred_tokens: 360 };

impl Generation {
    pub fn count(&self, text: &str) -> usize {
        (text.len() * 100).div_ceil(self.bytes_per_hundred_tokens)
    }

    pub fn surely_fits(&self, text: &str, limit: usize) -> bool {
        self.count(text) <= limit
    }
}
