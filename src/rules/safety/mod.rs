//! What may harm the author, or whoever installs the skill.

mod archives;
pub mod invisible;
pub mod risks;
pub mod secrets;
