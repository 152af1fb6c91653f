//! A scratch project, and the binary run inside it.

pub mod archive;
pub mod git;
pub mod markdown;
pub mod mock;
pub mod process;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const DESCRIPTION: &str = "Writes weekly reports. Use when the user asks for a status report.";

/// A SKILL.md that passes every target. `fields` are whole lines of frontmatter; the body starts on the line after `---`.
pub fn skill_text(name: &str, fields: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: {DESCRIPTION}\n{fields}---\n{body}")
}

/// A path from the top of this repository.
pub fn repository(path: &str) -> PathBuf {
    // In a build for Wine, the folder has no drive yet.
    std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap().join(path)
}

pub struct Project(TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A copy of `testdata/demo`.
    pub fn demo() -> Self {
        let project = Self::new();
        project.copy_from(&repository("testdata/demo"));
        project
    }

    /// Adds the files of `folder` to the project.
    pub fn copy_from(&self, folder: &Path) {
        for entry in walkdir::WalkDir::new(folder).min_depth(1).into_iter().map(Result::unwrap) {
            let copy = self.root().join(entry.path().strip_prefix(folder).unwrap());
            if entry.file_type().is_dir() { fs::create_dir_all(copy) } else { fs::copy(entry.path(), copy).map(drop) }
                .unwrap();
        }
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn symlink(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn set_mode(&self, path: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Writes `folder/SKILL.md`, named after its folder.
    pub fn skill(&self, folder: &str, fields: &str, body: &str) -> &Self {
        self.write(&format!("{folder}/SKILL.md"), skill_text(folder.rsplit('/').next().unwrap(), fields, body))
    }

    /// The binary with a cleared environment, in which no real API can be reached.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillcheck"));
        command.args(args).current_dir(self.root()).env_clear().env("ANTHROPIC_BASE_URL", "http://127.0.0.1:0");
        command.env("OPENAI_BASE_URL", "http://127.0.0.1:0");
        command.envs(["PATH", "SYSTEMROOT"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command
    }

    /// The variables that make `folder` of the project the user's home.
    pub fn as_home(&self, folder: &str) -> [(&'static str, PathBuf); 2] {
        ["HOME", "USERPROFILE"].map(|name| (name, self.path(folder)))
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// Runs the binary while it may not read `folder`. Root may read anything, so root runs it as another user.
    #[cfg(unix)]
    pub fn run_without_access_to(&self, folder: &str, args: &[&str]) -> Run {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        use std::os::unix::process::CommandExt;

        const NOBODY: u32 = 65_534;
        let set_mode = |path: &Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
        let mut command = self.command(args);
        if self.root().metadata().unwrap().uid() == 0 {
            // The other user may not reach the build folder, so the binary goes into the project. `cp` makes the copy,
            // because a file that this process has open for writing cannot be run while another test forks.
            let copy = self.path("skillcheck");
            assert!(Command::new("cp").arg(command.get_program()).arg(&copy).status().unwrap().success());
            set_mode(self.root(), 0o755);
            command = Command::new(copy);
            command.args(args).current_dir(self.root()).env_clear().uid(NOBODY).gid(NOBODY);
        }
        set_mode(&self.path(folder), 0);
        let output = command.output().unwrap();
        set_mode(&self.path(folder), 0o755);
        output.into()
    }

    /// What `lint` finds, each as `severity rule path:line`.
    pub fn findings(&self, args: &[&str]) -> Vec<String> {
        self.run(&[&["lint", "--format", "json"], args].concat()).findings()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Run {
    /// The diagnostics of a JSON report, each as `severity rule path:line`.
    pub fn findings(&self) -> Vec<String> {
        let report = self.json();
        let brief = |found: &Value| {
            let line = found["line"].as_u64().map(|line| format!(":{line}")).unwrap_or_default();
            let [severity, rule, path] = ["severity", "rule", "path"].map(|field| found[field].as_str().unwrap());
            format!("{severity} {rule} {path}{line}")
        };
        report["diagnostics"].as_array().unwrap().iter().map(brief).collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }
}

/// Each item of a report's list, as its `fields` with a space between them.
pub fn each<const N: usize>(list: &Value, fields: [&str; N]) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| fields.map(|field| item[field].as_str().unwrap()).join(" ")).collect()
}

/// Compares `text` with `snapshots/NAME.snap`.
#[track_caller]
pub fn assert_snapshot(name: &str, text: &str) {
    assert_snapshot_in("snapshots", name, text);
}

#[track_caller]
pub fn assert_snapshot_in(folder: &str, name: &str, text: &str) {
    let folder = repository(folder);
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}
