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
    let output = command.args(args).output().unwrap();
    assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
