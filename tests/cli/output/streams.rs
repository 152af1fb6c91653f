//! Colour, and readers that stop reading.

use crate::support::{Project, Run};

#[test]
fn colour_is_for_terminals_unless_the_environment_says_otherwise() {
    let project = Project::demo();
    let has_colour = |variables: &[&str], args: &[&str]| {
        let mut command = project.command(args);
        let run = Run::from(command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap());
        (run.stdout + &run.stderr).contains('\x1b')
    };
    for args in [&["lint"][..], &["lint", "--format", "concise"], &["lint", "nowhere"]] {
        assert!(has_colour(&["CLICOLOR_FORCE"], args), "{args:?}");
        assert!(!has_colour(&[], args) && !has_colour(&["CLICOLOR_FORCE", "NO_COLOR"], args), "{args:?}");
    }
    assert!(!has_colour(&["CLICOLOR_FORCE"], &["lint", "--format", "json"]));
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let project = Project::demo();
    let cases: [(&[&str], i32); 6] = [
        (&["lint"], 1),
        (&["lint", "--format", "json"], 1),
        (&["lint", "--diff"], 1),
        (&["lint", "skills/release-notes"], 0),
        (&["lint", "nowhere"], 2),
        (&["explain"], 0),
    ];
    for (args, code) in cases {
        let (_, closed) = std::io::pipe().unwrap();
        let status = project.command(args).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(status.code(), Some(code), "{args:?}");
    }
}
