//! The body and its references.

pub mod cut;
pub mod links;
pub mod missing_file;
pub mod outside_links;
pub mod paths;
pub mod reachability;
pub mod shape;
pub mod similar_paths;
