//! The real git, in a scratch project and with none of the user's settings.

use std::process::Command;

use crate::support::Project;

/// Runs git in `folder` of the project, whose root is also the home folder. Returns what it prints.
#[track_caller]
pub fn git(project: &Project, folder: &str, args: &[&str]) -> String {
    let mut command = Command::new("git");
    command.current_dir(project.path(folder)).env_clear().env("HOME", project.root()).env("GIT_CONFIG_NOSYSTEM", "1");
    command.envs(["PATH", "SYSTEMROOT"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    for setting in ["user.name=test", "user.email=test@example.org", "protocol.file.allow=always"] {
        command.args(["-c", setting]);
    }
    let output = command.args(args).output().expect("this test needs git");
    assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Commits all files of the project, on the branch `main` if it is the first commit.
pub fn commit(project: &Project) {
    if !project.path(".git").exists() {
        git(project, ".", &["init", "-q", "-b", "main"]);
    }
    git(project, ".", &["add", "-A"]);
    git(project, ".", &["commit", "-qm", "change", "--allow-empty"]);
}

/// Commits a submodule at `path` of the repository in `top`, and leaves it as a plain `git clone` does.
pub fn add_empty_submodule(project: &Project, top: &str, path: &str) {
    std::fs::create_dir_all(project.path(top).join(path)).unwrap();
    for (key, value) in [("path", path), ("url", "../library")] {
        git(project, top, &["config", "--file=.gitmodules", &format!("submodule.{path}.{key}"), value]);
    }
    git(project, top, &["update-index", "--add", "--cacheinfo", &format!("160000,{},{path}", "1".repeat(40))]);
    git(project, top, &["add", ".gitmodules"]);
    git(project, top, &["commit", "-qm", "submodule"]);
}
