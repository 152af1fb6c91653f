//! Prepares the arguments of a hook for parsing.

use std::ffi::OsString;
use std::path::Path;

use crate::fs::{Disk, FileSource};

/// pre-commit puts no `--` before the names of files, so one such as `-notes.md` would be read as a flag.
pub fn protect_file_names(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let after_flag = arguments.iter_mut().skip_while(|argument| *argument != "--pre-commit").skip(1);
    for argument in after_flag.filter(|argument| argument.as_encoded_bytes().starts_with(b"-")) {
        if Disk.has_entry(Path::new(argument)) {
            *argument = Path::new(".").join(&argument).into();
        }
    }
    arguments
}
