//! What is printed, in each format.

mod ci_formats;
mod overview;
pub mod safety;
mod statistics;
mod streams;
mod width;
