//! The kinds of BASE, and the kinds of checkout.

use std::fs;

use super::*;

const TOOL: &str = "allowed-tools: Bash(*)\n";

#[test]
fn three_dots_mean_the_merge_base() {
    let project = with_one_skill();
    git(&project, ".", &["branch", "topic"]);
    commit(project.skill("skills/later", "", "Later.\n"));
    git(&project, ".", &["checkout", "-q", "topic"]);
    assert_eq!(skills(&diff(&project, &["main"])), ["removed skills/later"]);
    assert_unchanged(&project, "main...");
}

#[test]
fn a_path_limits_the_comparison_and_may_be_gone() {
    let project = with_one_skill();
    fs::remove_dir_all(project.skill("other/new", "", "New.\n").path("skills")).unwrap();
    assert_eq!(skills(&diff(&project, &["main", "skills/report"])), ["removed skills/report"]);
    assert_eq!(diff(&project, &["main", "typo"]).code, 2);
}

#[test]
fn a_missing_revision_comes_with_a_command_that_fetches_it() {
    let project = with_one_skill();
    git(&project, ".", &["checkout", "-qb", "topic"]);
    commit(project.skill("skills/report", TOOL, "Write it.\n"));
    for (index, base) in ["origin/main...", "main", "HEAD~1"].into_iter().enumerate() {
        let clone = format!("clone{index}");
        git(&project, ".", &["clone", "-q", "--depth=1", &format!("file://{}", project.root().display()), &clone]);
        let run = diff(&project, &[base, &clone]);
        assert_eq!(run.code, 2);
        let command = run.stderr.split("`git ").nth(1).unwrap().trim_end_matches(['`', '\n']);
        git(&project, ".", &command.split(' ').collect::<Vec<_>>());
        assert_eq!(skills(&diff(&project, &[base, &clone])), [format!("changed {clone}/skills/report")]);
    }
}

#[test]
fn a_partial_clone_fetches_nothing_until_the_user_does() {
    let project = with_one_skill();
    commit(project.skill("skills/report", TOOL, "Write it.\n"));
    git(&project, ".", &["config", "uploadpack.allowFilter", "true"]);
    git(
        &project,
        ".",
        &["clone", "-q", "--filter=blob:none", &format!("file://{}", project.root().display()), "clone"],
    );
    let run = diff(&project, &["HEAD~1", "clone"]);
    assert_eq!(run.code, 2);
    let command = run.stderr.split("`git ").nth(1).unwrap().trim_end_matches(['`', '\n']);
    git(&project, ".", &command.split(' ').collect::<Vec<_>>());
    assert_eq!(diff(&project, &["HEAD~1", "clone"]).code, 0);
}

#[test]
fn a_base_is_never_a_flag_or_a_range() {
    let project = with_one_skill();
    for base in ["--output=written", "--all...", "main..main", "", "../gone", "gone.zip"] {
        let run = project.run(&["diff", "--", base]);
        assert_eq!((run.code, &*run.stdout), (2, ""), "{base}");
    }
    assert!(!project.path("written").exists());
}

#[test]
fn converted_line_endings_are_no_change() {
    for (setting, attributes) in [("true", ""), ("false", "* text eol=crlf\n")] {
        let project = with_one_skill();
        commit(project.write("skills/report/run.sh", "#!/bin/sh\ntrue\n").write(".gitattributes", attributes));
        git(&project, ".", &["config", "core.autocrlf", setting]);
        for file in ["skills/report/SKILL.md", "skills/report/run.sh"] {
            project.write(file, project.read(file).replace('\n', "\r\n"));
        }
        assert_unchanged(&project, "main");
        project.write("skills/report/run.sh", "#!/bin/sh\r\nfalse\r\n");
        assert_eq!(diff(&project, &["main"]).findings(), [""; 0]);
    }
    let project = with_one_skill();
    project.write("skills/report/SKILL.md", project.read("skills/report/SKILL.md").replace('\n', "\r\n"));
    assert_eq!(skills(&diff(&project, &["main"])), ["changed skills/report"]);
}

#[cfg(unix)] // Needs a shell.
#[test]
fn no_program_from_the_config_runs() {
    let project = with_one_skill();
    commit(project.write(".gitattributes", "* filter=mark diff=mark\n"));
    for key in ["filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "diff.external", "core.fsmonitor"] {
        git(&project, ".", &["config", key, "touch ran; cat"]);
    }
    project.skill("skills/report", "", "Write\r\n");
    assert_eq!(skills(&diff(&project, &["main..."])), ["changed skills/report"]);
    assert!(!project.path("ran").exists());
}

#[cfg(unix)] // Needs symlinks and file modes.
#[test]
fn symlinks_and_executable_bits_are_as_they_were() {
    use std::os::unix::fs::PermissionsExt;

    let project = with_one_skill();
    project.write("skills/report/run.sh", "true\n").symlink(".claude/skills/report", "../../skills/report");
    commit(project.symlink("skills/report/start.sh", "run.sh"));
    assert_unchanged(&project, "main");
    fs::set_permissions(project.path("skills/report/run.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    let files = each(&diff(&project, &["main", ".claude"]).json()["skills"][0]["files"], ["change", "path"]);
    assert_eq!(files, ["changed run.sh", "changed start.sh"]);

    commit(&project);
    fs::rename(project.path("skills/report"), project.path("report")).unwrap();
    let run = diff(project.symlink("skills/report", "../report"), &["main"]);
    assert_eq!(
        (skills(&run), &run.json()["skills"][0]["files"]),
        (vec!["changed report".into()], &serde_json::json!([]))
    );
}

#[test]
fn a_deleted_file_that_git_ignores_was_still_tracked() {
    let project = with_one_skill();
    commit(project.write("skills/report/data.log", "1\n"));
    commit(project.write(".gitignore", "*.log\n"));
    git(&project, ".", &["rm", "-q", "skills/report/data.log"]);
    assert_eq!(each(&diff(&project, &["main"]).json()["skills"][0]["files"], ["change", "path"]), ["removed data.log"]);
}

#[test]
fn a_sparse_checkout_removes_nothing() {
    let project = with_one_skill();
    commit(project.skill("other/more", "", "More.\n"));
    for index in ["--no-sparse-index", "--sparse-index"] {
        git(&project, ".", &["sparse-checkout", "set", index, "skills"]);
        assert_unchanged(&project, "main");
    }
}

#[test]
fn a_submodule_is_compared_with_its_earlier_commit() {
    let (project, library) = (with_one_skill(), with_one_skill());
    git(&project, ".", &["submodule", "add", "-q", library.root().to_str().unwrap(), "library"]);
    commit(&project);
    assert_unchanged(&project, "main");
    project.skill("library/skills/report", TOOL, "Write it.\n");
    git(&project, "library", &["commit", "-qam", "more"]);
    commit(&project);
    assert_eq!(gained(&diff(&project, &["main~1"]).json()["skills"][0]), ["tool Bash(*)"]);
    git(&project, ".", &["submodule", "deinit", "-f", "library"]);
    assert_eq!(diff(&project, &["main~1"]).json()["unread_submodules"][0], "library");
}

#[test]
fn a_folder_or_an_archive_needs_no_repository() {
    let project = Project::new();
    project.skill("old/skills/report", "", "Write it.\n").skill("new/skills/report", TOOL, "Write it.\n");
    assert_eq!(project.run(&["pack", "old", "--out", "first"]).code, 0);
    assert_eq!(project.run(&["pack", "new", "--out", "second"]).code, 0);
    for args in [
        ["old", "new"],
        ["old/skills/report", "new/skills/report"],
        ["first/report.zip", "new/skills/report"],
        ["first/report.zip", "new"],
        ["first/report.zip", "second/report.zip"],
    ] {
        let report = diff(&project, &args).json();
        assert_eq!(each(&report["skills"], ["change", "name"]), ["changed report"], "{args:?}");
        assert_eq!(gained(&report["skills"][0]), ["tool Bash(*)"], "{args:?}");
    }
    assert_eq!(skills(&diff(&project, &["first/report.zip", "old"])), [""; 0]);
}

#[test]
fn an_archive_of_the_repository_may_have_a_top_folder() {
    let project = with_one_skill();
    git(&project, ".", &["archive", "--prefix=project-main/", "-o", "main.zip", "main"]);
    assert_unchanged(&project, "main.zip");
}
