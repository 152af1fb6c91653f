//! The `name` and `description` fields.

pub mod description;
pub mod name;
pub mod when_to_use;
