//! Collects what `tokens`, `show` and `audit` report: what a skill costs, what the model sees, and what the skill may do.

pub mod capabilities;
pub mod cost;
pub mod file;
