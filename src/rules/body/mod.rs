//! The body and its references.

pub mod hardcoded;
pub mod imports;
pub mod leftovers;
pub mod link_list;
pub mod links;
pub mod missing_file;
pub mod outside_links;
pub mod path_context;
pub mod paths;
pub mod reachability;
pub mod shape;
pub mod similar_paths;
