//! The GitHub action and the pre-commit hooks.

mod action;
mod download;
mod pre_commit;
