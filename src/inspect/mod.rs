//! Collects what `tokens`, `show` and `audit` report: what a skill costs, what the model sees, and what the skill may do.

pub mod audit;
pub mod capabilities;
pub mod cost;
pub mod file;
mod host;
pub mod listing;
mod network;
mod readable;
pub mod tree;
pub mod view;

pub use host::host_of;
