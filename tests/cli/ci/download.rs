//! The action and the hook `skillcheck-binary` download a release's binary from a loopback server, or else build.
#![cfg(unix)] // Needs file modes and a shell.

use std::fs;
use std::io::BufReader;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use crate::support::git::git;
use crate::support::mock::{Reply, Request};
use crate::support::{Project, Run, repository};

const RELEASE: &str = "site/owner/skillcheck/releases/download/v9.8.7";
const SCRIPTS: [&str; 4] = ["install/download.sh", "install/hook.sh", "install/sources.sh", "action/install.sh"];
/// Stands in for cargo: writes a program into the folder after `--root`.
const CARGO: &str = r#"#!/bin/sh
while [ "$1" != --root ]; do shift; done
mkdir -p "$2/bin" && printf '#!/bin/sh\necho built "$@"\n' >"$2/bin/skillcheck" && chmod +x "$2/bin/skillcheck"
"#;

/// A checkout of skillcheck, and a server with the release that was made from it.
struct Release {
    project: Project,
    server: String,
    archive: String,
}

impl Release {
    fn new(program: &str) -> Self {
        let project = Project::new();
        for script in SCRIPTS {
            project.write(&format!("checkout/scripts/{script}"), fs::read(repository("scripts").join(script)).unwrap());
        }
        project.write("checkout/Cargo.toml", "[package]\nversion = \"9.8.7\"\n").write("checkout/Cargo.lock", "");
        project.write("checkout/src/main.rs", "").write("checkout/rules/a.md", "");
        let system = if cfg!(target_os = "macos") { "apple-darwin" } else { "unknown-linux-gnu" };
        let name = format!("skillcheck-9.8.7-{}-{system}", std::env::consts::ARCH);
        for (path, text) in [(&*format!("{RELEASE}/{name}/skillcheck"), program), ("tools/cargo", CARGO)] {
            project.write(path, text);
            fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let release = Self { server: serve(project.path("site")), archive: format!("{name}.tar.gz"), project };
        let publish = format!(
            "(cd checkout && bash scripts/install/sources.sh) >{RELEASE}/SOURCES && cd {RELEASE} && \
             tar -czf {name}.tar.gz {name} && (sha256sum *.gz || shasum -a 256 *.gz) >SHA256SUMS"
        );
        assert!(release.bash().args(["-c", &publish]).status().unwrap().success());
        git(&release.project, "checkout", &["init", "--quiet"]);
        let origin = format!("{}/owner/skillcheck.git", release.server);
        git(&release.project, "checkout", &["remote", "add", "origin", &origin]);
        release
    }

    fn working() -> Self {
        Self::new("#!/bin/sh\necho released \"$@\"\n")
    }

    fn bash(&self) -> Command {
        let path = std::env::var_os("PATH").unwrap();
        let tools = std::env::split_paths(&path).filter(|folder| !folder.join("skillcheck").exists());
        let path = std::env::join_paths([self.project.path("tools")].into_iter().chain(tools)).unwrap();
        let mut command = Command::new("bash");
        command.current_dir(self.project.root()).env_clear().env("PATH", path);
        command
    }

    fn hook(&self) -> Run {
        self.bash().args(["checkout/scripts/install/hook.sh", "lint", "a b"]).output().unwrap().into()
    }

    /// What the action's first step outputs for the next.
    fn find(&self) -> String {
        self.project.write("output", "");
        let mut command = self.bash();
        command.args(["checkout/scripts/action/install.sh", "find"]);
        command.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("ACTION_REPOSITORY", "owner/skillcheck")]);
        command.env("GITHUB_SERVER_URL", &self.server);
        for (variable, path) in [
            ("GITHUB_ACTION_PATH", "checkout"),
            ("RUNNER_TEMP", "runner temp"),
            ("GITHUB_OUTPUT", "output"),
            ("GITHUB_PATH", "path"),
        ] {
            command.env(variable, self.project.path(path));
        }
        assert!(command.output().unwrap().status.success());
        self.project.read("output")
    }

    fn assert_builds_because(&self, reason: &str) {
        let run = self.hook();
        assert!(run.stdout == "built lint a b\n" && run.stderr.contains(reason), "{}{}", run.stdout, run.stderr);
        assert!(self.find().starts_with("key="));
        assert_eq!(fs::read_dir(self.project.path("runner temp/skillcheck/bin")).unwrap().count(), 0);
    }
}

fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let Some(request) = Request::read(&mut BufReader::new(&stream)) else { continue };
            let file = fs::read(folder.join(request.path().trim_start_matches('/')));
            file.map_or_else(|_| Reply::new(404, ""), |bytes| Reply::new(200, bytes)).write(&stream);
        }
    });
    url
}

#[test]
fn a_release_is_downloaded_once_and_nothing_is_built() {
    let release = Release::working();
    assert_eq!(release.find(), "");
    assert!(release.project.read("runner temp/skillcheck/bin/skillcheck").contains("released"));
    assert_eq!(release.hook().stdout, "released lint a b\n");
    fs::remove_dir_all(release.project.path("site")).unwrap();
    let again = release.hook();
    assert_eq!((again.stdout.as_str(), again.stderr.as_str()), ("released lint a b\n", ""));
}

#[test]
fn without_a_release_it_is_built() {
    let release = Release::working();
    fs::remove_dir_all(release.project.path("site")).unwrap();
    release.assert_builds_because("release 9.8.7 cannot be downloaded");
}

#[test]
fn a_commit_after_the_release_is_built() {
    let release = Release::working();
    release.project.write("checkout/src/main.rs", "newer");
    release.assert_builds_because("differs from release 9.8.7");
}

#[test]
fn an_archive_with_another_checksum_is_never_run() {
    let release = Release::new("#!/bin/sh\ntouch \"${0%%/checkout/*}/ran\"\n");
    release.project.write(&format!("{RELEASE}/SHA256SUMS"), format!("{}  {}\n", "0".repeat(64), release.archive));
    release.assert_builds_because("does not match its checksum");
    assert!(!release.project.path("ran").exists());
}

#[test]
fn a_binary_that_does_not_start_is_built() {
    Release::new("#!/bin/sh\nexit 127\n").assert_builds_because("does not run here");
}

#[test]
fn a_clone_of_a_folder_is_built() {
    let release = Release::working();
    git(&release.project, "checkout", &["remote", "set-url", "origin", "../elsewhere"]);
    let run = release.hook();
    assert!(run.stdout == "built lint a b\n" && run.stderr.contains("no HTTPS address"), "{}", run.stderr);
}
