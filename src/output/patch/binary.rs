//! Git's binary patch, for a file whose lines cannot be printed as they are.

use std::io::{self, Read};

use flate2::Compression;
use flate2::read::ZlibEncoder;

use crate::fs::git::{Repository, blob_id};
use crate::text::safe::{SafeText, safe};

const BASE85: &[u8; 85] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// A line starts with the letter that gives its number of bytes, from 1.
const LENGTHS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

pub fn render(repository: Option<&Repository>, old: Option<&[u8]>, new: &[u8]) -> SafeText {
    try_render(repository, old, new).unwrap_or_else(|error| safe!("# cannot make a patch: {}\n", error.to_string()))
}

fn try_render(repository: Option<&Repository>, old: Option<&[u8]>, new: &[u8]) -> io::Result<SafeText> {
    let new_id = blob_id(repository, new)?;
    let old_id = old.map_or_else(|| Ok("0".repeat(new_id.len())), |old| blob_id(repository, old))?;
    let mut compressed = Vec::new();
    ZlibEncoder::new(new, Compression::default()).read_to_end(&mut compressed)?;
    let lines: SafeText = compressed.chunks(LENGTHS.len()).map(|bytes| safe!("{}\n", line(bytes))).collect();
    Ok(safe!("index {}..{}\nGIT binary patch\nliteral {}\n{}\n", old_id, new_id, new.len(), lines))
}

fn line(bytes: &[u8]) -> String {
    let digits = bytes.chunks(4).flat_map(|group| {
        let value = u32::from_be_bytes(std::array::from_fn(|at| group.get(at).copied().unwrap_or(0)));
        (0..5).rev().map(move |place| BASE85[(value / 85_u32.pow(place) % 85) as usize])
    });
    [LENGTHS[bytes.len() - 1]].into_iter().chain(digits).map(char::from).collect()
}
