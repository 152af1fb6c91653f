//! What goes into an archive, and what never does.

use std::io::Write;

use super::{entries, findings, pack, sha256};
use crate::support::archive::zip_of;
use crate::support::git::commit;
use crate::support::{Project, skill_text};

#[test]
fn what_is_left_out_is_named_with_its_reason() {
    let project = Project::new();
    project.skill("report", "", "A.\n").write("skillcheck.toml", "[pack]\nexclude = ['*.psd']\n");
    project.write(".gitignore", "*.log\n").write("report/.skillignore", "drafts/\n!kept.log\n");
    for path in [".git/HEAD", ".env.local", ".env.example", "evals/a.json", "data/evals/a.json", "drafts/a.txt"] {
        project.write(&format!("report/{path}"), "x");
    }
    project.write("report/a.log", "x").write("report/kept.log", "x").write("report/a.psd", "x");
    let report = pack(&project, &["--format", "json"], 0).json();
    let left_out = report["skills"][0]["left_out"].as_array().unwrap().iter();
    assert_eq!(
        left_out.map(|entry| ["path", "reason"].map(|field| entry[field].as_str().unwrap())).collect::<Vec<_>>(),
        [
            [".env.local", "may hold secrets"],
            [".git/", "version control"],
            [".skillignore", "skillcheck's own file"],
            ["a.log", "ignored by .gitignore"],
            ["a.psd", "excluded by skillcheck.toml"],
            ["drafts/", "ignored by .skillignore"],
            ["evals/", "evaluations"],
        ]
    );
    assert_eq!(
        entries(&project, "dist/report.zip"),
        ["report/.env.example", "report/SKILL.md", "report/data/evals/a.json", "report/kept.log"]
    );
}

#[test]
fn leaving_out_a_file_that_the_skill_needs_is_a_finding() {
    let project = Project::new();
    project.write("SKILL.md", skill_text("report", "", "Read `data.csv`.\nRun `node dist/main.js`.\n"));
    project.write(".gitignore", "*.csv\n").write("data.csv", "x").write("dist/main.js", "x");
    assert_eq!(findings(&project, &[]), ["warning excluded-file SKILL.md:5"]);
    assert!(entries(&project, "dist/report.zip").contains(&"report/dist/main.js".to_owned()));
    project.write(".gitignore", "*.csv\ndist/\n");
    assert_eq!(findings(&project, &[]), ["warning excluded-file SKILL.md:5", "warning excluded-file SKILL.md:6"]);
}

#[test]
fn output_inside_the_skill_is_never_packed() {
    for out in ["dist", ".", "build/zips"] {
        let project = Project::new();
        project.write("SKILL.md", skill_text("report", "", "A.\n"));
        let archive = format!("{out}/report.zip");
        pack(&project, &["--out", out], 0);
        let first = sha256(&project, &archive);
        pack(&project, &["--out", out], 0);
        assert_eq!(sha256(&project, &archive), first);
        // Any other command knows the output by its checksums.
        assert_eq!(project.findings(&["--target", "claude-ai"]), [""; 0]);
        // As after a run that was killed before it wrote them.
        std::fs::remove_file(project.path(&format!("{out}/SHA256SUMS"))).unwrap();
        pack(&project, &["--out", out], 0);
        assert_eq!(entries(&project, &archive), ["report/SKILL.md"]);
    }
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn a_symlink_is_stored_as_its_content_unless_it_leaves_the_skill() {
    let project = Project::new();
    project.skill("report", "", "A.\n").write("report/data/a.txt", "inside").write("private.txt", "outside");
    project.write("report/.env", "A=1");
    for (target, link) in [("data/a.txt", "b.txt"), ("data", "more"), ("../private.txt", "c.txt"), (".env", "d.txt")] {
        super::symlink(&project, target, &format!("report/{link}"));
    }
    assert_eq!(findings(&project, &[]), ["warning symlink-outside-skill report/c.txt"]);
    let files = super::unzip(&project, "dist/report.zip");
    assert_eq!(
        Vec::from_iter(files.keys()),
        ["report/SKILL.md", "report/b.txt", "report/data/a.txt", "report/more/a.txt"]
    );
    assert_eq!(files["report/b.txt"], "inside");
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn a_skill_file_from_outside_is_packed_only_if_the_config_names_it() {
    let project = Project::new();
    project.write("texts/report.txt", skill_text("report", "", "A.\n")).write("report/a.txt", "");
    super::symlink(&project, "../texts/report.txt", "report/SKILL.md");
    assert!(findings(&project, &[]).contains(&"error symlink-outside-skill report".to_owned()));
    project.write("skillcheck.toml", "[[pack.include]]\nfrom = 'texts'\nto = 'texts'\n");
    pack(&project, &[], 0);
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md", "report/a.txt"]);
}

#[test]
fn a_skill_file_in_lower_case_is_stored_as_hosts_expect() {
    let project = Project::new();
    pack(project.write("skills/report/skill.md", skill_text("report", "", "A.\n")), &[], 0);
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md"]);
}

#[test]
fn someone_elses_zip_is_filtered_like_a_folder() {
    let project = Project::new();
    let mut writer = zip::ZipWriter::new(std::fs::File::create(project.path("theirs.zip")).unwrap());
    for path in ["report/.git/HEAD", "report/SKILL.md", "report/.env"] {
        writer.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(skill_text("report", "", "A.\n").as_bytes()).unwrap();
    }
    writer.finish().unwrap();
    assert!(pack(&project, &["theirs.zip"], 0).stdout.contains("left out .env"));
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md"]);
}

#[test]
fn the_list_aligns_names_with_wide_characters() {
    let project = Project::new();
    project.skill("report", "", "A.\n").write("report/月次報告書.txt", "x").write("report/a.txt", "x");
    let list = pack(&project, &["--list"], 0).stdout;
    assert!(list.contains("+ 月次報告書.txt  1 B\n") && list.contains("+ a.txt           1 B\n"), "{list}");
}

#[test]
fn a_skills_tracked_file_in_the_output_folder_ships() {
    let project = Project::new();
    project.skill("report", "", "Write it.\n").write("report/dist/lib.js", "export {};\n");
    commit(&project);
    let run = project.command(&["pack", "--strict"]).current_dir(project.path("report")).output().unwrap();
    assert!(run.status.success());
    assert_eq!(entries(&project, "report/dist/report.zip"), ["report/SKILL.md", "report/dist/lib.js"]);
}

#[test]
fn an_authors_zip_ships_with_its_checksums() {
    let project = Project::new();
    project.skill("report", "", "Write it.\n").write("report/assets/forms.zip", zip_of(&[("form.txt", "Name:\n")]));
    let sums = format!("{}  forms.zip\n", super::sha256(&project, "report/assets/forms.zip"));
    commit(project.write("report/assets/SHA256SUMS", sums));
    // claude.ai refuses a zip inside a skill.
    pack(&project, &["--as", "index"], 0);
    let files = entries(&project, "dist/.well-known/agent-skills/report.zip");
    assert_eq!(files, ["SKILL.md", "assets/SHA256SUMS", "assets/forms.zip"]);
}

#[test]
fn the_exclude_flag_keeps_a_file_out() {
    let project = Project::new();
    project.skill("report", "", "Write it.\n").write("report/draft.txt", "Mine.\n");
    assert!(
        pack(&project, &["--exclude", "draft.txt"], 0).stdout.contains("left out draft.txt (excluded by `--exclude`)")
    );
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md"]);
}

#[test]
fn an_untracked_shared_file_and_a_hidden_file_outside_git_are_named() {
    let project = Project::new();
    project.skill("report", "", "Read ../common/a.txt.\n").write("common/a.txt", "A.\n").write("report/.notes", "A.\n");
    project.write("skillcheck.toml", "[[pack.include]]\nfrom = 'common'\nto = 'shared'\n");
    let untracked = || pack(&project, &["--format", "json"], 0).json()["skills"][0]["untracked"].to_string();
    assert_eq!(untracked(), r#"[".notes"]"#);
    commit(&project);
    project.write("common/b.txt", "B.\n");
    assert_eq!(untracked(), r#"["shared/b.txt"]"#);
}
