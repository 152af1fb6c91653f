//! The fate of each cause on each host. `sources` says where the facts come from.
//!
//! A cell is `UNK` wherever no source settles it. Fates that depend on a host's parser are in `reading`.

use super::{Fate, Fates};
use crate::target::Target;

pub const OK: Fate = Fate::FINE;
pub const UNK: Fate = Fate::UNKNOWN;
pub const INVALID: Fate = Fate::rejected("invalid under");
pub const REFUSED: Fate = Fate::rejected("refused by");
pub const DROPPED: Fate = Fate::rejected("skipped without a word by");
pub const RISK: Fate = Fate::risk("may be refused by");
pub const OFF_SPEC: Fate = Fate::advice("not allowed by the text of");
pub const NO_FIELDS: Fate = Fate::broken("loaded with no fields by");
pub const NO_BODY: Fate = Fate::broken("loaded with an empty body by");
pub const UNLISTED: Fate = Fate::broken("never offered to the model by");
pub const CUT: Fate = Fate::altered("cut short by");
pub const IGNORED: Fate = Fate::altered("ignored by");
pub const RAW: Fate = Fate::altered("read as raw text by");
const GUESSED: Fate = Fate::altered("described by the body's first line in");
const RENAMED: Fate = Fate::altered("given the folder's name by");
pub const MISREAD: Fate = Fate::altered("misread by");
pub const GARBLED: Fate = Fate::altered("garbled by");
const DELETED: Fate = Fate::altered("deleted by");
const MISSED: Fate = Fate::rejected("not found by");
const EXTRA: Fate = Fate::advice("loaded as one more skill by");

macro_rules! table {
    ($($name:ident = $cells:expr;)*) => { $(pub const $name: Fates = Fates($cells);)* };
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
    BLANK_BEFORE_OPENER = [INVALID,  UNK,        RISK,     RISK,    OK,      DROPPED, UNK,     UNK,      UNK,     REFUSED];
    BLANK_AFTER_OPENER  = [OK,       UNK,        RISK,     RISK,    OK,      DROPPED, UNK,     UNK,      UNK,     REFUSED];
    WRONG_OPENER        = [INVALID,  NO_FIELDS,  REFUSED,  REFUSED, REFUSED, DROPPED, UNK,     UNK,      UNK,     REFUSED];
    BLANK_BEFORE_CLOSER = [OK,       UNK,        RISK,     RISK,    OK,      DROPPED, UNK,     UNK,      UNK,     REFUSED];
    BLANK_AFTER_CLOSER  = [OK,       UNK,        UNK,      UNK,     OK,      NO_BODY, OK,      UNK,      UNK,     OK];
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

    COMMENT_CUT         = [CUT,      UNK,        CUT,      CUT,     CUT,     CUT,     CUT,     UNK,      UNK,     CUT];
    DASHES_IN_VALUE     = [CUT,      UNK,        UNK,      UNK,     OK,      OK,      OK,      UNK,      UNK,     OK];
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
    LONG_DESCRIPTION    = [INVALID,  OK,         REFUSED,  REFUSED, CUT,     OK,      OK,      CUT,      REFUSED, OK];
    TAG_IN_DESCRIPTION  = [OK,       OK,         REFUSED,  REFUSED, OK,      OK,      OK,      DELETED,  OK,      OK];

    BAD_COMPATIBILITY   = [INVALID,  OK,         RISK,     RISK,    OK,      OK,      OK,      OK,       OK,      OK];
    METADATA_NOT_MAP    = [OFF_SPEC, IGNORED,    UNK,      UNK,     REFUSED, OK,      OK,      UNK,      UNK,     OK];
    HINT_IS_LIST        = [OK,       OK,         OK,       OK,      OK,      OK,      OK,      UNK,      REFUSED, OK];
    TOOLS_AS_LIST       = [OK,       OK,         UNK,      UNK,     OK,      OK,      OK,      UNK,      OK,      OK];

    BUNDLE_REFUSED      = [OK,       OK,         REFUSED,  UNK,     OK,      OK,      OK,      OK,       OK,      OK];
    BUNDLE_AT_RISK      = [OK,       OK,         RISK,     UNK,     OK,      OK,      OK,      OK,       OK,      OK];
    UPLOAD_REFUSED      = [OK,       OK,         REFUSED,  REFUSED, OK,      OK,      OK,      OK,       OK,      OK];
}

/// For what skillcheck itself could not read.
pub const NOT_CHECKED: Fates = Fates([UNK; Target::COUNT]);
