//! `--adapt`.

use super::{entries, findings, pack, sha256, unzip};
use crate::support::{DESCRIPTION, Project, assert_snapshot};

const FOR_CLAUDE_CODE: &str = "\
---
description: >
  Deploys the site.
when_to_use: Use when the user says \"ship it\".
license: MIT # stays as typed
argument-hint: [site] [tag]
allowed-tools:
  - Read
  - Bash(${CLAUDE_SKILL_DIR}/scripts/go.sh *)
disable-model-invocation: true
user-invocable: true
metadata: {version: 1.0, owner: web}
version: 2.10
hooks:
  Stop:
    - hooks: [{type: command, command: echo ---, timeout: 5}]
---
Run `sh ${CLAUDE_SKILL_DIR}/scripts/go.sh`, and read ${CLAUDE_SKILL_DIR}/references/a.md.
";

/// The frontmatter of the adapted skill, as another parser reads it.
fn adapted(fields: &str) -> serde_yaml::Value {
    let project = Project::new();
    pack(project.skill("report", fields, "A.\n"), &["--adapt"], 0);
    serde_yaml::from_str(unzip(&project, "dist/report.zip")["report/SKILL.md"].split("---").nth(1).unwrap()).unwrap()
}

#[test]
fn a_skill_for_claude_code_is_changed_only_in_the_archive() {
    let project = Project::new();
    project.write("deploy/SKILL.md", FOR_CLAUDE_CODE).write("deploy/.claude-plugin/plugin.json", "{}");
    project.write("deploy/scripts/go.sh", "cd ${CLAUDE_SKILL_DIR}/scripts\n");
    project.write("deploy/references/a.md", "See [the script](${CLAUDE_SKILL_DIR}/scripts/go.sh).\n");
    let run = pack(&project, &["--adapt"], 0);
    let files = unzip(&project, "dist/deploy.zip");
    let files: String = files.iter().map(|(path, text)| format!("\n==> {path}\n{text}")).collect();
    assert_snapshot("pack_adapt", &(run.stdout + &files));
    assert_eq!(project.read("deploy/SKILL.md"), FOR_CLAUDE_CODE);
    assert_eq!(project.findings(&["dist/deploy.zip", "--target", "claude-ai,api,spec"]), [""; 0]);
}

#[test]
fn each_error_that_it_would_fix_suggests_it() {
    let project = Project::new();
    project.write("report/SKILL.md", format!("---\ndescription: {DESCRIPTION}\nmodel: opus\nversion: 1\n---\nA.\n"));
    project.write("report/.claude-plugin/plugin.json", "{}");
    let report = pack(&project, &["--format", "json"], 1).json();
    let suggests = |found: &serde_json::Value| found["help"].as_str().unwrap().contains("--adapt");
    assert_eq!(report["diagnostics"].as_array().unwrap().iter().map(suggests).collect::<Vec<_>>(), [true; 4]);
    pack(&project, &["--adapt"], 0);
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md"]);
}

#[test]
fn a_skill_that_needs_no_change_keeps_its_bytes() {
    let project = Project::new();
    project.skill("report", "metadata:\n    build: 7 # note\nallowed-tools: Read\n", "A.\n");
    pack(&project, &[], 0);
    pack(&project, &["--adapt", "--out", "adapted"], 0);
    assert_eq!(sha256(&project, "dist/report.zip"), sha256(&project, "adapted/report.zip"));
}

#[test]
fn triggers_are_appended_only_if_the_description_is_then_accepted() {
    let remaining = 1_024 - DESCRIPTION.len() - 1;
    let fields = adapted(&format!("when_to_use: {}\n", "한".repeat(remaining)));
    assert_eq!(fields["description"], format!("{DESCRIPTION} {}", "한".repeat(remaining)));
    for triggers in ["한".repeat(remaining + 1), "For a <branch>.".to_owned()] {
        let fields = adapted(&format!("when_to_use: {triggers}\n"));
        assert_eq!([&fields["description"], &fields["metadata"]["when_to_use"]], [DESCRIPTION, &triggers]);
    }
}

#[test]
fn every_shape_of_metadata_takes_the_moved_keys() {
    for (fields, metadata) in [
        ("metadata:\nv: 1\n", "{v: '1'}"),
        ("v: 1\nmetadata:\n    v: 1\n", "{v: '1'}"),
        ("metadata: loose\nv:\n", "{metadata: loose, v: ''}"),
        ("v: |\n  a\n\n  b\n\nno: [a, b]\n", r#"{v: "a\n\nb\n", "no": "[a, b]"}"#),
        ("v: &same [a]\r\nw: *same\r\n", r#"{v: '["a"]', w: '["a"]'}"#),
    ] {
        assert_eq!(
            adapted(fields)["metadata"],
            serde_yaml::from_str::<serde_yaml::Value>(metadata).unwrap(),
            "{fields}"
        );
    }
}

#[test]
fn findings_point_at_the_lines_that_the_author_wrote() {
    let project = Project::new();
    let body = "See ${CLAUDE_SKILL_DIR}/a.md and [this](references/gone.md).\n";
    project.skill("report", "paths:\n  - a\n  - b\n  - c\n", body).write("report/a.md", "A.\n");
    assert_eq!(findings(&project, &["--adapt"]), ["error broken-link report/SKILL.md:9"]);
    let run = pack(&project, &["--adapt"], 1);
    assert!(run.stdout.contains("SKILL.md:9:41") && run.stdout.contains(body), "{}", run.stdout);
}

#[test]
fn a_run_ends_by_suggesting_adapt_where_that_helps() {
    let project = Project::new();
    project.skill("notes", "model: opus\n", "Write.\n").skill("minutes", "", "[a](references/gone.md)\n");
    let advice = |args: &[&str]| project.run(&[&["pack", "--format", "concise"], args].concat()).stderr;
    assert_eq!(advice(&[]), "`--adapt` can fix at least 1 error. It changes only the archive, not your files.\n");
    assert_eq!(advice(&["--adapt"]) + &advice(&["minutes"]), "");
}

#[test]
fn nested_values_stay_as_typed() {
    let fields = adapted("requires:\n  python: 3.10\n  size: 1e3\n  tries: 5\n");
    assert_eq!(fields["metadata"]["requires"], r#"{"python":"3.10","size":"1e3","tries":5}"#);
}

#[test]
fn every_kind_of_link_starts_from_its_own_file() {
    let links = "[a](@b.md) ![a](<@b.md>) <img src=\"@b.md\"> [a][r]\n\n[r]: @b.md\n[s]:\n  <@b.md>\n";
    let project = Project::new();
    project.skill("report", "", "Read `references/a.md`.\n").write("report/b.md", "B.\n");
    project.write("report/references/a.md", format!("{links}\n`src=@b.md`\n").replace('@', "${CLAUDE_SKILL_DIR}/"));
    pack(&project, &["--adapt"], 0);
    assert_eq!(
        unzip(&project, "dist/report.zip")["report/references/a.md"],
        links.replace('@', "../") + "\n`src=b.md`\n"
    );
}

#[test]
fn the_escapes_of_claude_code_are_undone() {
    let project = Project::new();
    project.skill("report", "arguments: [tag]\n", r"Write `\$1 \$ARGUMENTS \$tag \\$2 \$HOME`.");
    pack(&project, &["--adapt", "--strict"], 0);
    assert!(unzip(&project, "dist/report.zip")["report/SKILL.md"].ends_with(r"`$1 $ARGUMENTS $tag \\$2 \$HOME`."));
}

#[test]
fn losing_the_ban_on_automatic_use_is_never_silent() {
    let project = Project::new();
    project.skill("deploy", "disable-model-invocation: true\n", "Deploy.\n");
    assert!(pack(&project, &["--adapt", "--strict"], 1).stdout.contains("`--strict` does not allow"));
    assert!(pack(&project, &["--adapt", "--quiet"], 0).stdout.contains("WARNING: once this is uploaded"));
}

#[test]
fn a_file_that_cannot_be_adapted_stops_the_skill() {
    let project = Project::new();
    let text = crate::support::skill_text("order", "", "Order $ARGUMENTS at the caf");
    project.write("order/SKILL.md", [text.as_bytes(), b"\xe9.\n"].concat());
    assert!(pack(&project, &["--adapt"], 1).stdout.contains("adapting it would lose text"));
}
