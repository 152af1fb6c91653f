//! The changed files that a plugin's hooks and servers may run.

use std::path::Path;

use super::base::DiffInput;
use super::result::Change;
use super::sides::Sides;
use super::skill::SkillChange;
use crate::inspect::capabilities::{Capability, CapabilityKind};
use crate::paths;

/// The changed files in `folder` that a hook or a server of `declared` names, or whose `hooks` folder it names. A
/// skill's files are left out, because the skill has its own section.
pub fn changed(
    input: &DiffInput,
    sides: &Sides,
    skills: &[SkillChange],
    [old_folder, folder]: [&Path; 2],
    declared: &[Vec<Capability>; 2],
) -> Vec<(String, Change)> {
    let hooks: Vec<&Capability> = declared.iter().flatten().filter(|it| it.kind == CapabilityKind::Hook).collect();
    let commands: Vec<String> = hooks.iter().map(|hook| hook.value.replace('\\', "/")).collect();
    let is_in_skill = |file: &Path| {
        let has_it = |skill: &SkillChange| skill.files.iter().any(|(path, _)| skill.path.join(path) == file);
        skills.iter().filter(|skill| file.starts_with(&skill.path)).any(has_it)
    };
    let change = |file: &Path| {
        let path = paths::relative(file, folder);
        let is_run = commands.iter().any(|command| may_run(command, &path))
            && !hooks.iter().any(|hook| hook.file == file)
            && !is_in_skill(file);
        let places = is_run.then(|| [(&sides.old, old_folder.join(&path)), (&sides.new, file.to_owned())])?;
        let exists = places.each_ref().map(|(side, file)| side.tree.is_file(file));
        let has_only_moved = old_folder != folder && {
            let [old, new] = places.map(|(side, file)| side.tree.read_source(&file).ok());
            old.zip(new).is_some_and(|(old, new)| !new.text.is_empty() && old.text.lines().eq(new.text.lines()))
        };
        (exists.contains(&true) && !has_only_moved).then(|| (path, Change::new(exists)))
    };
    input.difference.paths().filter(|file| file.starts_with(folder)).filter_map(change).collect()
}

/// A hook's script often starts others beside it, so one file of a `hooks` folder stands for all.
fn may_run(command: &str, path: &str) -> bool {
    let hooks_folder = format!("/{path}").find("/hooks/").map(|at| &path[..at + "hooks/".len()]);
    let name = hooks_folder.unwrap_or(path);
    command.match_indices(name).any(|(at, _)| {
        let is_whole = hooks_folder.is_some() || !command[at + name.len()..].starts_with(is_in_name);
        is_whole && is_at_top(&command[..at])
    })
}

/// Whether a path that follows `before` starts in the plugin's folder: it stands alone, or after `./` or a variable.
fn is_at_top(before: &str) -> bool {
    let Some(parent) = before.strip_suffix('/') else { return !before.ends_with(is_in_name) };
    let rest = parent.trim_end_matches(is_in_name);
    matches!(&parent[rest.len()..], "" | ".") || rest.ends_with('$')
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | '.')
}

#[cfg(test)]
mod tests {
    use super::may_run;

    #[test]
    fn a_command_names_a_file_from_the_top_of_the_plugin() {
        for command in ["bin/a.sh", "sh ./bin/a.sh -v", "\"${ROOT}/bin/a.sh\"", "$ROOT/bin/a.sh", "\"$ROOT\"/bin/a.sh"]
        {
            assert!(may_run(command, "bin/a.sh"), "{command}");
        }
        for command in ["sbin/a.sh", "bin/a.sh.old", "${ROOT}/other/bin/a.sh", "../bin/a.sh", "bin/b.sh"] {
            assert!(!may_run(command, "bin/a.sh"), "{command}");
        }
        assert!(may_run("$ROOT/.claude/hooks/a.sh", ".claude/hooks/lib/b.sh"));
        assert!(!may_run("$ROOT/.claude/hooks/a.sh", "hooks/useForm.ts"));
    }
}
