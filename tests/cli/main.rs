//! Tests of the command as users run it. One crate, so that the binary is linked once.

mod ci_formats;
mod docs;
mod lint;
mod markdown;
mod mock;
mod references;
mod rule_examples;
mod rule_pages;
mod support;
