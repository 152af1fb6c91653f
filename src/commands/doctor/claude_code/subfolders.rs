//! The `.claude/skills` folders below the start folder, which Claude Code loads only later.

use crate::commands::doctor::reader::InstalledReader;
use crate::commands::doctor::skill::{Cause, InstallScope, InstalledSkill, Problem};
use crate::fs::{FileKind, Next};
use crate::paths;

const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 20_000;
const SKIPPED: [&str; 5] = ["build", "dist", "node_modules", "target", "vendor"];

pub fn add(reader: &InstalledReader, skills: &mut Vec<InstalledSkill>) {
    let machine = reader.machine;
    // Below a home folder there are other projects, not parts of this one.
    if machine.home.starts_with(&machine.start) {
        return;
    }
    let (mut folders, mut entry_count) = (Vec::new(), 0);
    machine.files.walk(&machine.start, &mut |entry| {
        entry_count += 1;
        let Ok(entry) = entry else { return Next::Continue };
        let name = paths::name_of(&entry.path);
        if name == ".claude" && entry.depth > 1 && entry.kind == FileKind::Folder {
            folders.push(entry.path.clone());
        }
        if entry_count > MAX_ENTRIES {
            Next::Stop
        } else if name.starts_with('.') || entry.depth > MAX_DEPTH || SKIPPED.contains(&name) {
            Next::Skip
        } else {
            Next::Continue
        }
    });
    folders.sort();
    for folder in folders {
        let parent = machine.show(folder.parent().unwrap_or(&folder));
        let reason = format!("it is listed only after the model uses a file in {parent}");
        let help = format!("start Claude Code in {parent}, or move the skill to .claude/skills");
        for mut skill in reader.own_folder(&folder.join("skills"), InstallScope::Project) {
            skill.hide(Problem::new(Cause::Subfolder, &reason, &help));
            skills.push(skill);
        }
    }
}
