//! Each mistake in the several forms that authors write, and similar text that is harmless.

use crate::support::Project;

fn rules(project: &Project) -> Vec<String> {
    let findings = project.findings(&["--target", "claude-code"]);
    findings.iter().map(|finding| finding.split(' ').nth(1).unwrap().to_owned()).collect()
}

fn check(rule: &str, reported: &[&str], harmless: &[&str], write: impl Fn(&Project, &str)) {
    for (samples, expected) in [(reported, &[rule][..]), (harmless, &[])] {
        for sample in samples {
            let project = Project::new();
            write(&project, sample);
            assert_eq!(rules(&project), expected, "{sample}");
        }
    }
}

fn in_body(project: &Project, body: &str) {
    project.skill("demo", "", body).write("demo/scripts/go.py", "#!/usr/bin/env python3\n");
}

fn in_fields(project: &Project, fields: &str) {
    project.skill("demo", &format!("{fields}\n"), "Go.\n");
}

fn describe(project: &Project, name: &str, description: &str) {
    project.write(
        &format!("skills/{name}/SKILL.md"),
        format!("---\nname: {name}\ndescription: {description}\n---\nGo.\n"),
    );
}

#[test]
fn piped_downloads() {
    check(
        "piped-download",
        &["iex (irm $URL)", "curl $URL | A=1 sh", "curl $URL | sudo -u root bash -s x", "curl $URL | sh 2>&1"],
        &["curl $URL || bash -c true", "curl $URL | bash parse.sh", "curl $URL | shasum"],
        |project, command| _ = project.skill("demo", "allowed-tools: Bash\n", &format!("!`{command}`\n")),
    );
}

#[test]
fn command_blocks() {
    check(
        "accidental-command",
        &["````md\n```!\nls\n```\n````\n"],
        &["```!\nls\n```\n", "- A\n\n  ```!\n  ls\n  ```\n"],
        in_body,
    );
}

#[test]
fn keys_of_claude_code() {
    check(
        "invalid-tool-rule",
        &["WebFetch(https://example.com)", "Bash(ls))", "mcp_github_search"],
        &["WebFetch(domain:example.com)", "mcp__github__search"],
        |project, rule| in_fields(project, &format!("allowed-tools: {rule}")),
    );
    let timed = |timeout| {
        format!("hooks:\n  Stop:\n  - hooks:\n    - type: command\n      command: ls\n      timeout: {timeout}")
    };
    check("invalid-hook", &["hooks: make", "hooks:\n- Stop", &timed("30s")], &[&timed("30")], in_fields);
    check("invalid-value", &["paths: src/[a.ts", "context:\n- fork"], &["paths: src/[ab].ts"], in_fields);
}

#[test]
fn secrets_that_follow_a_name() {
    let value = ["q7Rv2LmZ9cKd4WbT8nYh", "3JfP6sGa1XeU5o0BwC4i"].concat();
    for line in [format!("AWS_SECRET_ACCESS_KEY=\"{value}\""), format!("postgres://app:{value}@db/main")] {
        let project = Project::new();
        in_body(&project, &line);
        assert_eq!(rules(&project), ["exposed-secret"]);
        assert!(!project.run(&["lint"]).stdout.contains(&value[..10]));
    }
    check(
        "exposed-secret",
        &[],
        &["postgres://app:a-long-password-here@db/main", "postgres://localhost:5432"],
        in_body,
    );
}

#[test]
fn variation_selectors() {
    check("invisible-character", &["a\u{e0101}\u{e0105}\u{fe01}"], &["葛\u{e0100} ⚠\u{fe0f}\u{fe0f}"], in_body);
}

#[test]
fn paths_and_executable_bits() {
    check(
        "hardcoded-path",
        &[
            "`cd ~/.claude/skills/demo && ls`",
            "`python ~/.claude/plugins/kit/skills/demo/scripts/go.py`",
            "Open /Users/alice/notes.txt",
        ],
        &["Copy it to `~/.claude/skills/demo`.", "For example, /Users/alice/notes.txt"],
        in_body,
    );
    #[cfg(unix)]
    check(
        "script-not-executable",
        &["Run ./scripts/go.py first.", "```sh\nDEBUG=1 ./scripts/go.py\n```"],
        &["`uv run ./scripts/go.py`", "```sh\nTOOL=./scripts/go.py\n```"],
        in_body,
    );
}

#[test]
fn points_of_view() {
    check(
        "description-point-of-view",
        &["I write reports.", "We generate reports.", "You can ask for reports."],
        &["I/O reports.", "You must use this for reports."],
        |project, start| describe(project, "demo", &format!("{start} Use when the user asks for one.")),
    );
}

#[test]
fn reworded_descriptions() {
    check(
        "similar-descriptions",
        &["Reviews pull requests for bugs and style issues. Use when the user wants a code review."],
        &["Reviews essays for grammar and style. Use when the user asks for a review."],
        |project, other| {
            describe(
                project,
                "first",
                "Reviews pull requests for bugs and style. Use when the user asks for a code review.",
            );
            describe(project, "second", other);
        },
    );
}

#[test]
fn descriptions_that_swap_everyday_words() {
    let project = Project::new();
    describe(&project, "first", "Creates charts from CSV files. Use when the user asks to plot data.");
    describe(&project, "second", "Generates charts from CSV documents. Use when the user wants to plot data.");
    assert_eq!(rules(&project), ["similar-descriptions"]);
}

#[test]
fn skills_of_a_manifest() {
    check("invalid-manifest", &["true", r#"[{"path": "./skills"}]"#], &[r#"["./skills"]"#], |project, skills| {
        project.skill("skills/demo", "", "Go.\n");
        project.write(".claude-plugin/plugin.json", format!(r#"{{"name": "kit", "skills": {skills}}}"#));
    });
}

#[test]
fn a_path_on_write_is_harmless_beside_the_same_path_on_edit() {
    let findings = |tools: &str| {
        Project::new()
            .skill("report", &format!("allowed-tools: {tools}\n"), "Write.")
            .findings(&["--target", "claude-code"])
    };
    assert_eq!(findings("Write(out/**) Edit(out/**)"), [""; 0]);
    assert_eq!(findings("Write(out/**) Edit(src/**)"), ["warning invalid-tool-rule report/SKILL.md:4"]);
}
