//! `skillcheck lint --watch`.

use std::fs;

use crate::support::Project;
use crate::support::process::{self, Process};

const BROKEN: &str = "See [the guide](references/guide.md).\n";

fn watch(project: &Project, args: &[&str]) -> Process {
    Process::start(project.command(&[&["lint", "--watch", "--format", "concise"], args].concat()), process::line)
}

fn wait_for(watch: &Process, words: &str) {
    while !watch.next().contains(words) {}
}

#[test]
fn it_follows_edits_and_folders_that_come_and_go() {
    let project = Project::new();
    project.skill("skills/notes", "", "Write.\n");
    let watch = watch(&project, &[]);
    wait_for(&watch, "Checked 1 skill: no findings.");
    project.skill("skills/notes", "", BROKEN);
    wait_for(&watch, "error[broken-link]");
    project.write("skills/notes/references/guide.md", "Be brief.\n");
    wait_for(&watch, "no findings");
    project.skill("more/skills/minutes", "", "Listen.\n");
    wait_for(&watch, "Checked 2 skills");
    fs::remove_dir_all(project.path("skills")).unwrap();
    wait_for(&watch, "Checked 1 skill");
}

#[test]
fn it_follows_the_config_above_and_outlives_a_broken_one() {
    let project = Project::new();
    project.skill("skills/notes", "", BROKEN);
    let watch = watch(&project, &["skills/notes/SKILL.md"]);
    wait_for(&watch, "1 error");
    project.write("skillcheck.toml", "ignore = [\n");
    wait_for(&watch, "error: skillcheck.toml:");
    project.write("skillcheck.toml", "ignore = [\"broken-link\"]\n");
    wait_for(&watch, "no findings");
}

#[test]
fn a_mistyped_path_or_a_flag_that_writes_ends_it_at_once() {
    let project = Project::new();
    project.skill("notes", "", "Write.\n");
    for argument in ["mistyped", "--fix"] {
        assert_eq!(watch(&project, &[argument]).finish(), 2);
    }
}

#[cfg(unix)] // Needs a pipe that closes as on Unix.
#[test]
fn it_ends_when_its_reader_goes_away() {
    use std::io::BufReader;
    use std::process::Stdio;

    let project = Project::new();
    project.skill("notes", "", "Write.\n");
    let mut command = project.command(&["lint", "--watch"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let first = process::line(&mut BufReader::new(child.stdout.take().unwrap()));
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_eq!(first.unwrap(), "Checked 1 skill: no findings. Targets: spec.");
}
