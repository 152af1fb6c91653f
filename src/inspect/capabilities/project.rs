//! Which files of an ordinary project are for its agents. The application's own source is not examined.

use std::path::Path;

use super::{Capability, CapabilityKind, plugin_folder_of};
use crate::package::discover::is_host_folder;
use crate::package::plugin::is_manifest_folder;

/// `path` starts at the project's folder.
pub fn is_agent_file(path: &str) -> bool {
    let top = Path::new(path.split('/').next().unwrap_or(path));
    (path.starts_with('.') && is_host_folder(top))
        || is_manifest_folder(top)
        || plugin_folder_of(Path::new(path)) == Some(Path::new(""))
}

/// Whether `capability` is something that starts by itself, and names the file at `path`.
pub fn is_run_by(capability: &Capability, path: &str) -> bool {
    matches!(capability.kind, CapabilityKind::Hook | CapabilityKind::Setting | CapabilityKind::Command)
        && may_run(&capability.value.replace('\\', "/"), path)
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
