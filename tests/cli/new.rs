//! `new` and `completions`.

use crate::support::{DESCRIPTION, Project};

#[test]
fn a_new_skill_lacks_only_its_instructions() {
    let awkward = "Reads \"a: b\" #tags, C:\\x and it's\nlike. Use when asked.";
    for (name, description) in [("skills/fill-forms", DESCRIPTION), ("1984", awkward), ("null", "Use when: asked.")] {
        let project = Project::new();
        let run = project.run(&["new", name, "--description", description]);
        assert_eq!((run.code, run.stdout), (0, format!("Created {name}/SKILL.md.\n")));
        assert_eq!(project.findings(&["--target", "all"]), [format!("warning empty-body {name}/SKILL.md:10")]);
        let text = project.read(&format!("{name}/SKILL.md"));
        let fields: serde_yaml::Value = serde_yaml::from_str(text.split("---").nth(1).unwrap()).unwrap();
        assert_eq!(fields["description"], description.replace('\n', " "));
    }
}

#[test]
fn an_empty_or_invalid_description_is_reported() {
    let project = Project::new();
    assert_eq!(project.run(&["new", "fill-forms"]).code, 0);
    assert_eq!(project.findings(&["--quiet"]), ["error missing-description fill-forms/SKILL.md:3"]);
    let run = project.run(&["new", "draw-maps", "--description", &DESCRIPTION.repeat(20)]);
    assert!(run.code == 1 && run.stdout.contains("description-too-long"), "{}", run.stdout);
}

#[test]
fn a_bad_name_is_refused_with_a_good_one() {
    let project = Project::new();
    for (name, ending) in [("Fill_Forms", "try `fill-forms`"), ("claude-notes", "try `notes`"), ("보고서", "`claude`")]
    {
        let run = project.run(&["new", name]);
        assert!(run.code == 2 && run.stderr.trim_end().ends_with(ending), "{}", run.stderr);
    }
    assert_eq!(project.root().read_dir().unwrap().count(), 0);
}

#[test]
fn nothing_is_overwritten() {
    let project = Project::new();
    for (name, file) in [("one", "one/SKILL.md"), ("two", "two/skill.md"), ("three", "three")] {
        let run = project.write(file, "Mine.").run(&["new", name]);
        assert!(run.code == 2 && run.stderr.contains("already exists"), "{}", run.stderr);
        assert_eq!(project.read(file), "Mine.");
    }
}

#[test]
fn completions_know_the_flags_targets_and_rules() {
    let script = |shell| Project::new().run(&["completions", shell]).stdout;
    for shell in ["bash", "zsh", "fish"] {
        let script = script(shell);
        assert!(
            ["write-baseline", "npx-skills", "nested-reference"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
    for command in ["split", "show", "doctor"] {
        let fish = script("fish");
        let (_, flag) = fish.split_once(&format!("using_subcommand {command}\" -l target")).unwrap();
        assert!(flag.split("\ncomplete").next().unwrap().contains("codex\\t"), "{command}");
    }
    assert!(script("powershell").contains("--write-baseline"));
}

#[test]
fn each_command_opens_its_help_with_its_line_in_the_list() {
    let project = Project::new();
    let overview = project.run(&["--help"]).stdout;
    let listed = overview.lines().take_while(|line| *line != "Options:");
    let commands: Vec<_> = listed.filter_map(|line| line.strip_prefix("  ")?.split_once(' ')).collect();
    assert!(commands.len() > 8, "{overview}");
    for (name, summary) in commands {
        assert_eq!(project.run(&[name, "--help"]).stdout.lines().next(), Some(summary.trim()));
    }
}
