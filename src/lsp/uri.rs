//! Converts between `file:` URIs and paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::percent_decode_str;

use crate::paths;
use crate::report::uri::encode_path;

/// Returns `None` unless the URI is a local file. An untitled buffer, for example, is not.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let (_, rest) = uri.0.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let local = rest.strip_prefix("//").map_or(rest, |rest| rest.strip_prefix("localhost").unwrap_or(rest));
    let decoded = percent_decode_str(local).decode_utf8().ok()?;
    let after_slash = decoded.strip_prefix('/')?;
    Some(paths::absolute(Path::new(if cfg!(windows) { after_slash } else { &decoded })))
}

pub fn from_path(path: &Path) -> Uri {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Uri(format!("file:///{}", encode_path(path.trim_start_matches('/'))))
}
