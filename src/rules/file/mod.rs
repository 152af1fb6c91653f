//! The skill file itself: its encoding, its `---` lines, its name and its folder.

pub mod checkout;
pub mod delimiters;
pub mod encoding;
pub mod placement;
