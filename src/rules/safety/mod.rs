//! What may harm the author, or whoever installs the skill.

pub mod invisible;
pub mod risks;
pub mod secrets;
