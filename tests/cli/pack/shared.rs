//! Shared files that the config maps into bundles.

use super::{entries, findings, pack, unzip};
use crate::support::Project;

const CONFIG: &str = "[[pack.include]]\nfrom = 'common'\nto = 'references/common'\n";

fn repository() -> Project {
    let project = Project::new();
    project.write("skillcheck.toml", CONFIG).write("common/style.md", "# Tone\n").write("common/.env", "A=1");
    project.skill("skills/plain", "", "A.\n");
    project
}

#[test]
fn a_skill_gets_the_files_that_it_refers_to_with_its_paths_rewritten() {
    let project = repository();
    let body = "[Style](../../common/style.md#tone), [more](references/more.md), [terms](../../common/my%20terms.md).\n\
                Run `cat ${CLAUDE_SKILL_DIR}/../../common/style.md` or `ls ../../common/`, not `cd ../`.\n";
    project.skill("skills/report", "", body).write("common/my terms.md", "[Style](./style.md)\n");
    project.write("skills/report/references/more.md", "[Style]: ../../../common/style.md\n");
    pack(&project, &["--adapt"], 0);
    let files = unzip(&project, "dist/report.zip");
    assert!(files["report/SKILL.md"].ends_with(
        "[Style](references/common/style.md#tone), [more](references/more.md), [terms](references/common/my%20terms.md).\n\
         Run `cat references/common/style.md` or `ls references/common/`, not `cd ../`.\n"
    ), "{files:?}");
    assert_eq!(files["report/references/more.md"], "[Style]: common/style.md\n");
    assert_eq!(files["report/references/common/my terms.md"], "[Style](./style.md)\n");
    assert_eq!(files.len(), 4);
    assert_eq!(entries(&project, "dist/plain.zip"), ["plain/SKILL.md"]);
    assert!(project.read("skills/report/SKILL.md").ends_with(body));
}

#[test]
fn shared_files_bring_in_those_that_they_refer_to() {
    let project = repository();
    project.write("skillcheck.toml", format!("{CONFIG}[[pack.include]]\nfrom = 'LICENSE'\nto = 'LICENSE.txt'\n"));
    project.write("LICENSE", "MIT").write("common/style.md", "[Licence](../LICENSE)\n");
    project.skill("skills/report", "", "Read [the style](references/common/style.md).\n");
    pack(&project, &[], 0);
    let files = unzip(&project, "dist/report.zip");
    assert_eq!(files["report/references/common/style.md"], "[Licence](../../LICENSE.txt)\n");
    assert_eq!(files["report/LICENSE.txt"], "MIT");
}

#[test]
fn skills_patterns_say_who_gets_them() {
    let project = repository();
    project.write("skillcheck.toml", format!("{CONFIG}skills = ['skills/plain']\n"));
    project.skill("skills/report", "", "Read [the style](references/common/style.md).\n");
    assert!(findings(&project, &[]).contains(&"error broken-link skills/report/SKILL.md:5".to_owned()));
    assert_eq!(entries(&project, "dist/plain.zip"), ["plain/SKILL.md", "plain/references/common/style.md"]);
}

#[test]
fn a_finding_in_a_shared_file_points_at_its_source() {
    let project = repository();
    project.skill("skills/report", "", "Read [the style](../../common/style.md).\n");
    project.write("common/style.md", "\nSee [this](gone.md).\n");
    assert_eq!(findings(&project, &[]), ["error broken-link common/style.md:2"]);
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn a_symlink_to_a_shared_file_is_stored_as_its_content() {
    let project = repository();
    project.skill("skills/report", "", "Read [the style](style.md).\n");
    super::symlink(&project, "../../common/style.md", "skills/report/style.md");
    super::symlink(&project, "../../common/.env", "skills/report/settings.txt");
    assert_eq!(findings(&project, &[]), ["warning symlink-outside-skill skills/report/settings.txt"]);
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md", "report/style.md"]);
}

#[test]
fn an_invalid_mapping_fails_the_run() {
    let project = repository();
    project.skill("skills/report", "", "Read [the style](../../common/style.md).\n");
    project.write("skills/report/references/common/style.md", "Its own.\n");
    assert!(pack(&project, &[], 2).stderr.contains("where the skill already has another file"));
    assert!(project.path("dist/plain.zip").exists() && !project.path("dist/report.zip").exists());

    project.write("skillcheck.toml", CONFIG.replace("'common'", "'comon'"));
    assert!(pack(&project, &[], 2).stderr.contains("cannot read comon"));

    project.write("skills/.git/HEAD", "").write("skills/skillcheck.toml", CONFIG.replace("'common'", "'../common'"));
    assert!(pack(&project, &["skills"], 2).stderr.contains("common is outside the repository"));
}
