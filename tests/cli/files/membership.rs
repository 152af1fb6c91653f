//! Which files belong to a skill, and skills that cannot be reached.

use crate::support::archive::zip_of;
use crate::support::git::git;
use crate::support::{Project, Run, skill_text};

const SKILL: &str = ".claude/skills/report";

fn repository() -> Project {
    let project = Project::new();
    git(&project, "", &["init", "--quiet"]);
    project
}

/// The files that `pack`, run in `folder`, would put in the first archive.
fn packed(project: &Project, folder: &str, path: &str) -> Vec<String> {
    let mut command = project.command(&["pack", "--list", "--format", "json", path]);
    let report = Run::from(command.current_dir(project.path(folder)).output().unwrap()).json();
    let files = report["skills"][0]["files"].as_array().unwrap();
    files.iter().map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn naming_an_ignored_skill_keeps_the_other_ignore_rules() {
    for ignores_skill in [".claude/", ".claude/**", "*", "report/", ".claude/skills/report/*", "*/", "**/skills/**/"] {
        let project = repository();
        project.skill(SKILL, "", "Text.\n").write(".skillignore", "private/\n");
        project.write(".gitignore", format!("credentials.json\nbuild/\n{ignores_skill}\n"));
        for path in ["references/a.md", "credentials.json", "build/out.txt", "private/customers.csv"] {
            project.write(&format!("{SKILL}/{path}"), "");
        }
        for (folder, path) in [("", SKILL), (SKILL, "."), (SKILL, "references/a.md")] {
            assert_eq!(packed(&project, folder, path), ["SKILL.md", "references/a.md"], "{ignores_skill}");
        }
    }
}

#[test]
fn naming_an_ignored_skill_keeps_its_own_rules_and_those_for_a_kind_of_file() {
    let own = format!("{SKILL}/.gitignore");
    for (outer, inner) in [(".claude/", "*\n!SKILL.md"), (".claude/", "*.md\n!SKILL.md"), ("", "*"), ("*.md", "")] {
        let project = repository();
        project.skill(SKILL, "", "Text.\n").write(&format!("{SKILL}/private-notes.md"), "");
        assert_eq!(packed(project.write(".gitignore", outer).write(&own, inner), "", SKILL), ["SKILL.md"], "{inner}");
    }
}

#[test]
fn ignore_files_above_a_project_do_not_apply_in_it() {
    for is_repository in [true, false] {
        let project = Project::new();
        project.write(".gitignore", "lib/\n").write(".skillignore", "*.py\n");
        project.skill("own/report", "", "Text.\n").write("own/report/lib/util.py", "");
        if is_repository {
            git(&project, "own", &["init", "--quiet"]);
        } else {
            project.write("own/skillcheck.toml", "");
        }
        assert_eq!(packed(&project, "own", "."), ["SKILL.md", "lib/util.py"]);
    }
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn a_linked_skill_follows_the_rules_at_both_of_its_paths() {
    let project = Project::new();
    project.skill("store/report", "", "Text.\n").write("store/report/a.key", "").write("store/report/private/a", "");
    project.write("store/skillcheck.toml", "pack.exclude = ['report/private']");
    git(
        project.write("own/.gitignore", "*.key\nskills/*\n").write("store/report/b.txt", ""),
        "own",
        &["init", "--quiet"],
    );
    std::fs::create_dir(project.path("own/skills")).unwrap();
    std::os::unix::fs::symlink(project.path("store/report"), project.path("own/skills/report")).unwrap();
    assert_eq!(packed(&project, "own", "skills/report"), ["SKILL.md", "b.txt"]);
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn what_may_be_a_skill_behind_a_symlink_is_named_if_it_is_skipped() {
    let project = Project::new();
    project.skill("own/skills/report", "", "Text.\n").skill("store/a/b/c/d/e/deep", "", "Text.\n");
    std::os::unix::fs::symlink(project.path("store"), project.path("own/skills/far")).unwrap();
    std::os::unix::fs::symlink("gone", project.path("own/skills/loose.md")).unwrap();
    let stderr = project.run(&["lint", "own"]).stderr;
    assert!(stderr.contains("a/b/c/d/e: too deep") && stderr.contains("loose.md"), "{stderr}");
}

#[test]
fn a_clone_inside_a_skill_keeps_the_rules_around_it() {
    let project = repository();
    project.skill("report", "", "Text.\n").write(".gitignore", "*.key\r").write("report/vendor/a.key", "");
    git(&project, "report/vendor", &["init", "--quiet"]);
    assert_eq!(packed(&project, "", "report"), ["SKILL.md"]);
}

#[test]
fn a_conditional_include_can_name_the_excludes_file() {
    for condition in ["onbranch:work", "hasconfig:remote.*.url:file:///**"] {
        let project = repository();
        project.skill("report", "", "Text.\n").write("report/a.key", "").write("excludes", "*.key\n");
        project.write(".git/more", "[core]\nexcludesFile = excludes\n");
        git(&project, "", &["symbolic-ref", "HEAD", "refs/heads/work"]);
        git(&project, "", &["remote", "add", "origin", "file:///repository"]);
        git(&project, "", &["config", &format!("includeIf.{condition}.path"), "more"]);
        assert_eq!(packed(&project, "", "report"), ["SKILL.md"], "{condition}");
    }
}

#[test]
fn a_tracked_file_or_skill_counts_although_a_pattern_matches_it() {
    let project = repository();
    project.skill("skills/build", "", "See [it](references/gone.md).\n").write("skills/build/lib/util.py", "");
    git(&project, "", &["add", "--all"]);
    project.write(".gitignore", "build/\nlib/\n").write("skills/build/lib/new.py", "");
    assert_eq!(project.findings(&[]), ["error broken-link skills/build/SKILL.md:5"]);
    assert_eq!(packed(&project, "", "."), ["SKILL.md", "lib/util.py"]);
    // These two come on top of git.
    assert_eq!(packed(project.write(".skillignore", "util.py\n!new.py\n"), "", "."), ["SKILL.md", "lib/new.py"]);
    assert_eq!(packed(project.write("skillcheck.toml", "pack.exclude = ['lib']"), "", "."), ["SKILL.md"]);
}

#[test]
fn outside_git_the_working_directory_makes_no_difference() {
    let project = Project::new();
    project
        .skill("top/skills/report", "", "Text.\n")
        .write("top/.skillignore", "*.{csv,psd}\n")
        .write("top/.gitignore", "*.log\n");
    project.write("top/skills/report/a.csv", "").write("top/skills/report/a.log", "").write("elsewhere/a", "");
    for (folder, path) in [("", "."), ("top", "."), ("top/skills/report", "."), ("elsewhere", "../top/skills/report")] {
        assert_eq!(packed(&project, folder, path), ["SKILL.md"], "{folder}");
    }
}

#[test]
fn an_invalid_git_folder_does_not_switch_the_rules_off() {
    let project = repository();
    project.skill("report", "", "Text.\n").write(".gitignore", "*.key\n").write("report/a.key", "");
    assert_eq!(packed(project.write("report/.git/notes", ""), "", "report"), ["SKILL.md"]);
}

#[test]
fn nothing_ships_if_gits_own_files_are_damaged() {
    for (file, content) in [(".git/index", "DIRC but no more"), (".git/config", "[core\n")] {
        let project = repository();
        project.skill("report", "", "Text.\n").write(".gitignore", "*.log\n").write("report/a.log", "");
        assert_eq!(project.write(file, content).findings(&[]), [format!("error unreadable-file {file}")]);
        assert_eq!(project.run(&["pack"]).code, 1);
    }
}

#[test]
fn an_archive_of_another_kind_is_never_passed_silently() {
    let project = Project::new();
    project.write("report.tar.gz", "").skill("report", "", "Text.\n").write("report/assets/data.7z", "");
    for command in ["lint", "hosts", "tokens", "show", "pack"] {
        let run = project.run(&[command, "report", "report.tar.gz"]);
        assert_eq!(run.code, 2);
        assert!(run.stderr.contains("report.tar.gz: only .zip and .skill archives are read"), "{}", run.stderr);
    }
    // Inside a skill, it stands for that skill like any other file.
    let run = project.run(&["lint", "report/assets/data.7z"]);
    assert!(
        run.code == 0 && run.stdout.contains("Checked 1 skill") && run.stderr.contains("data.7z"),
        "{}",
        run.stderr
    );
    assert_eq!(project.run(&["lint", "--pre-commit", "report.tar.gz"]).code, 0);
}

#[test]
fn a_second_skill_in_a_zip_is_named_for_every_target() {
    let text = skill_text("report", "", "Text.\n");
    for (first, second) in [("report", "zzz"), ("skills/report", "skills/zzz"), ("report", "report/zzz")] {
        let archive = zip_of(&[(&format!("{first}/SKILL.md"), &text), (&format!("{second}/SKILL.md"), "Broken.\n")]);
        for target in ["spec", "claude-code", "claude-ai", "api"] {
            let run =
                Project::new().write("two.zip", &archive).run(&["lint", "two.zip", "--strict", "--target", target]);
            assert!(run.code == 1 && run.stdout.contains("zzz"), "{second}, {target}: {}", run.stdout);
        }
    }
}

#[test]
fn zip_names_that_are_not_utf8_are_read_as_cp437() {
    let text = skill_text("report", "", "Read [it](assets/Größe.csv) and [that](assets/Grüße.csv).\n");
    let mut archive =
        zip_of(&[("report/SKILL.md", &text), ("report/assets/Gr11e.csv", ""), ("report/assets/Gr22e.csv", "")]);
    for (ascii, cp437) in [(b"Gr11e", b"Gr\x94\xe1e"), (b"Gr22e", b"Gr\x81\xe1e")] {
        while let Some(at) = archive.windows(5).position(|window| window == ascii) {
            archive[at..at + 5].copy_from_slice(cp437);
        }
    }
    let project = Project::new();
    assert_eq!(project.write("old.zip", archive).findings(&["old.zip", "--target", "spec"]), [""; 0]);
    assert_eq!(packed(&project, "", "old.zip"), ["SKILL.md", "assets/Größe.csv", "assets/Grüße.csv"]);
}

#[cfg(unix)] // Needs symlinks, file modes and a shell.
mod unix {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn no_program_that_a_repository_names_is_run() {
        let project = repository();
        project.skill("report", "", "Text.\n").write(".gitignore", "*.log\n").write("report/a.log", "");
        git(&project, "", &["add", "report/SKILL.md"]);
        git(&project, "", &["commit", "--quiet", "--message=start"]);
        project.write("spy.sh", format!("#!/bin/sh\ntouch {}\n", project.path("ran").display()));
        fs::set_permissions(project.path("spy.sh"), fs::Permissions::from_mode(0o755)).unwrap();
        for key in ["core.fsmonitor", "core.pager", "diff.external", "filter.spy.clean"] {
            git(&project, "", &["config", key, project.path("spy.sh").to_str().unwrap()]);
        }
        project.write(".gitattributes", "* filter=spy\n");
        for args in [&["lint"][..], &["pack"], &["lint", "--pre-commit", "report/SKILL.md"]] {
            assert_eq!(project.run(args).code, 0);
            assert!(!project.path("ran").exists(), "{args:?}");
        }
    }

    #[test]
    fn a_linked_skill_has_the_files_of_its_real_location() {
        let project = repository();
        project.skill("skills/report", "", "Text.\n").symlink(SKILL, "../../skills/report");
        project.write("skills/report/kept.log", "");
        git(&project, "", &["add", "--all"]);
        project.write("skills/.gitignore", "*.log\n").write("skills/report/a.log", "");
        project.write(".claude/.skillignore", "*.csv\n").write("skills/report/a.csv", "");
        assert_eq!(packed(&project, "", SKILL), ["SKILL.md", "kept.log"]);
    }

    #[test]
    fn a_dangling_link_where_a_skill_belongs_is_an_error() {
        for link in [".claude/skills/gone", ".claude/skills/category/gone", ".codex/skills", ".gemini"] {
            let project = Project::new();
            project.skill(SKILL, "", "Text.\n").symlink(link, "nowhere").symlink("result", "nowhere");
            assert_eq!(project.findings(&[]), [format!("error unreadable-file {link}")]);
            for command in ["hosts", "tokens", "show", "pack"] {
                let run = project.run(&[command]);
                assert!(run.code == 2 && run.stderr.contains(link), "{command}: {}", run.stderr);
            }
        }
    }

    #[test]
    fn a_dangling_link_beside_a_skill_is_mentioned() {
        let run = Project::new().skill("mine/report", "", "Text.\n").symlink("mine/gone", "nowhere").run(&["lint"]);
        assert_eq!((run.code, &*run.stderr), (0, "Skipped mine/gone: a symlink that leads nowhere.\n"));
    }

    #[test]
    fn a_link_to_an_unreadable_skill_is_an_error() {
        let project = Project::new();
        project.skill(SKILL, "", "Text.\n").skill("store/closed", "", "Text.\n");
        project.symlink(".claude/skills/closed", "../../store/closed");
        let run = project.run_without_access_to("store/closed", &["lint", ".claude", "--format", "json"]);
        assert_eq!(run.findings(), ["error unreadable-file .claude/skills/closed"]);
    }

    #[test]
    fn links_to_one_folder_give_its_skills_the_targets_of_each() {
        let project = Project::new();
        project.skill("store/report", "", "Text.\n");
        for link in ["a/shared", "b/shared", ".claude/skills", ".codex/skills"] {
            project.symlink(link, "../store");
        }
        let skills = &project.run(&["lint", "--format", "json"]).json()["skills"];
        let expected = serde_json::json!([{ "path": "store/report", "name": "report", "targets": ["spec", "claude-code", "codex"] }]);
        assert_eq!(*skills, expected);
    }
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn inside_a_linked_skill_the_rules_at_the_shells_path_apply() {
    let project = Project::new();
    project.skill("real/report", "", "Write it.\n").write("real/report/notes.txt", "Private.\n");
    project.symlink("work/skills/report", "../../real/report").write("work/.skillignore", "notes.txt\n");
    git(&project, "work", &["init", "--quiet"]);
    let (mut command, folder) =
        (project.command(&["pack", "--list", "--format", "json"]), project.path("work/skills/report"));
    let report = Run::from(command.current_dir(&folder).env("PWD", &folder).output().unwrap()).json();
    assert_eq!(crate::support::each(&report["skills"][0]["files"], ["path"]), ["SKILL.md"]);
}
