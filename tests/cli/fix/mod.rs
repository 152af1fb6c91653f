//! `--fix`, `--unsafe-fixes` and `--diff`.

mod guesses;
#[cfg(unix)] // Needs symlinks and file modes.
mod patches;
mod properties;
mod safety;

use std::fs;

use crate::support::{DESCRIPTION, Project, assert_snapshot, skill_text};

const SKILL: &str = "report/SKILL.md";
const NONE: [&str; 0] = [];

/// It needs three safe fixes. The rest is formatting that a YAML or Markdown library would change.
const WITH_MISTAKES: &str = "---\n# Ours.\nname:   report\n\ndescription: Use when: asked for 보고서  # Keep\n\
    argument-hint: [week]\n---\n*  See [it](Tone.md#top).  \n\n\n\tno last line ending";
const FIXED: &str = "---\n# Ours.\nname:   report\n\ndescription: \"Use when: asked for 보고서\"  # Keep\n\
    argument-hint: \"[week]\"\n---\n*  See [it](tone.md#top).  \n\n\n\tno last line ending";

fn project_with(content: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    project.write(SKILL, content).write("report/tone.md", "# Top\n");
    project
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

fn names_in(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_fix_keeps_every_other_byte() {
    let line_endings: [fn(&str) -> String; 3] =
        [str::to_owned, |text| text.replace('\n', "\r\n"), |text| text.replacen('\n', "\r\n", 5)];
    for with_endings in line_endings {
        let project = project_with(with_endings(WITH_MISTAKES));
        let run = project.run(&["lint", "--fix"]);
        assert_eq!(project.read(SKILL), with_endings(FIXED));
        assert_eq!((run.code, &*run.stderr), (0, "Fixed 3 findings in 1 file.\n"));
        assert_eq!(names_in(&project, "report"), ["SKILL.md", "tone.md"]);
    }
}

#[test]
fn a_file_is_saved_as_plain_utf8_unless_that_rule_is_off() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for encode in encodings {
        let project = project_with(encode(WITH_MISTAKES));
        project.run(&["lint", "--fix", "--ignore", "byte-order-mark,invalid-encoding"]);
        assert_eq!(fs::read(project.path(SKILL)).unwrap(), encode(FIXED));
        assert_eq!(project_with(encode(WITH_MISTAKES)).findings(&["--fix"]), NONE);
        project.run(&["lint", "--fix"]);
        assert_eq!(project.read(SKILL), FIXED);
    }
}

#[test]
fn a_file_in_an_unknown_encoding_is_neither_rewritten_nor_called_fixable() {
    let latin_1 = [WITH_MISTAKES.as_bytes(), b"caf\xe9"].concat();
    let project = project_with(&latin_1);
    let run = project.run(&["lint", "--fix"]);
    assert_eq!(fs::read(project.path(SKILL)).unwrap(), latin_1);
    assert_eq!((run.code, &*run.stderr, run.stdout.contains("--fix")), (1, "", false));
}

#[test]
fn lone_carriage_returns_are_fixed_and_then_what_they_hid() {
    let project = project_with(WITH_MISTAKES.replace('\n', "\r"));
    assert_eq!(project.findings(&["--fix"]), NONE);
    assert_eq!(project.read(SKILL), FIXED);
}

#[test]
fn unsafe_fixes_need_their_flag_and_use_the_files_line_ending() {
    let fields = "version: 1.0 # Bump it.\nallowed_tools: Read\n";
    let with_mistakes = format!("---\ndescription: {DESCRIPTION}\n{fields}\n# Report\nGo.\n").replace('\n', "\r\n");
    let fixed =
        skill_text("report", "metadata:\n  version: \"1.0\" # Bump it.\nallowed-tools: Read\n", "\n# Report\nGo.\n");
    for flags in [&["--unsafe-fixes"][..], &["--fix", "--unsafe-fixes"]] {
        let project = Project::new();
        project.write("skillcheck.toml", "targets = ['spec']").write(SKILL, &with_mistakes).run(&["lint", "--fix"]);
        assert_eq!(project.read(SKILL), with_mistakes);
        assert_eq!(project.findings(flags), NONE);
        assert_eq!(project.read(SKILL), fixed.replace('\n', "\r\n"));
    }
}

#[test]
fn a_misnamed_file_is_renamed_and_links_to_it_follow() {
    let project = Project::new();
    project.write("report/skill.md", WITH_MISTAKES).write("report/tone.md", "# Top\n[a](SKILL.md) [b](skill.md)\n");
    assert_eq!(project.findings(&["--fix"]), NONE);
    assert_eq!(names_in(&project, "report"), ["SKILL.md", "tone.md"]);
    assert_eq!([project.read(SKILL), project.read("report/tone.md")], [FIXED, "# Top\n[a](SKILL.md) [b](SKILL.md)\n"]);
}

#[test]
fn what_is_suppressed_or_excluded_is_not_fixed() {
    let body = "[a](Tone.md) <!-- skillcheck: ignore broken-link -->\n";
    let project = project_with(skill_text("report", "", body));
    project.write("report/references/old.md", "[a](../Tone.md)\n").write("skillcheck.toml", "exclude = ['old.md']");
    let run = project.run(&["lint", "--diff"]);
    assert_eq!((run.code, &*run.stdout), (0, ""));
}

#[test]
fn diff_shows_each_kind_of_change_and_writes_nothing() {
    let project = project_with(WITH_MISTAKES);
    let valid = |name| skill_text(name, "", "Write it.\n");
    project.write("lower/skill.md", valid("lower")).write("wide/SKILL.md", utf16(&valid("wide"), u16::to_le_bytes));
    project.write("marked/SKILL.md", format!("\u{feff}{}", valid("marked")));
    project.write("old-mac/SKILL.md", valid("old-mac").replace('\n', "\r"));
    let run = project.run(&["lint", "--diff", "--fix"]);
    assert_snapshot("fix_diff", &run.stdout);
    assert_eq!((run.code, &*run.stderr), (1, "Would fix 7 findings.\n"));
    assert_eq!((project.read(SKILL), names_in(&project, "lower")), (WITH_MISTAKES.into(), vec!["skill.md".into()]));
}

#[test]
fn diff_keeps_crlf_so_that_it_applies_as_a_patch() {
    let diff = project_with(WITH_MISTAKES.replace('\n', "\r\n")).run(&["lint", "--diff"]).stdout;
    assert!(diff.contains("\n+argument-hint: \"[week]\"\r\n ---\r\n"), "{diff}");
}

#[test]
fn diff_shows_no_secret_and_no_control_character() {
    let value = "q7Rv2LmZ9cKd".repeat(3);
    let project = project_with(skill_text("report", "", &format!("[a](Tone.md) ghp_{value} \x1b[2J\n")));
    let diff = project.run(&["lint", "--diff"]).stdout;
    assert!(diff.contains("+[a](tone.md) ghp_***") && !diff.contains(&value) && !diff.contains('\x1b'), "{diff}");
}

#[test]
fn a_read_only_file_fails_the_run_and_the_others_are_fixed() {
    let project = project_with(WITH_MISTAKES);
    project.skill("weekly", "argument-hint: [week]\n", "");
    let mut permissions = fs::metadata(project.path(SKILL)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path(SKILL), permissions).unwrap();
    let run = project.run(&["lint", "--fix"]);
    let notes = "Fixed 1 finding in 1 file.\nerror: cannot fix report/SKILL.md: the file is read-only\n";
    assert_eq!((run.code, &*run.stderr, &*project.read(SKILL)), (2, notes, WITH_MISTAKES));
}

#[cfg(unix)] // Needs file modes.
#[test]
fn a_fixed_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    for mode in [0o600, 0o775] {
        let project = project_with(WITH_MISTAKES);
        fs::set_permissions(project.path(SKILL), fs::Permissions::from_mode(mode)).unwrap();
        project.run(&["lint", "--fix"]);
        assert_eq!(project.read(SKILL), FIXED);
        assert_eq!(fs::metadata(project.path(SKILL)).unwrap().permissions().mode() & 0o777, mode);
    }
}

/// Only root can give a file to another user, so anyone else checks their own.
#[cfg(unix)] // Needs owners of files.
#[test]
fn a_fixed_file_keeps_its_owner_and_group() {
    use std::os::unix::fs::{MetadataExt, chown};
    let project = project_with(WITH_MISTAKES);
    let owner = || fs::metadata(project.path(SKILL)).map(|file| (file.uid(), file.gid())).unwrap();
    if owner().0 == 0 {
        chown(project.path(SKILL), Some(1234), Some(5678)).unwrap();
    }
    let before = owner();
    project.run(&["lint", "--fix"]);
    assert_eq!((&*project.read(SKILL), owner()), (FIXED, before));
}

#[cfg(unix)] // Needs file modes.
#[test]
fn a_file_of_another_user_is_fixed_in_place() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let project = project_with(format!("\u{feff}{FIXED}"));
    project.write("private/notes.txt", "");
    for (path, mode) in [("report", 0o777), (SKILL, 0o666)] {
        fs::set_permissions(project.path(path), fs::Permissions::from_mode(mode)).unwrap();
    }
    let owner = || fs::metadata(project.path(SKILL)).unwrap().uid();
    let before = owner();
    // Under root, this runs as another user.
    project.run_without_access_to("private", &["lint", "--fix", "report"]);
    assert_eq!((&*project.read(SKILL), owner()), (FIXED, before));
    assert_eq!(names_in(&project, "report"), ["SKILL.md", "tone.md"]);
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn nothing_is_written_through_a_symlinked_file() {
    let project = Project::new();
    project.write("notes.md", WITH_MISTAKES).symlink(SKILL, "../notes.md").symlink("report/more.md", "../notes.md");
    let run = project.run(&["lint", "--fix", "--unsafe-fixes"]);
    assert_eq!((run.code, &*project.read("notes.md")), (1, WITH_MISTAKES));
}

#[test]
fn one_run_removes_any_number_of_control_characters() {
    let project = Project::new();
    project.skill("demo", &format!("license: M{}\n", "\x1fI\x7f".repeat(30)), "");
    assert_eq!(project.run(&["lint", "--unsafe-fixes"]).code, 0);
    assert!(project.read("demo/SKILL.md").contains(&format!("license: M{}\n", "I".repeat(30))));
}
