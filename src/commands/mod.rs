//! What each command does, under the command's name, with its own report. `lint` is `engine` and `output`.
#[cfg(feature = "network")]
pub mod api;
pub mod audit;
pub mod diff;
pub mod doctor;
pub mod explain;
pub mod hosts;
pub mod init;
pub mod list;
pub mod pack;
#[cfg(feature = "network")]
pub mod remote;
#[cfg(any(feature = "network", feature = "mcp"))]
pub mod search;
pub mod show;
pub mod split;
pub mod tokens;
#[cfg(feature = "network")]
pub mod triggers;
#[cfg(feature = "network")]
pub mod upload;
pub mod watch;
