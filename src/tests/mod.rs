//! Tests that need the crate's inner parts: the generated pages, and the recordings of real hosts.

mod generated;
mod recorded;
