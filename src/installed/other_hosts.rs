//! The hosts whose settings and plugins are not read: only their folders are.

use std::path::PathBuf;

use super::installation::{Collected, hide_second_links, hide_shadowed};
use super::machine::Machine;
use super::misplaced;
use super::reader::Reader;
use super::skill::Scope;
use crate::hosts::Target;

/// The skills folders that a host reads in the home folder. The first wins if two have a skill with one name.
pub fn home_folders(target: Target) -> &'static [&'static str] {
    match target {
        Target::ClaudeCode => &[".claude/skills"],
        Target::Codex => &[".agents/skills", ".codex/skills"],
        Target::Gemini => &[".agents/skills", ".gemini/skills"],
        Target::OpenCode => &[".config/opencode/skills", ".opencode/skills", ".agents/skills", ".claude/skills"],
        Target::VsCode => &[".copilot/skills", ".agents/skills", ".claude/skills"],
        Target::CopilotCli => &[".copilot/skills", ".agents/skills"],
        Target::OpenClaw => &[".agents/skills", ".openclaw/skills"],
        Target::Hermes => &[".hermes/skills"],
        Target::Cursor => &[".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"],
        Target::Spec | Target::ClaudeAi | Target::Api | Target::NpxSkills | Target::OpenAiApi => &[],
    }
}

pub fn collect(machine: &Machine, target: Target) -> Collected {
    let top = match target {
        Target::OpenCode | Target::CopilotCli => machine.project(),
        _ => &machine.start,
    };
    let mut roots: Vec<(Scope, PathBuf)> = Vec::new();
    let personal: Vec<PathBuf> = home_folders(target).iter().map(|name| machine.home.join(name)).collect();
    for folder in machine.folders_up_to(top) {
        let in_project = target.host().project_folders.iter().map(|name| folder.join(name));
        roots.extend(in_project.filter(|root| !personal.contains(root)).map(|root| (Scope::Project, root)));
    }
    roots.extend(personal.iter().map(|root| (Scope::Personal, root.clone())));

    let reader = Reader::new(machine, target);
    let mut skills = roots.iter().flat_map(|(scope, root)| reader.own_folder(root, *scope)).collect();
    hide_second_links(machine, &mut skills);
    hide_shadowed(machine, &mut skills);
    let roots: Vec<PathBuf> = roots.into_iter().map(|(_, root)| root).collect();
    misplaced::add(&reader, &roots, personal.first().unwrap_or(&machine.home), &mut skills);
    let note = format!("Only the skills folders of {} are checked, not its settings or plugins.", target.title());
    Collected { skills, notes: vec![note], ..Collected::default() }
}
