//! The effect of each cause on each host. `sources` says where the facts come from.
//!
//! A cell is `UNK` (unknown) if no source gives the answer. Effects that depend on a host's parser are in `loaders`.

use super::effect::{Effect, Effects};
use crate::target::Target;

pub const OK: Effect = Effect::FINE;
pub const UNK: Effect = Effect::UNKNOWN;
pub const INVALID: Effect = Effect::rejected("does not allow this");
pub const REFUSED: Effect = Effect::rejected("will refuse the skill");
pub const DROPPED: Effect = Effect::rejected("will skip the skill silently");
pub const RISK: Effect = Effect::risk("may refuse the skill");
pub const OFF_SPEC: Effect = Effect::advice("expects a different value");
pub const NO_FIELDS: Effect = Effect::broken("will load the skill with no fields");
pub const NO_BODY: Effect = Effect::broken("will load the skill with an empty body");
pub const UNLISTED: Effect = Effect::broken("will never offer the skill to the model");
pub const TRUNCATED: Effect = Effect::altered("will truncate the text");
pub const IGNORED: Effect = Effect::altered("will ignore it");
pub const RAW: Effect = Effect::altered("will read it as raw text");
const GUESSED: Effect = Effect::altered("will use the body's first line as the description");
const RENAMED: Effect = Effect::altered("will use the folder's name");
pub const MISREAD: Effect = Effect::altered("will misread it");
pub const GARBLED: Effect = Effect::altered("will corrupt the text");
const DELETED: Effect = Effect::altered("will remove that text");
const MISSED: Effect = Effect::rejected("will not find the skill");
const EXTRA: Effect = Effect::advice("will load it as a separate skill");

macro_rules! table {
    ($($name:ident = $cells:expr;)*) => { $(pub const $name: Effects = Effects($cells);)* };
}

#[rustfmt::skip]
table! {
    //                     spec      claude-code claude-ai api      codex    gemini   opencode vscode    copilot  npx-skills
    UNREADABLE          = [INVALID,  REFUSED,    REFUSED,  REFUSED, REFUSED, REFUSED, REFUSED, REFUSED,  REFUSED, REFUSED];
    UTF_16              = [INVALID,  UNK,        REFUSED,  REFUSED, REFUSED, DROPPED, DROPPED, UNK,      UNK,     REFUSED];
    NOT_UTF_8           = [INVALID,  UNK,        UNK,      UNK,     REFUSED, GARBLED, UNK,     UNK,      UNK,     GARBLED];
    BYTE_ORDER_MARK     = [INVALID,  OK,         REFUSED,  UNK,     REFUSED, DROPPED, UNK,     UNK,      OK,      OK];
    CRLF                = [OK,       UNK,        UNK,      UNK,     OK,      OK,      OK,      UNK,      UNK,     OK];
    LONE_CR             = [OK,       UNK,        UNK,      UNK,     REFUSED, DROPPED, UNK,     UNK,      UNK,     REFUSED];

    NO_FRONTMATTER      = [INVALID,  GUESSED,    REFUSED,  REFUSED, REFUSED, DROPPED, DROPPED, UNLISTED, UNK,     REFUSED];
    TEXT_ABOVE          = [INVALID,  NO_FIELDS,  REFUSED,  REFUSED, REFUSED, DROPPED, UNK,     UNK,      UNK,     REFUSED];
    SPACE_BEFORE_OPENER = [INVALID,  UNK,        RISK,     RISK,    OK,      DROPPED, UNK,     UNK,      UNK,     REFUSED];
    SPACE_AFTER_OPENER  = [OK,       UNK,        RISK,     RISK,    OK,      DROPPED, UNK,     UNK,      UNK,     REFUSED];
    WRONG_OPENER        = [INVALID,  NO_FIELDS,  REFUSED,  REFUSED, REFUSED, DROPPED, UNK,     UNK,      UNK,     REFUSED];
    SPACE_BEFORE_CLOSER = [OK,       UNK,        RISK,     RISK,    OK,      DROPPED, UNK,     UNK,      UNK,     REFUSED];
    SPACE_AFTER_CLOSER  = [OK,       UNK,        UNK,      UNK,     OK,      NO_BODY, OK,      UNK,      UNK,     OK];
    TEXT_AFTER_CLOSER   = [OK,       UNK,        UNK,      UNK,     REFUSED, NO_BODY, UNK,     UNK,      UNK,     UNK];
    UNCLOSED            = [INVALID,  NO_FIELDS,  REFUSED,  REFUSED, REFUSED, DROPPED, UNK,     UNK,      UNK,     REFUSED];

    FILE_NAME_CASE      = [INVALID,  MISSED,     RISK,     RISK,    MISSED,  MISSED,  MISSED,  UNK,      UNK,     MISSED];
    FILE_NAME           = [INVALID,  MISSED,     REFUSED,  REFUSED, MISSED,  MISSED,  MISSED,  MISSED,   MISSED,  MISSED];
    IN_CATEGORY_FOLDER  = [OK,       MISSED,     OK,       OK,      OK,      MISSED,  OK,      UNK,      OK,      OK];
    IN_ANOTHER_SKILL    = [OK,       MISSED,     OK,       OK,      OK,      MISSED,  OK,      UNK,      UNK,     MISSED];
    IN_DOT_FOLDER       = [OK,       UNK,        OK,       OK,      MISSED,  MISSED,  UNK,     UNK,      UNK,     OK];
    LINKED_FOLDER       = [OK,       OK,         OK,       OK,      OK,      OK,      OK,      UNK,      OK,      MISSED];
    LINKED_SKILL_FILE   = [OK,       UNK,        OK,       OK,      MISSED,  OK,      UNK,     UNK,      UNK,     OK];
    SECOND_SKILL_FILE   = [OK,       OK,         REFUSED,  UNK,     EXTRA,   OK,      EXTRA,   OK,       OK,      OK];

    COMMENT_CUT         = [TRUNCATED,      UNK,        TRUNCATED,      TRUNCATED,     TRUNCATED,     TRUNCATED,     TRUNCATED,     UNK,      UNK,     TRUNCATED];
    DASHES_IN_VALUE     = [TRUNCATED,      UNK,        UNK,      UNK,     OK,      OK,      OK,      UNK,      UNK,     OK];
    DUPLICATE_KEY       = [INVALID,  UNK,        UNK,      UNK,     OK,      OK,      REFUSED, UNK,      UNK,     REFUSED];
    EXTRA_KEY           = [OK,       OK,         REFUSED,  REFUSED, OK,      OK,      OK,      OK,       OK,      OK];

    NO_NAME             = [INVALID,  OK,         REFUSED,  REFUSED, OK,      DROPPED, DROPPED, OK,       OK,      REFUSED];
    EMPTY_NAME          = [INVALID,  UNK,        REFUSED,  REFUSED, OK,      OK,      UNK,     OK,       REFUSED, REFUSED];
    NAME_NOT_TEXT       = [OK,       OK,         RISK,     RISK,    OK,      OK,      DROPPED, UNK,      UNK,     REFUSED];
    NAME_IS_COLLECTION  = [INVALID,  UNK,        REFUSED,  REFUSED, REFUSED, RAW,     DROPPED, UNK,      UNK,     REFUSED];
    LONG_NAME           = [INVALID,  UNK,        REFUSED,  REFUSED, REFUSED, OK,      OK,      OK,       UNK,     OK];
    NAME_NOT_FOLDER     = [INVALID,  OK,         OK,       OK,      OK,      OK,      OK,      RENAMED,  UNK,     OK];

    NO_DESCRIPTION      = [INVALID,  GUESSED,    REFUSED,  REFUSED, REFUSED, DROPPED, UNLISTED, UNLISTED, OK,     REFUSED];
    NULL_DESCRIPTION    = [INVALID,  UNK,        REFUSED,  REFUSED, REFUSED, OK,      DROPPED, UNLISTED, UNK,     REFUSED];
    EMPTY_DESCRIPTION   = [INVALID,  UNK,        REFUSED,  REFUSED, REFUSED, OK,      OK,      UNLISTED, UNK,     REFUSED];
    DESCRIPTION_SCALAR  = [OK,       UNK,        RISK,     RISK,    OK,      OK,      DROPPED, UNK,      UNK,     REFUSED];
    DESCRIPTION_LIST    = [INVALID,  UNK,        REFUSED,  REFUSED, REFUSED, RAW,     DROPPED, UNK,      UNK,     REFUSED];
    LONG_DESCRIPTION    = [INVALID,  OK,         REFUSED,  REFUSED, TRUNCATED,     OK,      OK,      TRUNCATED,      REFUSED, OK];
    TAG_IN_DESCRIPTION  = [OK,       OK,         REFUSED,  REFUSED, OK,      OK,      OK,      DELETED,  OK,      OK];

    BAD_COMPATIBILITY   = [INVALID,  OK,         RISK,     RISK,    OK,      OK,      OK,      OK,       OK,      OK];
    METADATA_NOT_MAP    = [OFF_SPEC, IGNORED,    UNK,      UNK,     REFUSED, OK,      OK,      UNK,      UNK,     OK];
    HINT_IS_LIST        = [OK,       OK,         OK,       OK,      OK,      OK,      OK,      UNK,      REFUSED, OK];
    TOOLS_AS_LIST       = [OK,       OK,         UNK,      UNK,     OK,      OK,      OK,      UNK,      OK,      OK];

    BUNDLE_REFUSED      = [OK,       OK,         REFUSED,  UNK,     OK,      OK,      OK,      OK,       OK,      OK];
    BUNDLE_AT_RISK      = [OK,       OK,         RISK,     UNK,     OK,      OK,      OK,      OK,       OK,      OK];
    UPLOAD_REFUSED      = [OK,       OK,         REFUSED,  REFUSED, OK,      OK,      OK,      OK,       OK,      OK];
}

/// The effects of something that skillcheck itself could not read.
pub const NOT_CHECKED: Effects = Effects([UNK; Target::COUNT]);
