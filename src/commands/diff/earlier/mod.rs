//! The files as they were before a change: in a git revision, in another folder, or in an archive.
//!
//! Only what differs is kept, and all else is read from the current files. So both sides have the same paths, and what
//! belongs to no commit, such as an ignored file , is the same on both.

mod copy;
mod difference;

mod objects;
mod revision;
mod source;

pub use copy::from_copy;
pub use difference::Difference;
pub use revision::from_revision;
