//! The scripts behind action.yml, run as a runner would, and the YAML that feeds them.
#![cfg(unix)] // Needs a shell.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_yaml::Value;

use crate::support::git::git;
use crate::support::mock::Mock;
use crate::support::{Project, Run, repository};

/// Names that a shell would split, expand or run, or that skillcheck would treat as a flag.
const AWKWARD: [&str; 8] =
    ["my skills", "--fix", "*", "$(touch ran)", "`touch ran`", "a;touch ran", "it's \"so\"", "back\\slash"];

fn yaml(path: &str) -> Value {
    serde_yaml::from_str(&fs::read_to_string(repository(path)).unwrap()).unwrap()
}

/// A script of the action with a cleared environment, and on PATH the system's tools and `skillcheck` if asked for.
fn script(project: &Project, name: &str, with_skillcheck: bool) -> Command {
    let built =
        if with_skillcheck { Path::new(env!("CARGO_BIN_EXE_skillcheck")).parent().map(PathBuf::from) } else { None };
    let path = env::var_os("PATH").unwrap();
    let tools = env::split_paths(&path).filter(|folder| !folder.join("skillcheck").exists());
    let mut command = Command::new("bash");
    command.arg(repository("scripts/action").join(name)).current_dir(project.root()).env_clear();
    command.env("PATH", env::join_paths(built.into_iter().chain(tools)).unwrap());
    command.env("ANTHROPIC_BASE_URL", "http://127.0.0.1:0");
    command
}

/// The action's last step, with the variables that action.yml makes of `inputs` and its defaults.
fn step(project: &Project, inputs: &[(&str, &str)]) -> Command {
    let action = yaml("action.yml");
    let mut command = script(project, "run.sh", true);
    let step = action["runs"]["steps"].as_sequence().unwrap().last().unwrap();
    for (variable, expression) in step["env"].as_mapping().unwrap() {
        let name = expression.as_str().unwrap().trim_start_matches("${{ inputs.").trim_end_matches(" }}");
        let given = inputs.iter().find(|(input, _)| *input == name).map(|(_, value)| *value);
        let value = given.or(action["inputs"][name]["default"].as_str()).unwrap_or_default();
        command.env(variable.as_str().unwrap(), value);
    }
    command
}

fn act(project: &Project, inputs: &[(&str, &str)]) -> Run {
    step(project, inputs).output().unwrap().into()
}

#[test]
fn lint_annotates_findings_and_fails_on_them() {
    let project = Project::new();
    project.skill("skills/good", "", "Write.\n");
    assert_eq!(act(&project, &[]).code, 0);
    project.skill("skills/bad", "", "See [this](gone.md).\n");
    let run = act(&project, &[]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.starts_with("::error ") && run.stdout.contains("file=skills/bad/SKILL.md"), "{}", run.stdout);
}

#[test]
fn target_strict_and_baseline_decide_what_fails() {
    let project = Project::new();
    project.skill("skills/report", "allowed_tools: Read\n", "Write.\n");
    assert_eq!(act(&project, &[]).code, 0);
    assert_eq!(act(&project, &[("target", "claude-ai,api")]).code, 1);
    assert_eq!(act(&project, &[("strict", "true")]).code, 1);
    project.run(&["lint", "--baseline=-known failures.json", "--write-baseline"]);
    assert_eq!(act(&project, &[("strict", "true"), ("baseline", "-known failures.json")]).code, 0);
}

#[test]
fn each_line_of_paths_is_one_literal_path() {
    let project = Project::new();
    for folder in AWKWARD.iter().chain(&["unlisted"]) {
        project.skill(&format!("{folder}/report"), "", "See [this](gone.md).\n");
    }
    let run = act(&project, &[("paths", &format!("\n  {} \n\n", AWKWARD.join("\r\n")))]);
    assert_eq!(run.code, 1, "{}", run.stderr);
    for folder in AWKWARD {
        assert!(run.stdout.contains(&format!("file={folder}/report/SKILL.md")), "{folder}: {}", run.stdout);
    }
    assert!(!run.stdout.contains("unlisted") && !project.path("ran").exists());
}

#[test]
fn a_value_is_never_a_flag_or_shell_code() {
    for name in AWKWARD {
        let project = Project::new();
        project.skill("skills/report", "", "Write.\n");
        let run = act(&project, &[("command", "pack"), ("out", name)]);
        assert!(project.path(name).join("report.zip").is_file(), "{name}: {}", run.stdout);

        let sarif = format!("{name}/new/{name}.sarif");
        assert_eq!(act(&project, &[("sarif-file", &sarif)]).code, 0);
        assert!(project.read(&sarif).contains("2.1.0"));

        let config = format!("{name}.toml");
        assert_eq!(act(&project, &[("config", &config)]).code, 2);
        project.write(&config, "");
        assert_eq!(act(&project, &[("config", &config)]).code, 0);
        assert_eq!(act(&project, &[("target", name)]).code, 2);
        assert!(!project.path("ran").exists());
    }
}

#[test]
fn sarif_is_written_when_lint_fails_and_must_be_writable() {
    let project = Project::new();
    project.skill("skills/bad", "", "See [this](gone.md).\n");
    let run = act(&project, &[("sarif-file", "lint.sarif")]);
    assert!(run.code == 1 && run.stdout.contains("\n::error "), "{}", run.stdout);
    assert!(project.read("lint.sarif").contains("broken-link"));
    assert_eq!(act(&project, &[("sarif-file", "skills")]).code, 2);
}

#[test]
fn a_mistaken_input_is_named_and_not_quoted() {
    let project = Project::new();
    project.skill("skills/report", "", "Write.\n");
    for (inputs, complaint) in [
        (&[("command", "lint --fix")][..], "'command' must be lint, diff, pack or upload."),
        (&[("strict", "yes\n::notice::forged")], "'strict' must be true or false."),
        (&[("target", "all\n::notice::forged")], "'target' must be one line."),
        (&[("paths", " \n")], "'paths' is empty."),
        (&[("command", "pack"), ("dry-run", "true")], "'dry-run' does not apply to pack."),
        (&[("command", "pack"), ("sarif-file", "lint.sarif")], "'sarif-file' does not apply to pack."),
        (&[("api-key", "dummy")], "'api-key' does not apply to lint."),
    ] {
        let run = act(&project, inputs);
        assert_eq!((run.code, run.stdout), (2, format!("::error title=skillcheck::The input {complaint}\n")));
    }
}

#[test]
fn the_runner_obeys_no_command_in_what_pack_quotes() {
    let project = Project::new();
    project.skill("skills/report", "", "##[warning]forged [this](gone.md)\n");
    let run = act(&project, &[("command", "pack")]);
    let token = run.stdout.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    assert!(run.stdout.contains("forged") && run.stdout.ends_with(&format!("\n::{token}::\n")), "{}", run.stdout);
    assert_eq!((run.code, run.stderr.as_str()), (1, ""));
    assert!(!act(&project, &[("command", "pack")]).stdout.contains(token));
}

#[test]
fn upload_takes_its_key_from_the_input() {
    let (project, mock) = (Project::new(), Mock::start());
    project.skill("skills/report", "argument-hint: week\n", "Write.\n");
    let [base_url, (_, key)] = mock.env();
    let upload = |more: &[(&str, &str)]| {
        let inputs = [&[("command", "upload"), ("api-key", key), ("adapt", "true")], more].concat();
        let run = Run::from(step(&project, &inputs).envs([base_url]).output().unwrap());
        assert!(run.code == 0 && !run.stdout.contains(key), "{}", run.stdout);
        mock.state().api.versions()
    };
    assert!(upload(&[("dry-run", "true")]).is_empty());
    assert_eq!(upload(&[]), [1]);
    let other = mock.state().api.add("report", "report", Default::default());
    assert_eq!(upload(&[("skill-id", &other)]), [1, 2]);
}

#[test]
fn upload_reaches_openai_and_checks_for_drift() {
    let (project, mock) = (Project::new(), Mock::start());
    project.skill("skills/report", "", "Write.\n");
    let [base_url, (_, key)] = mock.openai_env();
    let upload = |check| {
        let inputs = [("command", "upload"), ("to", "openai"), ("api-key", &key), ("check", check)];
        step(&project, &inputs).env(base_url.0, &base_url.1).output().unwrap().status.code()
    };
    assert_eq!([upload("true"), upload("false"), upload("true")], [Some(1), Some(0), Some(0)]);
    assert_eq!(mock.state().api.versions(), [1]);
}

#[test]
fn pack_writes_each_channel_or_nothing() {
    let project = Project::new();
    project.skill("skills/report", "", "Write.\n").write("skillcheck.toml", "[pack.plugin]\nname = 'tools'\n");
    assert_eq!(act(&project, &[("command", "pack"), ("as", "index"), ("out", "site")]).code, 0);
    assert!(project.read("site/.well-known/agent-skills/index.json").contains("report.zip"));
    assert_eq!(act(&project, &[("command", "pack"), ("as", "plugin"), ("base-url", "https://example.com/v1")]).code, 0);
    assert!(project.read("dist/tools.marketplace-entry.json").contains("https://example.com/v1/tools.zip"));

    project.skill("skills/unfinished", "", "");
    assert_eq!(act(&project, &[("command", "pack"), ("strict", "true"), ("all-or-nothing", "true")]).code, 1);
    assert!(!project.path("dist/report.zip").exists());
}

#[test]
fn a_build_is_asked_for_only_without_a_skillcheck_and_is_keyed_by_its_sources() {
    let project = Project::new();
    for file in ["Cargo.toml", "Cargo.lock", "src/main.rs", "rules/a.md"] {
        project.write(file, "one");
    }
    let find = |with_skillcheck| {
        project.write("output", "").write("path", "");
        let mut command = script(&project, "install.sh", with_skillcheck);
        command.arg("find").envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("RUNNER_TEMP", "/runner temp")]);
        command.env("GITHUB_ACTION_PATH", project.root());
        command.env("GITHUB_OUTPUT", project.path("output")).env("GITHUB_PATH", project.path("path"));
        assert!(command.output().unwrap().status.success());
        project.read("output")
    };
    assert_eq!(find(true), "");
    let first = find(false);
    assert!(first.starts_with("key=skillcheck-Linux-X64-"), "{first}");
    assert_eq!(project.read("path"), "/runner temp/skillcheck/bin\n");
    assert_eq!(find(false), first);
    project.write("rules/a.md", "two");
    assert_ne!(find(false), first);
}

#[test]
fn no_expression_is_pasted_into_a_script_and_examples_use_real_inputs() {
    let action = yaml("action.yml");
    let workflows =
        ["pull-request", "release", "review", "review-comment"].map(|name| yaml(&format!("docs/workflows/{name}.yml")));
    let jobs = workflows.iter().flat_map(|workflow| workflow["jobs"].as_mapping().unwrap().values());
    for step in jobs.chain([&action["runs"]]).flat_map(|job| job["steps"].as_sequence().unwrap()) {
        assert!(!step["run"].as_str().unwrap_or_default().contains("${{"), "{step:?}");
        if step["uses"] == "OWNER/skillcheck@REF" {
            for input in step["with"].as_mapping().unwrap().keys() {
                assert!(action["inputs"].get(input).is_some(), "{input:?}");
            }
        }
    }
}

fn summary_of(project: &Project, inputs: &[(&str, &str)]) -> (i32, String) {
    let summary = Project::new();
    let run = Run::from(step(project, inputs).env("GITHUB_STEP_SUMMARY", summary.path("file")).output().unwrap());
    (run.code, summary.read("file"))
}

#[test]
fn the_step_summary_keeps_what_a_command_prints_as_text() {
    let project = Project::new();
    project.skill("skills/report", "", "``` <img src=x> ``` See [this](gone.md).\n");
    for (command, code) in [("lint", 1), ("pack", 1), ("upload", 2)] {
        let (status, summary) = summary_of(&project, &[("command", command)]);
        let block = summary.strip_prefix(&format!("### skillcheck {command}\n\n")).unwrap();
        assert!(!block.is_empty() && block.lines().all(|line| line.starts_with("    ")), "{summary}");
        assert_eq!(status, code, "{summary}");
    }
}

#[test]
fn diff_compares_with_the_base_branch_and_writes_markdown() {
    let project = Project::new();
    project.skill("skills/report", "", "Write.\n");
    git(&project, "", &["init", "--quiet"]);
    git(&project, "", &["add", "--all"]);
    git(&project, "", &["commit", "--quiet", "--message=start"]);
    git(&project, "", &["update-ref", "refs/remotes/origin/main", "HEAD"]);
    project.skill("skills/report", "allowed-tools: Bash(*)\n", "Write.\n");
    let inputs = [("command", "diff"), ("fail-on", "capabilities"), ("markdown-file", "new/-review.md")];
    assert_eq!(act(&project, &inputs).code, 2);
    assert_eq!(step(&project, &inputs).env("GITHUB_BASE_REF", "main").output().unwrap().status.code(), Some(1));
    let report = project.read("new/-review.md");
    assert!(report.starts_with("<!-- skillcheck diff -->\n") && report.contains("Bash"), "{report}");
    let (code, summary) = summary_of(&project, &[("command", "diff"), ("base", "HEAD")]);
    assert!(code == 0 && summary.starts_with("<!-- skillcheck diff -->\n"), "{summary}");
    let (code, summary) = summary_of(&project, &[("command", "diff"), ("base", "--help")]);
    assert!(code == 2 && summary.contains("error"), "{summary}");
}
