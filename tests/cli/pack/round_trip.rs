//! Whatever `pack` writes also passes `lint` as a zip.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{RngSeed, TestRunner};

use super::{findings, pack};
use crate::support::Project;

const SKILL: &str = ".claude/skills/report";

/// From the top of the project. Each may be what some path in a skill leads to.
const FILES: [&str; 13] = [
    "references/guide.md",
    "common/style.md",
    ".claude/skills/other/notes.md",
    ".claude/skills/report/references/guide.md",
    ".claude/skills/report/references/draft.md",
    ".claude/skills/report/references/deep/more.md",
    ".claude/skills/report/scripts/run.sh",
    ".claude/skills/report/assets/data.csv",
    ".claude/skills/report/assets/empty/.gitignore",
    ".claude/skills/report/evals/cases.md",
    ".claude/skills/report/.env",
    ".claude/skills/report/node_modules/tool/index.md",
    ".claude/skills/report/.claude-plugin/plugin.json",
];
const PATHS: [&str; 19] = [
    "references/guide.md",
    "references/guide.md#text",
    "references/Guide.md",
    "references/draft.md",
    "references/deep/",
    "deep/more.md",
    "references/common/style.md",
    "references/link.md",
    "scripts/run.sh",
    "assets/data.csv",
    "assets/empty/",
    "evals/cases.md",
    ".env",
    "node_modules/tool/index.md",
    ".claude-plugin/plugin.json",
    "../other/notes.md",
    "../../../common/style.md",
    "../report/references/guide.md",
    "${CLAUDE_SKILL_DIR}/references/draft.md",
];
const SETTINGS: [(&str, &str); 4] = [
    (".gitignore", "*.csv\n"),
    (".skillignore", "draft.md\n"),
    ("skillcheck.toml", "pack.exclude = ['deep']\n"),
    ("skillcheck.toml", "[[pack.include]]\nfrom = 'common'\nto = 'references/common'\n"),
];

fn text() -> impl Strategy<Value = String> {
    let reference = (select(&PATHS[..]), any::<bool>()).prop_map(|(path, is_link)| {
        if is_link { format!("Read [it]({path}).\n") } else { format!("Read `{path}`.\n") }
    });
    prop::collection::vec(reference, 0..3).prop_map(|lines| format!("# Text\n\n{}", lines.concat()))
}

#[test]
fn every_archive_that_is_written_passes_lint() {
    let config =
        ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Default::default() };
    let written = std::cell::Cell::new(0);
    let cases = (text(), text(), subsequence(&FILES[..], 7..13), subsequence(&SETTINGS[..], 0..3), any::<bool>());
    let result = TestRunner::new(config).run(&cases, |(body, reference, files, settings, adapts)| {
        let project = Project::new();
        project.write(".git/HEAD", "").write("common/base.md", "").skill(SKILL, "", &body);
        for path in files {
            project.write(path, if path.ends_with("guide.md") { &reference } else { "# Text\n" });
        }
        for (path, content) in settings {
            project.write(path, content);
        }
        #[cfg(unix)]
        project.symlink(&format!("{SKILL}/references/link.md"), "../../../../common/base.md");
        let args: &[&str] = if adapts { &["pack", SKILL, "--adapt"] } else { &["pack", SKILL] };
        if project.run(args).code == 0 {
            written.set(written.get() + 1);
            // Alone, as someone who downloads it has it.
            let run = Project::new()
                .write("a.zip", std::fs::read(project.path("dist/report.zip")).unwrap())
                .run(&["lint", "a.zip"]);
            prop_assert_eq!(run.code, 0, "{}", run.stdout);
        }
        Ok(())
    });
    result.unwrap();
    assert!(written.get() > 50, "only {} archives were written", written.get());
}

#[test]
fn a_link_that_only_the_repository_resolves_is_an_error() {
    let project = Project::new();
    project.write(".git/HEAD", "").write("references/guide.md", "Text.\n");
    project.skill("skills/report", "", "Follow [the guide](references/guide.md).\n");
    assert_eq!(findings(&project, &[]), ["error broken-link skills/report/SKILL.md:5"]);
}

#[test]
fn a_link_to_a_file_that_is_left_out_is_one_error_that_says_why() {
    let project = Project::new();
    project
        .skill("report", "", "Read [it](assets/data.csv).\n")
        .write("report/assets/data.csv", "")
        .write(".gitignore", "*.csv");
    assert_eq!(findings(&project, &[]), ["error broken-link report/SKILL.md:5"]);
    assert!(pack(&project, &[], 1).stdout.contains("is not packed (ignored by .gitignore)"));
}
