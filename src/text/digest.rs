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

pub fn sha256_of_stream(mut reader: impl std::io::Read) -> std::io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(hex(&hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}
