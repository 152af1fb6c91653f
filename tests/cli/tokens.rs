//! `tokens`: the three levels, the listing budget, and `--exact` against the mock.

use serde_json::{Value, json};

use crate::support::mock::{Failure, Mock, Reply};
use crate::support::{DESCRIPTION, Project, Run, assert_snapshot};

fn reporter() -> Project {
    let project = Project::new();
    let body =
        format!("\nRead on.\n\n# Report\n\n## Steps\n\n{}\n\n## 말투\n\nBe brief.\n", "Write a line. ".repeat(40));
    project.skill("skills/report", "", &body).write("skills/report/references/tone.md", "Plain words only.\n");
    project.write("skills/report/data.csv", "a,b\n1,2\n".repeat(20)).write("skills/report/run.py", "print(1)\n");
    project.write("skills/report/logo.png", b"\x89PNG").write("skills/report/table.dat", b"\0\x01\x02");
    project
}

fn report(project: &Project, args: &[&str]) -> Value {
    let run = project.run(&[&["tokens", "--format", "json"], args].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.json()
}

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[field]).collect()
}

fn exact(project: &Project, mock: &Mock, args: &[&str]) -> Run {
    let mut command = project.command(&[&["tokens", "--exact", "--format", "json"], args].concat());
    command.envs(mock.env()).output().unwrap().into()
}

#[test]
fn one_skill_is_broken_down_by_section_and_file() {
    let project = reporter();
    assert_snapshot("tokens_one", &project.run(&["tokens"]).stdout);
    assert_snapshot("tokens_json", &project.run(&["tokens", "--format", "json"]).stdout);
}

#[test]
fn many_skills_are_listed_largest_first_with_their_notes() {
    let project = reporter();
    project.skill("skills/보고서", "", &"보고서를 씁니다. ".repeat(900)).write("skills/bare/SKILL.md", "Just do it.\n");
    project.skill("skills/deploy", "disable-model-invocation: true\n", "Deploy.\n");
    project.write("skills/broken/SKILL.md", "---\nname: other\ndescription: \"Never closed\n---\nText here.\n");
    assert_snapshot("tokens_many", &project.run(&["tokens", "--context-window", "162000"]).stdout);
}

#[test]
fn the_body_is_counted_as_lint_counts_it_with_each_tokenizer() {
    let project = Project::new();
    project.skill("long", "", &format!("\n\n{}\n\n", "Übersetze 보고서 now. ".repeat(30)));
    let mut counts = Vec::new();
    for tokenizer in ["claude-4.7", "claude-3", "o200k", "cl100k"] {
        project.write("skillcheck.toml", format!("tokenizer = \"{tokenizer}\"\n[limits]\nbody-tokens = 10\n"));
        let report = report(&project, &[]);
        let body = report["skills"][0]["body"].as_u64().unwrap();
        assert_eq!(report["tokenizer"], tokenizer);
        assert!(project.run(&["lint"]).stdout.contains(&format!(" {body} tokens")), "{tokenizer}");
        counts.push(body);
    }
    assert_ne!(counts[0], counts[2]);
    assert_eq!(report(&project, &["--tokenizer", "claude-4.7"])["skills"][0]["body"], counts[0]);
}

#[test]
fn each_plugin_has_a_listing_of_its_own_that_agrees_with_lint() {
    let project = Project::new();
    for (plugin, skills) in [("small", 1), ("large", 3)] {
        project.write(&format!("{plugin}/.claude-plugin/plugin.json"), format!("{{\"name\": \"{plugin}\"}}"));
        for index in 0..skills {
            project.skill(&format!("{plugin}/skills/s{index}"), "", "Do it.\n");
        }
    }
    project.skill("large/skills/manual", "disable-model-invocation: true\n", "Do it.\n");
    let listings = &report(&project, &["--context-window", "160000"])["listings"];
    let entry = format!("- large:s0: {DESCRIPTION}\n").len();
    let in_codex = |name| format!("- {name}: {DESCRIPTION} (file: r1/{name}/SKILL.md)\n").len().next_multiple_of(4);
    assert_eq!(column(listings, "path"), ["large", "small"]);
    // Codex ignores `disable-model-invocation`.
    assert_eq!(column(&listings[0]["budgets"], "used"), [3 * entry, 3 * in_codex("s0") + in_codex("manual")]);
    assert_eq!(column(&listings[0]["budgets"], "room"), [6_400, 12_800]);
    let lint = project.run(&["lint", "--context-window", "160000", "--select", "listing-overflow"]).stdout;
    assert!(lint.contains(&format!("takes {} characters", 3 * entry)), "{lint}");
}

#[test]
fn a_skill_inside_another_is_counted_once() {
    let project = Project::new();
    project.skill("outer", "", "Do it.\n").skill("outer/inner", "", "Do.\n").write("outer/inner/notes.md", "Notes.\n");
    let skills = &report(&project, &[])["skills"];
    assert_eq!((&skills[0]["resources"], &skills[0]["inner_skill_files"]), (&json!([]), &json!(2)));
    assert_eq!(column(&skills[1]["resources"], "path"), ["outer/inner/notes.md"]);
}

#[test]
fn what_cannot_be_read_is_named_and_never_counted_as_zero() {
    let project = reporter();
    std::fs::File::create(project.path("skills/report/huge.txt")).unwrap().set_len(9 << 20).unwrap();
    assert_eq!(column(&report(&project, &[])["skills"][0]["unreadable"], "path"), ["skills/report/huge.txt"]);
    assert!(project.run(&["tokens"]).stdout.contains("skills/report/huge.txt: it is 9.4 MB"));

    project.write("skills/blob/SKILL.md", b"\xff\0\xfe").write("bad.zip", "no archive");
    let run = project.run(&["tokens", ".", "bad.zip", "--format", "json"]);
    assert_eq!((run.code, column(&run.json()["skills"], "name")), (2, vec![&json!("report")]));
    assert!(run.stderr.contains("skills/blob/SKILL.md: it is not text"), "{}", run.stderr);
    assert!(run.stderr.contains("bad.zip: not a zip"), "{}", run.stderr);
}

#[test]
fn exact_counts_come_from_the_api_without_the_message_overhead() {
    let (project, mock) = (reporter(), Mock::start());
    project.write("skillcheck.toml", "model = \"claude-configured\"\n");
    for (args, model) in [(&[][..], "claude-configured"), (&["--model", "claude-flagged"], "claude-flagged")] {
        let run = exact(&project, &mock, args);
        let (report, skill) = (run.json(), &run.json()["skills"][0]);
        // The mock gives one token a word.
        assert_eq!([&skill["metadata"], &skill["body"], &skill["resources"][1]["tokens"]], [13, 130, 3]);
        assert_eq!([&report["tokenizer"], &report["model"]], ["exact", model]);
        assert_eq!(run.stderr, format!("Counting 8 texts with {model}.\n"));
    }
    assert!(mock.state().requests.iter().all(|request| !String::from_utf8_lossy(&request.body).contains("print(1)")));
}

#[test]
fn exact_without_a_key_or_with_one_failed_call_prints_no_counts() {
    let (project, mock) = (reporter(), Mock::start());
    let run = project.run(&["tokens", "--exact"]);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains("ANTHROPIC_API_KEY"), "{}", run.stderr);

    project.skill("skills/other", "", "Do it.\n");
    for _ in 0..4 {
        mock.fail("POST /count_tokens", Failure::Reply(Reply::json(200, &json!({ "input_tokens": 9 }))));
    }
    mock.fail("POST /count_tokens", Failure::Reply(Reply::error(400, "invalid_request_error", "too long")));
    let run = exact(&project, &mock, &[]);
    assert_eq!((run.code, run.stdout.as_str(), run.stderr.matches("too long").count()), (2, "", 1));
}

#[test]
fn nothing_is_sent_without_exact() {
    let (project, mock) = (reporter(), Mock::start());
    for (args, code) in [(&["tokens"][..], 0), (&["show"], 0), (&["tokens", "--model", "claude-x"], 2)] {
        assert_eq!(Run::from(project.command(args).envs(mock.env()).output().unwrap()).code, code);
    }
    assert!(mock.state().requests.is_empty());
}

#[test]
fn lint_skips_no_body_that_is_over_the_limit_for_openai() {
    let project = Project::new();
    let pieces = ["some plain words ", "\n", "1 ", "e\u{301}", "\u{e000}", "\u{a0}a", "\r\n", "語", "😀", "| a |---"];
    for (index, piece) in pieces.iter().enumerate() {
        project.skill(&format!("s{index}"), "", &format!("x{}x\n", piece.repeat(600)));
        let path = format!("s{index}");
        let count =
            project.run(&["tokens", &path, "--tokenizer", "o200k", "--format", "json"]).json()["skills"][0]["body"]
                .as_u64()
                .unwrap();
        project.write("skillcheck.toml", format!("tokenizer = 'o200k'\n[limits]\nbody-tokens = {}\n", count - 1));
        assert_eq!(project.findings(&[&path, "--select", "body-too-many-tokens"]).len(), 1, "{piece:?}");
    }
}
