//! The rules, in a folder for each group of the manual.

mod body;
mod claude_code;
mod context;
mod convention;
mod cues;
mod file;
mod finding;
mod frontmatter;
mod loading;
mod name_description;
mod policy;
mod registry;
mod rule;
mod safety;
mod sets;
mod upload;

pub use body::hardcoded::below_install_folder;
pub use body::leftovers::conflict_marker;
pub use body::links::BROKEN_LINK;
pub use body::missing_file::MISSING_FILE;
pub use body::outside_links::LINK_OUTSIDE_SKILL;
pub use body::path_context::PathContext;
pub use body::paths::SCRIPT_NOT_EXECUTABLE;
pub use body::reachability::EXCLUDED_FILE;
pub use claude_code::body::{
    UNSUPPORTED_FEATURE, intended_arguments, is_example as is_example_command, takes_arguments,
};
pub use claude_code::manifests::{describe as describe_mistake, manifest_failure};
pub use context::{Context, PluginContext};
pub use file::checkout::SYMLINK_AS_TEXT;
pub use file::encoding::{INVALID_ENCODING, LIMIT_EXCEEDED, UNREADABLE_FILE, too_many_findings};
pub use file::placement::LOOSE_SKILL_FILE;

pub use finding::Subject;
use finding::in_groups;
pub use finding::{Finding, Fix, FixAction};
pub use loading::apply_loaders;
pub use name_description::description::{DESCRIPTION_CUT, DESCRIPTION_TOO_LONG};
pub use name_description::name::INVALID_NAME;
pub use name_description::when_to_use::main_language;
pub use registry::{GROUPS, SIZE_RULES, UNUSED_SUPPRESSION, all, find, for_config, names, rank};
use rule::rule;
pub use rule::{Check, Rule};
pub use safety::invisible::{INVISIBLE_CHARACTER, kind_of_invisible};
pub use safety::risks::{PIPED_DOWNLOAD, SYMLINK_OUTSIDE_SKILL, runs_download};
pub use safety::secrets::EXPOSED_SECRET;
pub use sets::conflicts::DUPLICATE_NAME;
pub use sets::member::Member;
pub use sets::mirrors::STALE_COPY;
pub use sets::missing_skill::MISSING_SKILL;
pub use upload::archive::ARCHIVE_LAYOUT;
pub use upload::release::apply_to_release;
