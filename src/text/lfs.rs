//! The small text file that Git LFS commits in place of the content.

/// The format's own limit.
pub const POINTER_BYTES: u64 = 1_024;

/// The id of the content, if `text` is a Git LFS pointer.
pub fn content_id(text: &str) -> Option<&str> {
    text.strip_prefix("version https://git-lfs.github.com/spec/")?.lines().find_map(|line| line.strip_prefix("oid "))
}
