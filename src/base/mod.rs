//! What every stage shares: targets, limits, and helpers for paths and text.

pub mod atomic;
pub mod checksums;
pub mod digest;
pub mod edit;
pub mod limits;
pub mod lines;
pub mod parallel;
pub mod paths;
pub mod scan;
pub mod secrets;
pub mod source;
pub mod target;
pub mod unicode;
pub mod words;
