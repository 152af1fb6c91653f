//! What each command does, under the command's name, with its own report. `lint` is `engine` and `output`.
pub mod api;
pub mod audit;
pub mod diff;
pub mod doctor;
pub mod explain;
pub mod hosts;
pub mod pack;
pub mod remote;
pub mod search;
pub mod show;
pub mod split;
pub mod tokens;
pub mod triggers;
pub mod upload;
pub mod watch;
