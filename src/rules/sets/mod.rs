//! Skills that are installed together.

pub mod conflicts;
pub mod member;
pub mod similarity;
