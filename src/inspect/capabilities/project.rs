//! Which files of an ordinary project are for its agents. The application's own source is not examined.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Capability, CapabilityKind, plugin_folder_of};
use crate::fs::FileSource;
use crate::package::discover::is_host_folder;
use crate::package::plugin::is_manifest_folder;
use crate::package::skill::{File, mentions};
use crate::paths;

/// `path` starts at the project's folder.
pub fn is_agent_file(path: &str) -> bool {
    let top = Path::new(path.split('/').next().unwrap_or(path));
    (path.starts_with('.') && is_host_folder(top))
        || is_manifest_folder(top)
        || plugin_folder_of(Path::new(path)) == Some(Path::new(""))
}

/// Whether `capability` is something that starts by itself, and names the file at `path`.
pub fn is_run_by(capability: &Capability, path: &str) -> bool {
    starts_by_itself(capability) && may_run(&capability.value.replace('\\', "/"), path)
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

/// The scripts in `folder` that the `declared` hooks, servers and commands start, and those that these start in turn.
pub fn started_scripts(files: &dyn FileSource, folder: &Path, declared: &[Capability]) -> BTreeSet<PathBuf> {
    const MAX_SCRIPTS: usize = 500;
    let (mut started, real_folder) = (BTreeSet::new(), files.canonicalize(folder).unwrap_or(folder.to_owned()));
    let mut pending: Vec<(PathBuf, String)> =
        declared.iter().filter(|it| starts_by_itself(it)).map(|it| (folder.to_owned(), it.value.clone())).collect();
    while let Some((beside, text)) = pending.pop().filter(|_| started.len() < MAX_SCRIPTS) {
        for mention in mentions::scan(&text, 0).filter(|it| File::has_script_name(it.text)) {
            // A variable stands for the script's own folder, or for the project's.
            let path = mention.text.split_once('/').filter(|(first, _)| first.is_empty() || first.contains('$'));
            let path = path.map_or(mention.text, |(_, rest)| rest);
            for script in [&beside, folder].map(|base| paths::normalize(&base.join(path))) {
                let is_inside = || files.canonicalize(&script).is_ok_and(|real| real.starts_with(&real_folder));
                if files.is_file(&script) && is_inside() && started.insert(script.clone()) {
                    pending.extend(files.read_source(&script).map(|it| (script.with_file_name(""), it.text)));
                }
            }
        }
    }
    started
}

fn starts_by_itself(capability: &Capability) -> bool {
    matches!(capability.kind, CapabilityKind::Hook | CapabilityKind::Setting | CapabilityKind::Command)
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
