//! Hashes that are the same on every machine and in every release.

use sha2::{Digest, Sha256};

/// The SHA-256 of `parts`, each ended by a zero byte, in hexadecimal.
pub fn of(parts: &[&str]) -> String {
    let hasher = parts.iter().fold(Sha256::new(), |hasher, part| hasher.chain_update(part).chain_update([0]));
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
