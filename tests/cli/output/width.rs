//! Text for people fits `COLUMNS`, and is not wrapped in a pipe.

use unicode_width::UnicodeWidthStr;

use crate::support::{Project, Run, assert_snapshot};

const LONG_NAME: &str = "quarterly-financial-report-writer-for-the-board";

fn project() -> Project {
    let project = Project::new();
    let wide = "请先阅读指南然后再写报告".repeat(5);
    project.skill(&format!("a/{LONG_NAME}"), "", "Write.\n");
    project.skill("a/notes", "", &format!("{wide} [指南](gone.md) {wide}\n"));
    project.skill("b/notes", "", "Write.\n\n```sh\nls\n");
    project.skill("b/报告", "", "Write.\n");
    project
}

fn run(project: &Project, columns: &str, args: &[&str]) -> Run {
    project.command(args).env("COLUMNS", columns).output().unwrap().into()
}

#[test]
fn every_report_fits() {
    let project = project();
    let lint = ["lint a/notes b", "lint --statistics", "lint nowhere/at/all/or/any/other/place/on/the/disk"];
    let others =
        ["tokens", "tokens a/notes", "hosts", "hosts b/报告", "show", "pack --list b", "explain", "explain codex"];
    for command in lint.into_iter().chain(others) {
        for columns in [50, 80, 120] {
            let run = run(&project, &columns.to_string(), &command.split(' ').collect::<Vec<_>>());
            let text = run.stdout + &run.stderr;
            assert!(!text.is_empty());
            assert_eq!(text.lines().find(|line| line.width() > columns), None, "{command} in {columns}");
        }
    }
}

#[test]
fn narrow_tables_start_with_the_name_and_tell_equal_names_apart() {
    let project = project();
    let [tokens, hosts] = ["tokens", "hosts"].map(|command| run(&project, "72", &[command]).stdout);
    let table = |text: &str| text.split("\n\n").next().unwrap().to_owned();
    assert_snapshot("narrow_tables", &format!("{}\n\n{}", table(&tokens), table(&hosts)));
}

#[test]
fn a_cropped_line_still_shows_the_problem() {
    assert_snapshot("narrow_finding", &run(&project(), "50", &["lint", "a/notes", "--select", "broken-link"]).stdout);
}

#[test]
fn a_wrapped_body_stays_behind_the_margin() {
    let text = run(&project(), "50", &["show", "a/notes"]).stdout;
    let body: Vec<&str> = text.lines().filter(|line| line.contains("指南")).collect();
    assert!(body.len() > 2 && body.iter().all(|line| line.starts_with("  │ ")), "{text}");
}

#[test]
fn a_pipe_gets_whole_names_and_paths_in_one_line() {
    let project = project();
    for command in ["tokens", "hosts"] {
        let text = project.run(&[command]).stdout;
        let row = text.lines().find(|line| line.starts_with(LONG_NAME)).unwrap();
        assert!(row.ends_with(&format!("  a/{LONG_NAME}")), "{row}");
        for not_a_width in ["", "0", "wide"] {
            assert_eq!(run(&project, not_a_width, &[command]).stdout, text);
        }
    }
}

#[test]
fn findings_for_programs_are_never_wrapped() {
    let project = project();
    for format in ["concise", "json", "github"] {
        let args = ["lint", "a/notes", "--format", format];
        let [narrow, piped] = [run(&project, "40", &args), project.run(&args)].map(|run| run.stdout);
        let finding = piped.lines().find(|line| line.contains("gone.md")).unwrap();
        assert!(narrow.contains(finding), "{format}");
    }
}
