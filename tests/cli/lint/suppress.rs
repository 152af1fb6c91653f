//! Comments that silence a rule.

use crate::support::Project;

const LINK: &str = "[it](references/gone.md)";

/// The rule and line of each finding. `LINK` stands for a broken link; with no fields, the body starts on line 5.
fn found(fields: &str, body: &str, flags: &[&str]) -> Vec<String> {
    let on_lines = |end: &str| {
        let project = Project::new();
        project.skill("report", fields, &body.replace("LINK", LINK));
        project.write("report/SKILL.md", project.read("report/SKILL.md").replace('\n', end));
        let brief = |found: &String| found.split_once(' ').unwrap().1.replace(" report/SKILL.md", "");
        project.findings(flags).iter().map(brief).collect::<Vec<_>>()
    };
    let with_lf = on_lines("\n");
    assert_eq!(on_lines("\r\n"), with_lf, "{fields}{body}");
    with_lf
}

#[test]
fn a_comment_covers_its_own_line_or_else_the_next() {
    let cases: [(&str, &[&str]); 8] = [
        ("LINK <!-- skillcheck: ignore broken-link -->\nLINK\n", &["broken-link:6"]),
        ("LINK\n<!-- skillcheck: ignore broken-link -->\n\nLINK\nLINK\n", &["broken-link:5", "broken-link:9"]),
        ("<!--skillcheck:ignore broken-link-->\nLINK\n", &[]),
        ("<!-- skillcheck: ignore broken-link -- made by the build -->\nLINK\n", &[]),
        ("<!-- skillcheck: ignore broken-link, hardcoded-path -->\nLINK /Users/mira/notes.txt\n", &[]),
        (
            "<!-- skillcheck: ignore broken-link -->\n<!-- skillcheck: ignore hardcoded-path -->\nLINK /Users/mira/a.txt\n",
            &[],
        ),
        ("<!-- skillcheck: ignore hardcoded-path -->\n```sh\ncd\ncat /Users/mira/notes.txt\n```\n", &[]),
        (
            "<!-- skillcheck: ignore broken-link -->\nLINK /Users/mira/a.txt <!-- skillcheck: ignore hardcoded-path -->\nLINK\n",
            &["broken-link:7"],
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(found("", body, &[]), expected, "{body}");
    }
}

#[test]
fn a_comment_in_a_list_or_a_quotation_covers_the_next_line() {
    assert_eq!(found("", "- One\n  <!-- skillcheck: ignore broken-link -->\n  LINK\n", &[]), [""; 0]);
    assert_eq!(found("", "> <!-- skillcheck: ignore broken-link -->\n> LINK\n", &[]), [""; 0]);
}

#[test]
fn a_yaml_comment_covers_a_whole_field() {
    let claude_code = ["--target", "claude-code"];
    assert_eq!(found("version: 1 # skillcheck: ignore unknown-key\n", "Go.", &[]), [""; 0]);
    for opening in [
        "# skillcheck: ignore invalid-tool-rule\nallowed-tools:",
        "\nallowed-tools: # skillcheck: ignore invalid-tool-rule",
    ] {
        let fields = format!("{opening}\n  - Read\n  - grep\ndisallowed-tools: edit\n");
        assert_eq!(found(&fields, "Go.", &claude_code), ["invalid-tool-rule:8"]);
    }
}

#[test]
fn ignore_file_covers_one_file_and_findings_that_have_no_line() {
    let project = Project::new();
    let comment = "<!-- skillcheck: ignore-file broken-link unused-document -->";
    project.skill("report", "", &format!("{LINK}\n\n{comment}\n\n{LINK}\n")).write("report/references/old.md", LINK);
    assert_eq!(project.findings(&[]), ["error broken-link report/references/old.md:1"]);
}

#[test]
fn a_script_uses_its_own_kind_of_comment() {
    for comment in ["# skillcheck: ignore RULE", "// skillcheck: ignore RULE", "/* skillcheck: ignore RULE */"] {
        let project = Project::new();
        let script = format!("a = '\u{202e}' {}\nb = '\u{202e}'\n", comment.replace("RULE", "invisible-character"));
        project.skill("report", "", "Go.").write("report/scripts/a.js", script);
        assert_eq!(project.findings(&[]), ["warning invisible-character report/scripts/a.js:2"]);
    }
}

#[test]
fn a_comment_that_is_only_shown_does_nothing() {
    for shown in [
        "`<!-- skillcheck: ignore-file broken-link -->`",
        "```\n<!-- skillcheck: ignore-file broken-link -->\n```",
        "# skillcheck: ignore-file broken-link",
    ] {
        assert_eq!(found("", &format!("LINK\n\n{shown}\n"), &[]), ["broken-link:5"]);
    }
}

#[test]
fn an_unused_mistyped_or_empty_comment_is_reported() {
    for (words, message) in [
        ("ignore vague-name ", "there is no `vague-name` finding here to ignore"),
        ("ignore broken-links ", "unknown rule `broken-links`; did you mean `broken-link`?"),
        ("ignore ", "the comment names no rule"),
        ("ignore", "the comment names no rule"),
    ] {
        let project = Project::new();
        project.skill("report", "", &format!("<!-- skillcheck: {words}-->\n{LINK}\n"));
        let report = project.run(&["lint", "--format", "json"]).json();
        let [unused, link] = [0, 1].map(|index| &report["diagnostics"][index]);
        assert_eq!(
            [&unused["rule"], &unused["message"], &link["rule"]],
            ["unused-suppression", message, "broken-link"]
        );
    }
}

#[test]
fn a_comment_that_another_run_needs_is_not_unused() {
    assert_eq!(found("context: fork # skillcheck: ignore unsupported-key\n", "Go.", &[]), [""; 0]);
    assert_eq!(found("", "LINK <!-- skillcheck: ignore broken-link -->\n", &["--ignore", "broken-link"]), [""; 0]);
    assert_eq!(found("# skillcheck: ignore-file duplicate-name\n", "Go.", &[]), [""; 0]);
}

#[test]
fn a_finding_about_two_skills_can_be_silenced() {
    let project = Project::new();
    project.skill("skills/a", "", "Go.").skill("skills/b", "", "Go.");
    assert_eq!(project.findings(&[]), ["warning similar-descriptions skills/b/SKILL.md:3"]);
    project.skill("skills/b", "# skillcheck: ignore-file similar-descriptions\n", "Go.");
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn the_summary_counts_only_findings_that_would_have_been_reported() {
    let project = Project::new();
    project.skill("report", "", "<!-- skillcheck: ignore-file broken-link -->\n[a](gone.md) [b](lost.md)\n");
    assert!(project.run(&["lint"]).stdout.starts_with("Checked 1 skill: no findings (2 suppressed by comments)."));
    assert_eq!(project.run(&["lint", "--format", "json"]).json()["suppressed"], 2);
    assert!(project.run(&["lint", "--ignore", "broken-link"]).stdout.starts_with("Checked 1 skill: no findings."));
}
