//! Where the facts about each host come from, and when they were last checked.

use crate::target::Target;

pub const CHECKED: &str = "2026-12-25";

/// The sources of the facts about a host.
pub fn for_host(target: Target) -> &'static str {
    match target {
        Target::Spec => "agentskills.io/specification (2026-08-04), as skills-ref 0.1.1 checks it when run",
        Target::ClaudeCode => "its documentation up to 2.1.319, its changelog and users' reports; not run",
        Target::ClaudeAi => "its documentation, and error messages that users report; no upload was tried",
        Target::Api => "its documentation (2026-08-22) and the official SDKs; no request was sent",
        Target::Codex => "release 0.177.3, run, and its source",
        Target::Gemini => "release 0.61.0, run, and its source",
        Target::OpenCode => "its source at 01e729a9; not run",
        Target::VsCode => "its documentation (2026-07-29) and its source at 004b38b6; not run",
        Target::CopilotCli => "its changelog (2026-08-03) and users' reports; not run",
        Target::NpxSkills => "the source of release 1.7.4; not run",
    }
}
