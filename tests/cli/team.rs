//! `init`, house rules, `extend` and `list`.

use serde_json::json;

use crate::support::{Project, assert_snapshot, each};

const BROKEN: &str = "See [it](references/gone.md).\n";

fn token() -> String {
    format!("ghp_{}", "q7Rv2LmZ9cKd4WbT8nYh3JfP6sGa1XeU5q7R")
}

#[test]
fn init_makes_lint_green_and_a_second_run_changes_nothing() {
    let project = Project::new();
    project.skill(".claude/skills/report", "", BROKEN);
    assert_eq!((project.run(&["init", "--dry-run"]).code, project.path("skillcheck.toml").exists()), (0, false));
    let run = project.run(&["init", "--hook"]);
    let files =
        || ["skillcheck.toml", "skillcheck-baseline.json", ".pre-commit-config.yaml"].map(|it| project.read(it));
    let first = files();
    assert_snapshot("init", &(run.stdout + &first[0] + &first[2]));
    assert_eq!(project.run(&["lint", "--strict"]).code, 0);
    project.skill(".claude/skills/plan", "", BROKEN);
    assert_eq!((project.run(&["init", "--hook"]).code, files()), (1, first));
}

#[test]
fn init_never_accepts_a_secret() {
    let project = Project::new();
    let run = project.skill("report", "", &format!("{BROKEN}{}\n", token())).run(&["init"]);
    assert!(run.code == 1 && !run.stdout.contains(&token()), "{}", run.stdout);
    assert_eq!(project.findings(&[]), ["error exposed-secret report/SKILL.md:6"]);
}

#[test]
fn the_hook_keeps_the_other_hooks_and_comments() {
    let others = "# Ours.\nrepos:\n-   repo: meta  # first\n    hooks:\n    -   id: identity\nci: {}\n";
    for old in [others, &others.replace('\n', "\r\n"), &format!("\u{feff}{others}"), "repos: []\n", "ci: {}"] {
        let project = Project::new();
        let run = project.skill("report", "", "A.\n").write(".pre-commit-config.yaml", old).run(&["init", "--hook"]);
        assert_eq!(run.code, 0, "{old:?}: {}", run.stderr);
        let new = project.read(".pre-commit-config.yaml");
        assert!(old.lines().all(|line| new.contains(line.trim_end_matches(" []"))), "{new}");
        let config: serde_yaml::Value = serde_yaml::from_str(new.trim_start_matches('\u{feff}')).unwrap();
        assert_eq!(config["repos"][0]["hooks"][0]["entry"], "skillcheck lint --pre-commit");
    }
}

#[test]
fn a_baseline_that_nothing_names_is_not_called_green() {
    let run = Project::new().skill("report", "", BROKEN).run(&["lint", "--write-baseline"]);
    assert!(!run.stdout.contains("no new findings"), "{}", run.stdout);
}

#[test]
fn only_the_config_silences_a_house_rule() {
    let project = Project::new();
    project.write(
        "skillcheck.toml",
        "policy.require-keys = ['license', 'metadata.owner']\n[[overrides]]\npaths = ['old']\npolicy.require-keys = []",
    );
    project.skill("old", "", "A.\n").skill(
        "report",
        "license: MIT\n",
        "<!-- skillcheck: ignore-file required-key -->\nA.\n",
    );
    assert_eq!(project.findings(&["--quiet"]), ["error required-key report/SKILL.md:1"]);
    assert!(project.run(&["new", "plan", "--dry-run"]).stdout.contains("license: \"\"\nmetadata:\n  owner: \"\"\n---"));
}

#[test]
fn tools_are_forbidden_by_meaning() {
    let project = Project::new();
    project.write("skillcheck.toml", "policy.forbid-tools = ['Write', 'Bash(rm *)']");
    for (rule, is_forbidden) in [
        ("Bash", true),
        ("Bash(rm:*)", true),
        ("Bash(rm -rf x)", true),
        ("Bash(rmdir *)", false),
        ("Write(*)", true),
        ("Write(out/*)", false),
    ] {
        project.skill("report", &format!("allowed-tools: {rule}\n"), "A.\n");
        assert_eq!(project.findings(&["--select", "forbidden-tool"]).len(), usize::from(is_forbidden), "{rule}");
    }
}

#[test]
fn a_nested_config_extends_another_whose_paths_stay_its_own() {
    let project = Project::new();
    project
        .write("skillcheck.toml", "exclude = ['team/old']\n[policy]\nlisted-in = 'README.md'\n")
        .write("README.md", "plan");
    project.skill("team/old", "", BROKEN).skill("team/plan", "", "A.\n").skill("team/report", "", "A.\n");
    let run = project.write("team/skillcheck.toml", "ignore = ['similar-descriptions']").run(&["lint"]);
    assert!(run.stderr.contains("add `extend = \"../skillcheck.toml\"`"), "{}", run.stderr);

    project.write("team/skillcheck.toml", "extend = '../skillcheck.toml'\nignore = ['similar-descriptions']");
    assert_eq!(project.findings(&[]), ["error unlisted-skill team/report/SKILL.md:2"]);
    let settings = &project.run(&["explain", "team/plan", "--format", "json"]).json()["settings"];
    assert_eq!(
        each(settings, ["key", "from"])[2..],
        ["ignore team/skillcheck.toml", "policy.listed-in skillcheck.toml"]
    );
}

#[test]
fn a_cycle_and_a_bad_pattern_are_clear_errors() {
    for (config, error) in [
        ("extend = 'skillcheck.toml'", "in a circle"),
        ("[policy.patterns]\nname = 'a)(b'", "skillcheck.toml:2:8: invalid pattern"),
    ] {
        let run = Project::new().skill("report", "", "A.\n").write("skillcheck.toml", config).run(&["lint"]);
        assert!(run.code == 2 && run.stderr.contains(error), "{}", run.stderr);
    }
}

#[test]
fn the_catalogue_has_totals_and_clashes() {
    let project = Project::new();
    for (plugin, body) in [("design", "A.\n"), ("office", BROKEN)] {
        project.write(&format!("{plugin}/.claude-plugin/plugin.json"), json!({ "name": plugin }).to_string());
        project.skill(&format!("{plugin}/skills/report"), "metadata:\n  owner: docs\n  version: 1.10\n", body);
    }
    assert_snapshot("list", &(project.run(&["list"]).stdout + &project.run(&["list", "--format", "markdown"]).stdout));
    let report = project.run(&["list", "--format", "json", "--group-by", "metadata.owner"]).json();
    assert_eq!(report["skills"][1]["frontmatter"]["metadata"], json!({"owner": "docs", "version": "1.10"}));
    assert_eq!((&report["groups"][0]["name"], &report["groups"][0]["errors"]), (&json!("docs"), &json!(1)));
}

#[test]
fn a_skills_text_stays_text_in_the_catalogue() {
    let project = Project::new();
    let text = format!("<img src=x> | [a](b) {}", token());
    project.write("report/SKILL.md", format!("---\nname: '{text}'\ndescription: '{text}'\n---\nA.\n"));
    for format in ["text", "json", "markdown", "html"] {
        let printed = project.run(&["list", "--format", format, "--group-by", "description"]).stdout;
        assert!(printed.contains("img src") && !printed.contains(&token()), "{format}: {printed}");
        assert!(matches!(format, "text" | "json") || !printed.contains("<img src=x>"), "{format}: {printed}");
    }
}

#[test]
fn a_baseline_says_that_it_accepts_a_secret() {
    let project = Project::new();
    let run = project.skill("report", "", &token()).run(&["lint", "--write-baseline"]);
    assert!(run.stderr.contains("That accepts 1 secret"), "{}", run.stderr);
}

#[test]
fn house_rules_see_what_audit_sees() {
    let project = Project::new();
    project.write("skillcheck.toml", "[policy]\nforbid-tools = ['Bash(git push *)']\nallow-network = ['good.com']\n");
    project.skill("report", "allowed-tools: Bash(git * main), Bash(git log *)\n", "Go.\n");
    project.write("report/go.sh", "ssh deploy@other.net\ncurl http://127.0.0.2/\n");
    assert_eq!(
        project.findings(&[]),
        ["error forbidden-tool report/SKILL.md:4", "error forbidden-host report/go.sh:1"]
    );
}

#[test]
fn a_key_may_have_dots_of_its_own() {
    let project = Project::new();
    project.skill("report", "metadata:\n  acme.owner: docs\n", "Go.\n");
    let report = project.run(&["list", "--format", "json", "--group-by", "metadata.acme.owner"]).json();
    assert_eq!(each(&report["groups"], ["name"]), ["docs"]);
}
