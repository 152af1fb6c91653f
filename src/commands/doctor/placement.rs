//! Explains why a host does not find a file in its own skills folder.

use std::path::Path;

use super::reader::InstalledReader;
use super::scan::{Candidate, CandidateKind};
use super::skill::{Cause, Problem};
use crate::hosts::Outcome;
use crate::hosts::claude_code::names;
use crate::hosts::condition::{Condition, Layout};
use crate::paths;
use crate::text::words::quote;

/// `None` if the host finds the candidate in the skills folder `root`.
pub fn problem(reader: &InstalledReader, root: &Path, candidate: &Candidate, is_in_plugin: bool) -> Option<Problem> {
    let (host, folder) = (reader.target.title(), reader.machine.show(&root.join(&candidate.name)));
    let (cause, reason, help) = match candidate.kind {
        CandidateKind::InFolder => return in_folder(reader, root, candidate, is_in_plugin),
        CandidateKind::LooseFile => (
            Cause::WrongFileName,
            format!("it is a single file, and {host} loads only a folder with a SKILL.md"),
            format!("move it to {folder}/SKILL.md"),
        ),
        CandidateKind::Archive => {
            (Cause::WrongFileName, format!("{host} does not open archives"), format!("unpack it to {folder}"))
        }
        CandidateKind::BrokenLink => (
            Cause::Unreadable,
            "it is a symlink to a folder that does not exist".to_owned(),
            "point the symlink at the skill's folder, or remove it".to_owned(),
        ),
    };
    Some(Problem::new(cause, reason, help))
}

fn in_folder(reader: &InstalledReader, root: &Path, candidate: &Candidate, is_in_plugin: bool) -> Option<Problem> {
    let is_reserved = names::is_reserved_folder(&candidate.name) || names::is_refused(&candidate.name);
    let reserved = (is_reserved && !is_in_plugin).then_some(Layout::ReservedFolder);
    let is_rejected =
        |layout: &Layout| (reader.target.host().effect)(Condition::Layout(*layout)).outcome == Outcome::Rejected;
    let layout = candidate.layouts.iter().copied().chain(reserved).find(is_rejected)?;
    let (host, root) = (reader.target.title(), reader.machine.show(root));
    let move_up = format!("move its folder directly into {root}");
    let (cause, reason, help) = match layout {
        Layout::FileNameCase | Layout::FileName => (
            Cause::WrongFileName,
            format!("its file is named {}, and {host} loads only `SKILL.md`", quote(paths::name_of(&candidate.file))),
            "rename the file to SKILL.md".to_owned(),
        ),
        Layout::NoOwnFolder => {
            (Cause::WrongFolder, "its SKILL.md has no folder of its own".into(), format!("move it to {root}/NAME/"))
        }
        Layout::InCategory { .. } => {
            (Cause::WrongFolder, format!("it is nested too deep in {root} for {host} to find it"), move_up)
        }
        Layout::InAnotherSkill { .. } | Layout::SecondSkillFile => {
            (Cause::WrongFolder, format!("it is inside another skill, where {host} does not look"), move_up)
        }
        Layout::DotFolder => (
            Cause::WrongFolder,
            format!("{host} skips a folder whose name starts with `.`"),
            "rename the folder".to_owned(),
        ),
        Layout::ReservedFolder => (
            Cause::WrongFolder,
            format!("{host} does not allow {} as the name of a skill's folder", quote(&candidate.name)),
            "rename the folder".to_owned(),
        ),
        Layout::LinkedFolder => (
            Cause::WrongFolder,
            format!("its folder is a symlink, which {host} does not follow"),
            "replace the symlink with a copy".to_owned(),
        ),
        Layout::LinkedFile => (
            Cause::WrongFileName,
            format!("its SKILL.md is a symlink, which {host} does not follow"),
            "replace the symlink with a copy, or link the whole folder".to_owned(),
        ),
        Layout::Unreadable => return None,
    };
    Some(Problem::new(cause, reason, help))
}
