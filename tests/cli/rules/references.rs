//! Links, paths and the reference graph, in the forms that real skills use.

use crate::support::Project;

/// The findings for a skill with this body and these files, without the skill's folder in their paths.
fn findings(body: &str, files: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new();
    project.skill("report", "", body);
    for (path, content) in files {
        project.write(&format!("report/{path}"), content);
    }
    project.findings(&[]).iter().map(|finding| finding.replace("report/", "")).collect()
}

#[test]
fn every_way_of_naming_a_file_reaches_it() {
    for body in [
        "[style](references/style.md#tone)",
        "[style][s]\n\n[s]: ./references/style.md",
        "Read `references/style.md`.",
        "```sh\ncat references/style.md\n```",
        "자세한 내용은 references/style.md를 보세요.",
        "See **style.md**.",
        "Read what you need from `references/`.",
        "Read `references/<topic>.md`.",
        "Read ${CLAUDE_SKILL_DIR}/references/style.md",
        "[style]({baseDir}/references/style.md)",
        "[style](../report/references/style.md)",
    ] {
        assert_eq!(findings(body, &[("references/style.md", "# Tone\n")]), [""; 0], "{body}");
    }
}

#[test]
fn names_with_spaces_and_other_scripts_are_found() {
    let files = [("references/my notes.md", ""), ("references/стиль.md", "")];
    assert_eq!(findings("[a](references/my%20notes.md) [b](references/стиль.md)", &files), [""; 0]);
    assert_eq!(findings("[a](<references/my notes.md>) `references/стиль.md`", &files), [""; 0]);
}

#[test]
fn examples_placeholders_and_the_users_own_paths_are_not_reported() {
    for body in [
        "Write `[title](notes.md)`.",
        "[제목](URL) [a](path/to/page.md) [b](references/{topic}.md) [c](references/filename.md)",
        "[analytics](/features/analytics) [mail](mailto:a@example.com) [site](www.example.com/a)",
        "Edit [the entry point](src/main.rs) and [package.json](./package.json).",
        "Call handlers[i](event.data).",
        "```markdown\n# Page\n```sh\nmake\n```\nSee [the guide](docs/guide.md).\n```\n\n```\n",
        "Edit `src/main.rs`, then run `./scripts/deploy.sh`.",
        "Save the result to `assets/summary.csv`.",
        "The page loads `assets/js/data.js`.",
        "Put your key in `references/credentials.json`.",
        "```sh\ncd service\npython scripts/train.py\n```",
        "For example, `references/finance.md`.",
        "```markdown\n```sh\nmake\n```\nRun `node scripts/check.js`.\n```\n\n```\n",
    ] {
        assert_eq!(findings(body, &[]), [""; 0], "{body}");
    }
}

#[test]
fn a_file_that_was_never_shipped_is_reported_once() {
    for (body, finding) in [
        ("[forms](references/forms.md)", "error broken-link"),
        ("![chart](assets/chart.png)", "error broken-link"),
        ("[tools](../../tools/REGISTRY.md)", "error broken-link"),
        ("[usage](#usage)", "warning broken-link"),
        ("To write the report, read `references/forms.md`.", "warning missing-file"),
        ("Run `python scripts/render.py notes.md`.", "warning missing-file"),
        ("Run `${CLAUDE_SKILL_DIR}/bin/render.py`.", "warning missing-file"),
        ("Start from `assets/letter.docx`.", "warning missing-file"),
    ] {
        assert_eq!(findings(body, &[]), [format!("{finding} SKILL.md:5")], "{body}");
    }
}

#[test]
fn an_unusual_fence_or_link_hides_no_finding() {
    for (body, finding) in [
        ("````md\n```sh\n````\n\n[a](references/a.md)\n\n```\nmake\n```", "error broken-link SKILL.md:9"),
        ("```sh\n~~~x\n```\n\n[a](references/a.md)\n\n```\nmake\n```", "error broken-link SKILL.md:9"),
        ("> [a](\n> references/a.md)", "error broken-link SKILL.md:6"),
        ("[a](#install)\n\n```sh\n# install\n```", "warning broken-link SKILL.md:5"),
        ("Type:\n\n    ```\n\n```\nmake\n", "warning unclosed-fence SKILL.md:9"),
        ("```sh\nmake\n> ```\n\nThen test.", "warning unclosed-fence SKILL.md:5"),
    ] {
        assert_eq!(findings(body, &[]), [finding], "{body}");
    }
}

#[test]
fn fences_and_headings_count_as_their_author_meant_them() {
    for body in [
        "<example>\n```sh\nmake\n\nmake test\n```\n</example>\n",
        "1. Run:\n   ```sh\n   make\n```\n\nThen:\n\n```\nmake test\n```\n\nDone.",
        "```md\n```sh\na\n```\n[a](docs/a.md)\n```sh\nb\n```\n[b](docs/b.md)\n```\n\n```\n",
        "[a](#steps)\n\n<rules>\n## Steps\n</rules>",
        "[a](#steps)\n\n```markdown\n## Steps\n```",
        "[a](#steps)\n\n#Steps",
        "[a](#steps) [b](#id)\n\nSteps\n-----\n\n## Other {#id}",
    ] {
        assert_eq!(findings(body, &[]), [""; 0], "{body}");
    }
}

#[test]
fn wrong_letter_case_is_one_finding() {
    let files = [("references/style.md", "")];
    assert_eq!(findings("[style](references/Style.md)", &files), ["error broken-link SKILL.md:5"]);
    assert_eq!(findings("Read `references/Style.md`.", &files), ["warning missing-file SKILL.md:5"]);
}

#[test]
fn nesting_counts_the_shortest_route_and_survives_cycles() {
    let files = [("a.md", "See `b.md`."), ("b.md", "See `a.md` and SKILL.md.")];
    assert_eq!(findings("Read `a.md`.", &files), ["warning nested-reference a.md:1"]);
    assert_eq!(findings("Read `a.md` and `b.md`.", &files), [""; 0]);
}

#[test]
fn a_readme_counts_as_a_reference_only_where_it_is_linked() {
    let files = [("README.md", "See `references/setup.md`."), ("references/setup.md", "")];
    assert_eq!(findings("Keep README.md up to date.", &files), [""; 0]);
    assert_eq!(findings("Read [this](README.md).", &files), ["warning nested-reference README.md:1"]);
}

#[test]
fn a_prefix_or_a_sibling_reaches_a_document() {
    assert_eq!(findings("Rules start with `query-`.", &[("references/query-joins.md", "")]), [""; 0]);
    let project = Project::new();
    project.skill("report", "", "Write.").write("report/format.md", "");
    assert_eq!(project.findings(&["report"]), ["warning unused-document report/format.md"]);
    project.skill("ship", "", "Follow `../report/format.md`.");
    assert_eq!(project.findings(&["report"]), [""; 0]);
}

#[test]
fn a_skill_inside_another_may_link_within_it() {
    let project = Project::new();
    project.skill("scaling", "", "[a](reads/SKILL.md)").skill("scaling/reads", "", "[b](../SKILL.md)");
    assert_eq!(project.findings(&["scaling/reads"]), [""; 0]);
}

#[test]
fn a_link_that_is_one_level_off_gets_the_right_one() {
    let project = Project::new();
    project.write("README.md", "").skill("a/skills/report", "", "[home](../../README.md)");
    let report = project.run(&["lint", "--format", "json"]).json();
    assert_eq!(report["diagnostics"][0]["help"], "did you mean `../../../README.md`?");
}

#[test]
fn a_left_out_file_matters_only_where_the_model_is_sent_to_it() {
    let project = Project::new();
    project.write("report/evals/cases.yaml", "").skill("report", "metadata:\n  evals: evals/cases.yaml\n", "Write.");
    assert_eq!(project.findings(&["--target", "claude-ai"]), [""; 0]);
    project.skill("report", "", "Read `evals/cases.yaml`.");
    assert_eq!(project.findings(&["--target", "claude-ai"]), ["warning excluded-file report/SKILL.md:5"]);
}

#[test]
fn files_for_people_and_what_a_script_reads_are_not_unused() {
    let files = [
        ("README.md", ""),
        ("SOURCES.md", ""),
        ("references/LEGAL-NOTICE.md", ""),
        ("assets/template.md", "[x](elsewhere.md)"),
        ("scripts/run.py", "open('references/prompt.md')"),
        ("references/prompt.md", "Then `rules.md`."),
        ("references/rules.md", ""),
        ("references/legal-review.md", ""),
    ];
    assert_eq!(
        findings("Run `python scripts/run.py`.", &files),
        ["warning unused-document references/legal-review.md"]
    );
}

#[test]
fn a_link_to_a_sibling_works_inside_a_plugin_and_breaks_after_upload() {
    let project = Project::new();
    project.write(".claude-plugin/plugin.json", r#"{"name": "office"}"#);
    project.skill("skills/report", "", "[charts](../charts/SKILL.md)").skill("skills/charts", "", "Draw.");
    assert_eq!(project.findings(&["skills/report"]), [""; 0]);
    assert_eq!(
        project.findings(&["skills/report", "--target", "claude-ai"]),
        ["warning link-outside-skill skills/report/SKILL.md:5"]
    );
}

#[test]
fn a_projects_own_skill_may_name_its_location() {
    let project = Project::new();
    let body = "Run `python .claude/skills/report/scripts/run.py`.";
    for folder in [".claude/skills/report", "other/report"] {
        project.skill(folder, "", body).write(&format!("{folder}/scripts/run.py"), "print()");
    }
    assert_eq!(project.findings(&[]), ["warning hardcoded-path other/report/SKILL.md:5"]);
}

#[cfg(unix)] // Needs a shell.
#[test]
fn only_a_script_that_is_run_directly_needs_its_executable_bit() {
    let files = [("scripts/run.sh", "#!/bin/sh\n")];
    for body in
        ["Run `bash scripts/run.sh`.", "- `scripts/run.sh` renders it.", "```\nscripts/run.sh   # renders it\n```"]
    {
        assert_eq!(findings(body, &files), [""; 0], "{body}");
    }
    for body in ["Run `./scripts/run.sh`.", "Use `scripts/run.sh notes.md`."] {
        assert_eq!(findings(body, &files), ["warning script-not-executable SKILL.md:5"], "{body}");
    }
}

#[test]
fn a_variable_with_a_siblings_name_means_that_siblings_folder() {
    for (variable, count) in [("${SOIL_TEST_SKILL_DIR}", 0), ("${CLAUDE_SKILL_DIR}", 1)] {
        let project = Project::new();
        project.skill("skills/soil-test", "", "Text.\n").write("skills/soil-test/scripts/measure.py", "");
        project.skill("skills/water", "", &format!("Run `python3 {variable}/scripts/measure.py`.\n"));
        assert_eq!(project.findings(&["--select", "missing-file"]).len(), count, "{variable}");
    }
}

#[test]
fn a_link_starts_from_its_own_file() {
    let files = [("references/a.md", "[b](references/b.md)\n"), ("references/b.md", "B.\n")];
    assert_eq!(
        findings("Read `references/a.md` and `references/b.md`.", &files),
        ["warning broken-link references/a.md:1"]
    );
}

#[test]
fn a_copy_of_a_website_may_link_to_pages_that_were_not_copied() {
    let pages: Vec<String> = (0..30).map(|number| format!("docs/guides/{number}.md")).collect();
    let mut files: Vec<(&str, &str)> = pages.iter().map(|page| (page.as_str(), "[a](../react/hooks.md)\n")).collect();
    assert_eq!(findings("Search `docs/`.", &files), [""; 0]);
    files[0].1 = "[a](gone.md)\n";
    assert_eq!(findings("Search `docs/`.", &files), ["error broken-link docs/guides/0.md:1"]);
}

#[test]
fn the_fix_for_an_install_path_corrects_every_mention() {
    let project = Project::new();
    let body = "Run `sh ~/.claude/skills/report/a.sh`, then\n\n`sh /mnt/skills/user/report/a.sh`.\n";
    project.skill("report", "", body).write("report/a.sh", "true\n");
    assert_eq!(project.findings(&["--fix", "--unsafe-fixes"]), [""; 0]);
    assert!(project.read("report/SKILL.md").ends_with("Run `sh a.sh`, then\n\n`sh a.sh`.\n"));
}

#[test]
fn a_page_in_capitals_that_the_readme_names_is_for_people() {
    let files = [("README.md", "See QUICKSTART.md and forms.md.\n"), ("QUICKSTART.md", "A.\n"), ("forms.md", "B.\n")];
    assert_eq!(findings("Go.", &files), ["warning unused-document forms.md"]);
}
