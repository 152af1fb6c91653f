//! Tests of the command as users run it. One crate, so that the binary is linked once.

mod lint;
mod mock;
mod support;
