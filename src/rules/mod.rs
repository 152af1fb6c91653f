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
pub use body::outside_links::LINK_OUTSIDE_SKILL;
pub use body::reachability::EXCLUDED_FILE;
pub use claude_code::body::{UNSUPPORTED_FEATURE, intended_arguments};
pub use claude_code::manifests::manifest_failure;
pub use context::Context;
pub use file::checkout::{LFS_POINTER, SYMLINK_AS_TEXT, SYMLINK_HELP};
pub use file::encoding::{
    BYTE_ORDER_MARK, LIMIT_EXCEEDED, LINE_ENDINGS, UNREADABLE_FILE, has_lone_carriage_returns, too_many_findings,
};
use finding::in_groups;
pub use finding::{Change, Finding, Fix};
pub use frontmatter::yaml::INVALID_YAML;
pub use loading::apply_loaders;
pub use name_description::description::{DESCRIPTION_CUT, DESCRIPTION_TOO_LONG};
pub use name_description::name::{INVALID_NAME, NAME_TOO_LONG};
pub use name_description::when_to_use::main_language;
pub use registry::{GROUPS, UNUSED_SUPPRESSION, all, find, names};
use rule::rule;
pub use rule::{Check, Rule};
pub use safety::invisible::{INVISIBLE_CHARACTER, kind_of_invisible};
pub use safety::risks::{PIPED_DOWNLOAD, SYMLINK_OUTSIDE_SKILL, runs_download};
pub use safety::secrets::EXPOSED_SECRET;
pub use sets::conflicts::DUPLICATE_NAME;
pub use sets::member::Member;
pub use sets::mirrors::STALE_COPY;
pub use subject::Subject;
pub use upload::files::{BUNDLE_TOO_LARGE, INVALID_PATH_CHARACTER, TOO_MANY_FILES};
