//! Applies fixes in memory, and then writes each changed file once. A fix that would add a finding is left out.

mod manifest;
mod names;
mod rewrite;
mod skill;

pub use manifest::plan_manifest;
pub use names::keep_names_distinct;
pub use rewrite::Rewrite;
#[cfg(feature = "lsp")]
pub use skill::fixable;
pub use skill::{FixScope, plan};

#[derive(Default)]
pub struct FixPlan {
    pub files: Vec<Rewrite>,
    /// The number of findings that it fixes.
    pub count: usize,
    /// The number of fixes that would do more harm than good.
    pub left_out: usize,
    /// The skill's new name, if it gets one.
    new_name: Option<String>,
}
