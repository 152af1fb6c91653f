//! Skills that are installed together.

pub mod conflicts;
pub mod member;
pub mod mirrors;
pub mod missing_skill;
pub mod similarity;
