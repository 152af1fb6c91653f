//! The rules, in a folder for each group of the manual.

mod body;
mod claude_code;
mod context;
mod file;
mod finding;
mod frontmatter;
mod loading;
mod name_description;
mod registry;
mod rule;
mod safety;
mod sets;
mod subject;
mod upload;

pub use body::leftovers::conflict_marker;
pub use body::links::BROKEN_LINK;
pub use body::reachability::EXCLUDED_FILE;
pub use claude_code::body::intended_arguments;
pub use claude_code::manifests::manifest_failure;
pub use context::Context;
pub use file::encoding::{LIMIT_EXCEEDED, UNREADABLE_FILE, too_many_findings};
use finding::in_groups;
pub use finding::{Change, Finding, Fix};
pub use loading::apply_loaders;
pub use name_description::description::{DESCRIPTION_CUT, DESCRIPTION_TOO_LONG};
pub use name_description::when_to_use::main_language;
pub use registry::{GROUPS, UNUSED_SUPPRESSION, all, find, names};
use rule::rule;
pub use rule::{Check, Rule};
pub use safety::invisible::{INVISIBLE_CHARACTER, kind_of_invisible};
pub use safety::risks::{EXPOSED_SECRET, PIPED_DOWNLOAD, SYMLINK_OUTSIDE_SKILL, runs_download};
pub use sets::conflicts::DUPLICATE_NAME;
pub use sets::member::Member;
pub use sets::mirrors::STALE_COPY;
pub use subject::Subject;
