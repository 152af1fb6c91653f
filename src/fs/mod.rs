//! Reading and writing files.

pub mod atomic;
pub mod checksums;
pub mod disk;
