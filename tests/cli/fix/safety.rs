//! Fixes that must not be made, or not without `--unsafe-fixes`.

use crate::support::{DESCRIPTION, Project, skill_text};

const SKILL: &str = ".claude/skills/report/SKILL.md";

fn with_fields(fields: &str) -> String {
    format!("---\nname: report\n{fields}\n---\nWrite it.\n")
}

/// The file after `--fix`, and after `--unsafe-fixes`.
fn fixed(text: &str) -> [String; 2] {
    ["--fix", "--unsafe-fixes"].map(|flag| {
        let project = Project::new();
        project.write(SKILL, text).write(".claude/skills/report/scripts/run.py", "print()\n");
        project.run(&["lint", flag, "--target", "spec,claude-code"]);
        project.read(SKILL)
    })
}

#[test]
fn a_value_with_two_readings_is_left_alone() {
    for fields in [
        "description: Use when: triaging issue # 5 or later",
        "description: 'It''s for the user's forms. Use when asked.'",
        r#"description: "Says \"hi\" in C:\data. Use when asked.""#,
        "description: Use when asked for forms.\nallowed-tools: [Bash(cut -d, -f1 *), Read]",
        "description: Use when asked for forms.\npaths: [src/*.ts, *.md: docs]",
        "description: >\n  Use when asked for forms.\nnotes: {a: *b}",
    ] {
        let text = with_fields(fields);
        assert_eq!(fixed(&text), [text.clone(), text]);
    }
}

#[test]
fn a_guess_needs_unsafe_fixes() {
    let description = format!("description: {DESCRIPTION}\n");
    for (typed, guessed) in [
        (
            format!("{description}  disable-model-invocation: true"),
            format!("{description}disable-model-invocation: true"),
        ),
        (format!("{description}disable-model-invocation true"), format!("{description}disable-model-invocation: true")),
        (format!("{description}  model: opus"), format!("{description}model: opus")),
        (format!("{description}  keywords: a"), format!("description: \"{DESCRIPTION}\n  keywords: a\"")),
        (
            r#"description: "Use when asked for C:\new\data""#.into(),
            r"description: 'Use when asked for C:\new\data'".into(),
        ),
        (format!("{description}compatibility: [git, jq]"), format!("{description}compatibility: \"[git, jq]\"")),
    ] {
        assert_eq!(fixed(&with_fields(&typed)), [with_fields(&typed), with_fields(&guessed)]);
    }
}

#[test]
fn a_list_stays_a_list() {
    for (typed, written) in [
        ("paths: [**/*.ts, src/*.{js,jsx}, 'a b']", r#"paths: ["**/*.ts", "src/*.{js,jsx}", 'a b']"#),
        ("allowed-tools: [Read, Bash(git log *)]", "allowed-tools:\n  - Read\n  - \"Bash(git log *)\""),
    ] {
        let [typed, written] =
            [typed, written].map(|field| with_fields(&format!("description: {DESCRIPTION}\n{field}")));
        assert_eq!(fixed(&typed), [written.clone(), written]);
    }
}

#[test]
fn a_pattern_or_a_bad_example_is_not_a_path_to_correct() {
    for body in ["```sh\ngrep \"scripts\\/run.py\" log\n```\n", "Wrong: `scripts\\run.py`\nRight: `scripts/run.py`\n"] {
        let text = skill_text("report", "", body);
        assert_eq!(fixed(&text), [text.clone(), text]);
    }
}

#[test]
fn a_file_with_conflict_markers_is_left_alone() {
    let text = with_fields("description: Use when: asked") + "<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> other\n";
    assert_eq!(fixed(&text), [text.clone(), text]);
}

#[test]
fn a_template_keeps_its_name() {
    let project = Project::new();
    let templates = ["report/assets/SKILL.md.txt", "report/starter/skill.md", "templates/basic/SKILL.md.txt"];
    project.skill("report", "", "Copy `assets/SKILL.md.txt` or `starter/skill.md`.\n");
    for path in templates {
        project.write(path, skill_text("basic", "", "Do it.\n"));
    }
    project.run(&["lint", "--unsafe-fixes", "report", "templates/basic"]);
    assert!(templates.iter().all(|path| project.path(path).exists()));
}

#[test]
#[cfg(unix)] // Needs symlinks.
fn an_escape_is_written_only_if_every_host_of_the_skill_understands_it() {
    for (is_shared, expected) in [(false, "{print \\$1}"), (true, "{print $1}")] {
        let project = Project::new();
        project.write(".git/HEAD", "").skill(".claude/skills/report", "", "Run `awk '{print $1}'`.\n");
        if is_shared {
            project.symlink(".agents/skills/report", "../../.claude/skills/report");
        }
        project.run(&["lint", "--unsafe-fixes", ".claude/skills/report"]);
        assert!(project.read(SKILL).contains(expected), "{}", project.read(SKILL));
    }
}

#[test]
fn a_skill_is_not_renamed_to_a_taken_name_or_away_from_its_callers() {
    let project = Project::new();
    let skills = [("aws/setup", "aws-setup"), ("gcp/setup", "gcp-setup"), ("deploy", "ship"), ("review", "check")];
    for (folder, name) in skills {
        project.write(&format!("skills/{folder}/SKILL.md"), skill_text(name, "", "Then use `ship`.\n"));
    }
    let run = project.run(&["lint", "--unsafe-fixes", "--target", "spec"]);
    let name = |(folder, _)| project.read(&format!("skills/{folder}/SKILL.md")).lines().nth(1).unwrap().to_owned();
    assert_eq!(skills.map(name), ["name: aws-setup", "name: gcp-setup", "name: ship", "name: review"]);
    assert!(run.stderr.contains("Left 3 findings unfixed"), "{}", run.stderr);
    assert!(!run.stdout.contains("--unsafe-fixes"), "{}", run.stdout);
}

#[test]
fn a_family_of_skills_is_renamed_together_or_not_at_all() {
    let project = Project::new();
    for (folder, name) in [("build", "kit-build"), ("ship", "kit-ship"), ("notes", "memo")] {
        project.write(&format!("skills/{folder}/SKILL.md"), skill_text(name, "", "Then use `kit-ship`.\n"));
    }
    project.run(&["lint", "--unsafe-fixes", "--target", "spec"]);
    assert!(project.read("skills/build/SKILL.md").contains("name: kit-build"));
    assert!(project.read("skills/notes/SKILL.md").contains("name: notes"));
}

#[test]
fn a_fix_that_would_add_a_finding_is_left_out() {
    let project = Project::new();
    let text = skill_text("helper-text", "", "Write it.\n");
    project.write("claude-helper/SKILL.md", &text);
    project.run(&["lint", "--unsafe-fixes", "--target", "spec,claude-ai"]);
    assert_eq!(project.read("claude-helper/SKILL.md"), text);
}
