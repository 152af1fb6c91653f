//! What Claude Code's documentation and changelog say about its loader.

use crate::hosts::condition::{Delimiter, Parsing, Yaml};
use crate::hosts::effect::{Effect, FROM_BODY, NO_FIELDS, OK, UNKNOWN};

pub fn parsing(parsing: Parsing) -> Effect {
    match parsing {
        Parsing::ByteOrderMark | Parsing::NoName => OK,
        Parsing::NoFrontmatter | Parsing::NoDescription => FROM_BODY,
        Parsing::TextAbove(_)
        | Parsing::Opening(Delimiter::TextAfter | Delimiter::NotDashes, _)
        | Parsing::Closing(Delimiter::NotDashes, _)
        | Parsing::Unclosed => NO_FIELDS,
        Parsing::Yaml { mistake: Yaml::Invalid, lines, .. } if lines.trim().lines().count() > 1 => NO_FIELDS,
        Parsing::Yaml { mistake: Yaml::NotText | Yaml::HintIsCollection | Yaml::ToolsAsList, .. } => OK,
        _ => UNKNOWN,
    }
}
