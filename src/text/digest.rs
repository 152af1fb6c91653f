//! Hashes that are the same on every machine and in every release.

use sha2::{Digest, Sha256};

/// The hash in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The hash of `parts`, each ended by a zero byte.
pub fn sha256_of_parts(parts: &[&str]) -> String {
    sha256(parts.iter().flat_map(|part| [part, "\0"]).collect::<String>().as_bytes())
}
