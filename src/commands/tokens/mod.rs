//! `skillcheck tokens`: what skills add to the model's context.
pub mod report;
pub mod sets;
