//! The skill that this repository ships.

use crate::support::{Project, repository};

#[test]
fn it_passes_every_target() {
    let folder = repository("skills/writing-skills");
    let run = Project::new().run(&["lint", folder.to_str().unwrap(), "--target", "all", "--strict"]);
    assert_eq!((run.code, run.stdout.as_str()), (0, "Checked 1 skill: no findings. Targets: all.\n"));
}

#[test]
fn every_command_and_flag_that_it_teaches_exists() {
    const TEXT: &str = include_str!("../../../skills/writing-skills/SKILL.md");
    let commands: Vec<&str> = TEXT.split('`').filter_map(|code| code.strip_prefix("skillcheck ")).collect();
    assert!(!commands.is_empty());
    for command in commands {
        let help = Project::new().run(&[command.split(' ').next().unwrap(), "--help"]);
        assert_eq!(help.code, 0, "{command}");
        assert!(command.split(' ').filter(|word| word.starts_with("--")).all(|flag| help.stdout.contains(flag)));
    }
}
