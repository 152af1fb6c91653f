//! The list of all rules.

use super::body::shape::{BODY_CUT, BODY_TOO_LONG, BODY_TOO_MANY_TOKENS};
use super::rule::{Check, Rule, rule};
use super::{body, claude_code, file, frontmatter, name_description, policy, safety, sets, upload};
use crate::config::RuleNames;
use crate::hosts::names;

pub const UNUSED_SUPPRESSION: Rule = rule!("unused-suppression", Check::Suppressions);

/// Every rule, grouped as in the manual.
pub static GROUPS: [(&str, &[Rule]); 10] = [
    (
        "The file",
        &[
            file::encoding::UNREADABLE_FILE,
            file::encoding::LIMIT_EXCEEDED,
            file::encoding::INVALID_ENCODING,
            file::encoding::BYTE_ORDER_MARK,
            file::encoding::LINE_ENDINGS,
            file::delimiters::MISSING_FRONTMATTER,
            file::delimiters::MISPLACED_FRONTMATTER,
            file::delimiters::MALFORMED_DELIMITER,
            file::delimiters::UNCLOSED_FRONTMATTER,
            file::placement::SKILL_FILE_NAME,
            file::placement::LOOSE_SKILL_FILE,
            file::placement::UNDISCOVERABLE_SKILL,
            file::placement::SYMLINKED_SKILL_FILE,
            file::checkout::SYMLINK_AS_TEXT,
            file::checkout::LFS_POINTER,
            file::checkout::WINDOWS_FILE_NAME,
        ],
    ),
    (
        "YAML and keys",
        &[
            frontmatter::yaml::INVALID_YAML,
            frontmatter::yaml::COMMENT_CUTS_VALUE,
            frontmatter::yaml::DASHES_IN_FRONTMATTER,
            frontmatter::yaml::UNSUPPORTED_YAML,
            frontmatter::yaml::DUPLICATE_KEY,
            frontmatter::fields::WRONG_TYPE,
            frontmatter::fields::INVALID_COMPATIBILITY,
            frontmatter::fields::INVALID_METADATA,
            frontmatter::keys::MISSPELLED_KEY,
            frontmatter::keys::UNKNOWN_KEY,
            frontmatter::keys::UNSUPPORTED_KEY,
        ],
    ),
    (
        "Name and description",
        &[
            name_description::name::MISSING_NAME,
            name_description::name::INVALID_NAME,
            name_description::name::NAME_TOO_LONG,
            name_description::name::NAME_FOLDER_MISMATCH,
            name_description::name::RESERVED_NAME,
            name_description::name::VAGUE_NAME,
            name_description::name::SHADOWED_COMMAND,
            name_description::description::MISSING_DESCRIPTION,
            name_description::description::DESCRIPTION_TOO_LONG,
            name_description::description::DESCRIPTION_CUT,
            name_description::description::TAG_IN_DESCRIPTION,
            name_description::description::DESCRIPTION_POINT_OF_VIEW,
            name_description::description::MISSING_WHEN_TO_USE,
            name_description::description::INVALID_TRIGGER_FILE,
        ],
    ),
    (
        "Skills installed together",
        &[
            sets::conflicts::DUPLICATE_NAME,
            sets::conflicts::SIMILAR_DESCRIPTIONS,
            sets::conflicts::LISTING_OVERFLOW,
            sets::missing_skill::MISSING_SKILL,
            sets::mirrors::STALE_COPY,
        ],
    ),
    (
        "Body and references",
        &[
            body::leftovers::EMPTY_BODY,
            body::leftovers::CONFLICT_MARKERS,
            body::leftovers::SECOND_FRONTMATTER,
            body::leftovers::STRAY_TAG,
            body::leftovers::SKIPPED_STEP,
            body::shape::BODY_TOO_LONG,
            body::shape::BODY_TOO_MANY_TOKENS,
            body::shape::BODY_CUT,
            body::shape::UNCLOSED_FENCE,
            body::shape::MISSING_CONTENTS,
            body::links::BROKEN_LINK,
            body::outside_links::LINK_OUTSIDE_SKILL,
            body::imports::IMPORT_OUTSIDE_SKILL,
            body::reachability::NESTED_REFERENCE,
            body::reachability::UNUSED_DOCUMENT,
            body::reachability::EXCLUDED_FILE,
            body::missing_file::MISSING_FILE,
            body::paths::BACKSLASH_PATH,
            body::hardcoded::HARDCODED_PATH,
            body::paths::SCRIPT_NOT_EXECUTABLE,
        ],
    ),
    (
        "Claude Code",
        &[
            claude_code::keys::INVALID_VALUE,
            claude_code::keys::INEFFECTIVE_KEY,
            claude_code::tool_rules::INVALID_TOOL_RULE,
            claude_code::hooks::INVALID_HOOK,
            claude_code::body::ACCIDENTAL_ARGUMENT,
            claude_code::body::ACCIDENTAL_COMMAND,
            claude_code::commands::FAILING_COMMAND,
            claude_code::variables::UNSET_VARIABLE,
            claude_code::body::UNATTACHED_FILE,
            claude_code::body::PLUGIN_VARIABLE_OUTSIDE_PLUGIN,
            claude_code::body::UNSUPPORTED_FEATURE,
            claude_code::manifests::INVALID_MANIFEST,
            claude_code::calls::SHADOWED_SKILL,
            claude_code::calls::BROKEN_CALL,
            claude_code::calls::BLOCKED_PRELOAD,
        ],
    ),
    (
        "Upload",
        &[
            upload::files::TOO_MANY_FILES,
            upload::files::BUNDLE_TOO_LARGE,
            upload::files::PATH_TOO_DEEP,
            upload::files::INVALID_PATH_CHARACTER,
            upload::files::SECOND_SKILL_FILE,
            upload::files::NESTED_ARCHIVE,
            upload::files::SYMLINK_IN_BUNDLE,
            upload::files::PLUGIN_MANIFEST_IN_SKILL,
            upload::archive::ARCHIVE_LAYOUT,
        ],
    ),
    (
        "Safety",
        &[
            safety::secrets::EXPOSED_SECRET,
            safety::invisible::INVISIBLE_CHARACTER,
            safety::risks::PIPED_DOWNLOAD,
            safety::risks::SYMLINK_OUTSIDE_SKILL,
        ],
    ),
    (
        "House rules",
        &[
            policy::REQUIRED_KEY,
            policy::FORBIDDEN_KEY,
            policy::KEY_PATTERN,
            policy::REQUIRED_FILE,
            policy::FORBIDDEN_TOOL,
            policy::FORBIDDEN_HOST,
            policy::UNLISTED_SKILL,
            policy::METADATA_TOO_MANY_TOKENS,
        ],
    ),
    ("skillcheck", &[UNUSED_SUPPRESSION]),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| *rules)
}

pub fn names() -> Vec<&'static str> {
    all().map(|rule| rule.name).collect()
}

pub fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

/// These are about cost and tidiness. What any other rule reports makes something fail.
const ADVICE: [&str; 12] = [
    "missing-when-to-use", "similar-descriptions", "body-too-many-tokens", "body-too-long", "nested-reference",
    "vague-name", "description-point-of-view", "name-folder-mismatch", "unused-document", "invalid-metadata",
    "missing-contents", "unused-suppression",
];

/// Lower for a rule whose findings do more harm. Rules of one rank are told apart by their counts.
pub fn rank(name: &str) -> usize {
    match ADVICE.iter().position(|advice| *advice == name) {
        Some(position) => position + 2,
        None => usize::from(name != safety::secrets::EXPOSED_SECRET.name),
    }
}

/// Each rule with its group, as `select` and `ignore` take them.
pub fn for_config() -> RuleNames {
    let groups =
        GROUPS.iter().map(|(title, rules)| (names::kebab_case(title), rules.iter().map(|rule| rule.name).collect()));
    RuleNames(groups.collect())
}

/// These rules measure one thing in different units, and have one fix. The first has the most useful advice.
pub const SIZE_RULES: [&str; 3] = [BODY_TOO_MANY_TOKENS.name, BODY_TOO_LONG.name, BODY_CUT.name];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_rules_of_the_upload_group_are_upload_limits() {
        for (title, rules) in &GROUPS {
            for rule in *rules {
                assert_eq!(rule.is_upload_limit, *title == "Upload", "{}", rule.name);
            }
        }
    }
}
