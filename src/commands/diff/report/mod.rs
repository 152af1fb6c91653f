//! The reports of `skillcheck diff`. The patches that `--diff` prints are in `report::diff`.
//!
//! `sections` decides what people are told. `text` and `markdown` only lay that out.

mod document;
pub mod json;
pub mod markdown;
mod sections;
mod skill;
pub mod text;
