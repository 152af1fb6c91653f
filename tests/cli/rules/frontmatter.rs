//! One mistake in the frontmatter gives one finding, on its line, and `--fix` changes only what is certain.

use crate::support::Project;

/// What is typed between the `---` lines, the finding's rule and line, and what `--fix` makes of it, if anything.
#[rustfmt::skip]
const MISTAKES: [(&str, &str, usize, &str); 24] = [
    ("name: pdf\n  description: Use when asked", "invalid-yaml", 3, "name: pdf\ndescription: Use when asked"),
    ("name: pdf\n\tdescription: Use when asked", "invalid-yaml", 3, "name: pdf\ndescription: Use when asked"),
    ("  name: pdf\ndescription: Use when asked", "invalid-yaml", 2, "name: pdf\ndescription: Use when asked"),
    ("name: pdf\ndescription：Use when asked", "invalid-yaml", 3, "name: pdf\ndescription: Use when asked"),
    ("name: pdf\ndescription:\nUse when asked", "invalid-yaml", 4, "name: pdf\ndescription:\n  Use when asked"),
    ("name: \"pdf\ndescription: Use when asked", "invalid-yaml", 2, ""),
    ("name: pdf\nTODO\ndescription: Use when asked", "invalid-yaml", 3, ""),
    ("name: pdf\ndescription: Use when asked\n// note", "invalid-yaml", 4, ""),
    ("name: pdf\ndescription: Use when asked\n\nThe body", "invalid-yaml", 5, ""),
    ("name: pdf\ndescription: Use when \x1b asked", "invalid-yaml", 3, ""),
    ("name: pdf\ndescription: Use when asked\nmetadata: author: kim", "invalid-yaml", 4, ""),
    ("name: pdf\ndescription: Use when asked\nallowed-tools: \"Read\", \"Grep\"", "invalid-yaml", 4, ""),
    ("name: pdf\ndescription: Use when asked\npaths:\n  - *.rs", "invalid-yaml", 5, "name: pdf\ndescription: Use when asked\npaths:\n  - \"*.rs\""),
    ("name: pdf\nmodel: &m opus\ndescription: Use when: asked\nwhen_to_use: *m", "invalid-yaml", 4, "name: pdf\nmodel: &m opus\ndescription: \"Use when: asked\"\nwhen_to_use: *m"),
    ("name:\tpdf\ndescription: Use when asked", "unsupported-yaml", 2, "name: pdf\ndescription: Use when asked"),
    ("name: pdf\ndescription: \"Use when\nasked\"", "unsupported-yaml", 4, "name: pdf\ndescription: \"Use when\n  asked\""),
    ("name: pdf\ndescription: Use when asked\nmetadata: null", "invalid-metadata", 4, ""),
    ("name: pdf\ndescription: Use when asked\nuser-invocable: \"true\"", "wrong-type", 4, "name: pdf\ndescription: Use when asked\nuser-invocable: true"),
    ("name: pdf\ndescription: Use when asked\ndisable-model-invocation: True", "wrong-type", 4, "name: pdf\ndescription: Use when asked\ndisable-model-invocation: true"),
    ("name: pdf\ndescription: Use when asked\nuser-invocable: maybe", "invalid-value", 4, ""),
    ("name: pdf\ndescription: Use when asked\nallowed-tools:", "wrong-type", 4, ""),
    ("name: pdf\ndescription: Use when asked\nallowed-tools:\n  - Bash: git", "wrong-type", 5, ""),
    ("name: pdf\ndescription: Use when asked\nargument-hint: 1", "wrong-type", 4, "name: pdf\ndescription: Use when asked\nargument-hint: \"1\""),
    ("name: pdf\ndescription: Use when asked\nmetadata:\n  id: 18446744073709551616", "unsupported-yaml", 5, ""),
];

#[test]
fn each_mistake_is_one_finding_and_its_fix_keeps_the_text() {
    let file = |fields: &str| format!("---\n{fields}\n---\nDo it.\n");
    for (typed, rule, line, fixed) in MISTAKES {
        let project = Project::new();
        project.write("pdf/SKILL.md", file(typed));
        let args = ["--target", "all", "--ignore", "unsupported-key"];
        assert_eq!(project.findings(&args), [format!("error {rule} pdf/SKILL.md:{line}")], "{typed}");
        project.run(&[&["lint", "--fix"], &args[..]].concat());
        assert_eq!(project.read("pdf/SKILL.md"), file(if fixed.is_empty() { typed } else { fixed }));
    }
}

#[test]
fn a_description_that_only_one_host_cannot_use_is_explained() {
    let emoji = format!("Use when asked {}", "😀".repeat(505));
    for (description, target, expected) in [
        ("Use when asked for\n  \"forms\" or scans", "vscode", "warning unsupported-yaml pdf/SKILL.md:4"),
        (&emoji, "copilot-cli", "error description-too-long pdf/SKILL.md:3"),
    ] {
        let project = Project::new();
        project.write("pdf/SKILL.md", format!("---\nname: pdf\ndescription: {description}\n---\nDo it.\n"));
        assert_eq!(project.findings(&["--target", target]), [expected]);
    }
}

#[test]
fn an_ignored_cause_does_not_come_back_under_another_rule() {
    let project = Project::new();
    project.write("pdf/SKILL.md", "---\nname: pdf\ndescription: Use when: asked\n---\nDo it.\n");
    assert_eq!(project.findings(&["--target", "all", "--ignore", "invalid-yaml"]), [""; 0]);
}

#[test]
fn keys_in_another_script_are_recognised() {
    let project = Project::new();
    project.write("notes/SKILL.md", "---\n이름: notes\n설명: 사용자가 회의록을 요청할 때 사용합니다.\n---\nWrite.\n");
    assert_eq!(
        project.findings(&[]),
        ["error misspelled-key notes/SKILL.md:2", "error misspelled-key notes/SKILL.md:3"]
    );
    assert_eq!(project.findings(&["--fix", "--unsafe-fixes"]), [""; 0]);
}

#[test]
fn a_fence_around_the_frontmatter_is_to_be_deleted() {
    let project = Project::new();
    project.write("notes/SKILL.md", "```yaml\n---\nname: notes\ndescription: Use when asked.\n---\n```\nWrite.\n");
    assert!(project.run(&["lint"]).stdout.contains("help: delete this line"));
}
