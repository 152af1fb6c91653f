//! `triggers`, against the mock and a fake `claude`.

#[cfg(unix)] // Needs file modes and a shell.
mod claude_code;
mod failures;
mod listing;
mod wire;

use serde_json::{Value, json};

use crate::support::mock::{Failure, KEY, Mock, model};
use crate::support::{Project, Run, assert_snapshot};

/// A project with the skills `pdf` and `slides`, and no cases.
fn start() -> (Project, Mock) {
    let project = Project::new();
    describe(&project, "skills/pdf", "Fills in and merges PDF forms.");
    describe(&project, "skills/slides", "Builds slide decks for talks.");
    (project, Mock::start())
}

fn describe(project: &Project, folder: &str, description: &str) {
    let name = folder.rsplit('/').next().unwrap();
    project.write(&format!("{folder}/SKILL.md"), format!("---\nname: {name}\ndescription: {description}\n---\nBODY\n"));
}

fn write_cases(project: &Project, folder: &str, cases: &[(&str, bool)]) {
    let cases: Value = cases.iter().map(|(query, label)| json!({ "query": query, "should_trigger": label })).collect();
    project.write(&format!("{folder}/evals/triggers.json"), cases.to_string());
}

/// Runs `triggers` with both APIs at the mock. It must end with `code` and never show the key.
#[track_caller]
fn triggers(project: &Project, mock: &Mock, args: &[&str], code: i32) -> Run {
    let mut command = project.command(&[&["triggers"], args].concat());
    command.envs(mock.env()).env("OPENAI_BASE_URL", format!("{}/v1/", mock.url)).env("OPENAI_API_KEY", KEY);
    let run: Run = command.output().unwrap().into();
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    assert!(!run.stdout.contains(KEY) && !run.stderr.contains(KEY));
    run
}

#[track_caller]
fn report(project: &Project, mock: &Mock, args: &[&str], code: i32) -> Value {
    triggers(project, mock, &[&["--format", "json"], args].concat(), code).json()
}

fn outcomes(report: &Value) -> Vec<&str> {
    report["results"].as_array().unwrap().iter().map(|result| result["outcome"].as_str().unwrap()).collect()
}

#[test]
fn the_report_gives_hits_misses_false_triggers_and_rivals() {
    let (project, mock) = start();
    let cases =
        [("a use:pdf", true), ("b use:slides", true), ("c", true), ("d use:pdf", false), ("e use:slides", false)];
    write_cases(&project, "skills/pdf", &cases);
    assert_snapshot("triggers", &triggers(&project, &mock, &[], 1).stdout);
    for via in ["anthropic", "openai"] {
        let report = report(&project, &mock, &["--via", via, "--model", "m"], 1);
        assert_eq!(outcomes(&report), ["pass", "fail", "fail", "fail", "pass"]);
        assert_eq!([&report["version"], &report["via"], &report["model"]], [&json!(1), &json!(via), &json!("m")]);
        let miss = json!({
            "skill": "pdf", "path": "skills/pdf", "set": "skills", "query": "b use:slides", "should_trigger": true,
            "picked": ["slides", "slides", "slides"], "outcome": "fail",
        });
        assert_eq!(report["results"][1], miss);
        let usage = json!({
            "calls": 15, "input_tokens": 150, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 1500,
            "output_tokens": 75,
        });
        assert_eq!(report["usage"], usage);
    }
}

#[test]
fn a_case_needs_more_than_half_of_its_runs() {
    for (should_trigger, runs, outcome) in [(true, "3", "pass"), (true, "2", "fail"), (false, "2", "fail")] {
        let (project, mock) = start();
        write_cases(&project, "skills/pdf", &[("use:pdf", should_trigger)]);
        mock.fail("POST /messages", Failure::Reply(model::message("end_turn", &[])));
        let report = report(&project, &mock, &["--runs", runs], i32::from(outcome == "fail"));
        assert_eq!(outcomes(&report), [outcome]);
        assert_eq!(report["results"][0]["picked"].as_array().unwrap()[..2], [Value::Null, json!("pdf")]);
    }
}

#[test]
fn a_request_needs_no_file_and_has_no_right_answer() {
    let (project, mock) = start();
    project.write("skills/pdf/evals/triggers.json", "[{");
    let run = triggers(&project, &mock, &["--request", "- use:slides", "--request", "hello"], 0);
    assert!(run.stdout.starts_with("`- use:slides`\n  picked slides in 3 of 3 runs\n`hello`\n  picked no skill in 3"));
    let result = &report(&project, &mock, &["--request", "use:pdf", "--runs", "1"], 0)["results"][0];
    assert_eq!(
        [&result["skill"], &result["should_trigger"], &result["picked"]],
        [&json!(null), &json!(null), &json!(["pdf"])]
    );
}

#[test]
fn a_dry_run_needs_no_key_and_counts_the_calls_of_the_real_run() {
    let (project, mock) = start();
    write_cases(&project, "skills/pdf", &[("use:pdf", true), ("use:slides", false)]);
    write_cases(&project, "skills/slides", &[("use:slides", true)]);
    let plan = project.run(&["triggers", "--via", "anthropic", "--dry-run", "--format", "json"]).json();
    assert_eq!(plan["usage"]["calls"], 6, "a request that two skills share is asked about once");
    assert!((600..2400).contains(&plan["usage"]["input_tokens"].as_u64().unwrap()), "{plan}");
    assert!(triggers(&project, &mock, &["--dry-run"], 0).stdout.contains("3 cases would take 6 calls"));
    assert_eq!(mock.count("POST"), 0);
    assert_eq!(outcomes(&report(&project, &mock, &[], 0)), ["pass"; 3]);
    assert_eq!(mock.count("POST"), 6);
}

#[test]
fn with_no_key_the_choices_are_listed() {
    let (project, _) = start();
    let run = project.run(&["triggers", "--request", "a form"]);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    assert!(
        ["anthropic", "openai", "claude-code", "search"].iter().all(|via| run.stderr.contains(&format!("--via {via}")))
    );
    for (via, variable) in [("anthropic", "ANTHROPIC_API_KEY"), ("openai", "OPENAI_API_KEY")] {
        let run = project.run(&["triggers", "--request", "a form", "--via", via]);
        assert!(run.code == 2 && run.stderr.contains(variable), "{}", run.stderr);
    }
}

#[test]
fn missing_and_broken_cases_fail_the_run() {
    let (project, mock) = start();
    assert!(triggers(&project, &mock, &[], 2).stderr.contains("evals/triggers.json"));
    project.write("skills/pdf/evals/triggers.json", "[\n{\"query\": \"a\", \"should_trigger\": true},\n{oops}]");
    write_cases(&project, "skills/slides", &[("use:slides", true)]);
    let run = triggers(&project, &mock, &["--format", "json"], 2);
    assert!(run.stderr.starts_with("error: skills/pdf/evals/triggers.json:3: "), "{}", run.stderr);
    assert_eq!(outcomes(&run.json()), ["pass"]);
}

#[test]
fn a_search_is_a_hint_and_never_fails_the_run() {
    let (project, mock) = start();
    write_cases(&project, "skills/pdf", &[("merge a PDF for talks", true), ("a slide deck", true), ("zebra", false)]);
    let report = report(&project, &mock, &["--via", "search"], 0);
    assert_eq!(outcomes(&report), ["pass", "fail", "pass"]);
    assert_eq!(report["results"][0]["ranking"], json!(["pdf", "slides"]));
    assert_eq!(
        [&report["results"][1]["picked"], &report["results"][2]["picked"]],
        [&json!(["slides"]), &json!([null])]
    );
    assert!(triggers(&project, &mock, &["--via", "search"], 0).stdout.contains("only a hint"));
    assert_eq!(mock.count("POST"), 0);
}
