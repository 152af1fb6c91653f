//! What `lint` prints without `--format`.

use crate::support::process::{self, Process};
use crate::support::{Project, assert_snapshot};

const HINT: &str = "run with `--format full`";

/// 30 skills with a warning each, and an error in the one that sorts last.
fn long_report() -> Project {
    let project = Project::new();
    for index in 0..30 {
        project.skill(&format!("notes-{index:02}"), "", "Write.\n\n```sh\nls\n");
    }
    project.skill("zebra", "", "See [the guide](gone.md).\n");
    project.write("skillcheck.toml", "select = ['unclosed-fence', 'broken-link']\n");
    project
}

fn long_bodies(count: usize, config: &str) -> Project {
    let project = Project::new();
    for index in 0..count {
        project.skill(&format!("notes-{index:02}"), "", &"Write one more line.\n".repeat(20));
    }
    let select = "select = ['body-too-long', 'body-too-many-tokens']";
    project.write("skillcheck.toml", format!("{select}\nlimits = {{ body-lines = 5, body-tokens = 5 }}\n{config}"));
    project
}

#[test]
fn a_long_report_starts_with_its_errors_and_groups_its_warnings() {
    let run = long_report().run(&["lint"]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.starts_with("error[broken-link]") && run.stdout.contains(HINT));
    assert_snapshot("lint_grouped", &run.stdout);
}

#[test]
fn a_format_or_one_rule_shows_every_warning() {
    let project = long_report();
    for flags in [["--format", "full"], ["--format", "concise"], ["--select", "unclosed-fence"]] {
        let text = project.run(&[&["lint"], &flags[..]].concat()).stdout;
        assert_eq!(text.matches("warning[unclosed-fence]").count(), 30, "{flags:?}");
        assert!(!text.contains(HINT));
    }
}

#[test]
fn a_short_report_is_the_full_one() {
    let project = long_report();
    let short = ["lint", "notes-00", "zebra"];
    assert_eq!(project.run(&short).stdout, project.run(&[&short[..], &["--format", "full"]].concat()).stdout);
}

#[test]
fn a_group_counts_the_warnings_over_the_display_limit() {
    let project = Project::new();
    project.skill("notes", "", &"[a](gone.md)\n".repeat(60));
    project.write("skillcheck.toml", "severity.broken-link = 'warning'\n");
    let text = project.run(&["lint"]).stdout;
    assert!(text.contains("warning[broken-link]: 60 warnings in 1 file") && !text.contains("not shown"), "{text}");
}

#[test]
fn watch_groups_too() {
    let project = long_report();
    let watch = Process::start(project.command(&["lint", "--watch"]), process::line);
    let first_warning = std::iter::repeat_with(|| watch.next()).find(|line| line.starts_with("warning["));
    assert!(first_warning.unwrap().contains("30 warnings in 30 files"));
}

#[test]
fn one_long_body_is_one_item_and_two_findings() {
    let project = long_bodies(1, "");
    let text = project.run(&["lint"]).stdout;
    assert_eq!(text.matches("warning[").count(), 1, "{text}");
    assert!(text.contains("  also: the body is 20 lines, over the limit of 5 [body-too-long]\n"), "{text}");
    assert!(text.contains("0 errors, 2 warnings"));
    assert_eq!(project.findings(&[]).len(), 2);
    assert_eq!(project.run(&["lint", "--format", "full"]).stdout.matches("warning[").count(), 2);
}

#[test]
fn a_long_body_with_an_error_is_shown_as_an_error() {
    let text = long_bodies(1, "severity.body-too-long = 'error'").run(&["lint"]).stdout;
    assert!(text.starts_with("error[body-too-long]") && text.contains("[body-too-many-tokens]\n"), "{text}");
}

#[test]
fn long_bodies_are_one_group() {
    let text = long_bodies(13, "").run(&["lint"]).stdout;
    assert!(text.starts_with("warning[body-too-long, body-too-many-tokens]: 26 warnings in 13 files"), "{text}");
    assert_eq!(text.matches("notes-00/SKILL.md").count(), 1);
}
