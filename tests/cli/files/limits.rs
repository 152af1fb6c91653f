//! Input past skillcheck's own limits, and a disk that fails. Beside each such skill, another is still checked.

use std::fs;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::{Project, skill_text};

const MIB: usize = 1 << 20;
const OTHER_FINDING: &str = "error broken-link other/SKILL.md:5";

/// The skill `demo`, and `other`, which has one finding.
fn project(fields: &str, body: &str) -> Project {
    let project = Project::new();
    project.skill("demo", fields, body).skill("other", "", "[a](references/gone.md)\n");
    project
}

fn numbered(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

#[track_caller]
fn assert_refused(project: &Project, path: &str, rule: &str, cause: &str) {
    let run = project.run(&["lint", "--format", "json", path, "other"]);
    let report = run.json();
    let mut refusals = report["diagnostics"].as_array().unwrap().iter().filter(|found| found["rule"] == rule);
    assert!(refusals.any(|found| found["message"].as_str().unwrap().contains(cause)), "{}", run.stdout);
    assert!(run.findings().contains(&OTHER_FINDING.to_owned()));
    assert_eq!(run.code, 1);
}

/// `demo.zip`, with a SKILL.md and these entries beside it.
fn with_zip<'a>(entries: impl IntoIterator<Item = (String, &'a [u8])>) -> Project {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file("demo/SKILL.md", options).unwrap();
    writer.write_all(skill_text("demo", "", "Text.\n").as_bytes()).unwrap();
    for (name, content) in entries {
        writer.start_file(format!("demo/{name}"), options).unwrap();
        writer.write_all(content).unwrap();
    }
    let project = project("", "");
    project.write("demo.zip", writer.finish().unwrap().into_inner());
    project
}

#[test]
fn frontmatter_past_a_limit_is_refused() {
    let doubling = numbered(30, |at| format!("a{}: &a{0} [*a{at}, *a{at}]\n", at + 1));
    for fields in [
        format!("a0: &a0 [x]\n{doubling}"),
        format!("a: &a x\nb: [{}]\n", "*a, ".repeat(65)),
        format!("a: {}{}\n", "[".repeat(40), "]".repeat(40)),
        format!("a:\n {}x\n", "- ".repeat(20_000)),
        numbered(20_000, |at| format!("key{at}: x\n")),
    ] {
        assert_refused(&project(&fields, ""), "demo", "limit-exceeded", "the frontmatter was not checked");
    }
    let misplaced = format!("# {}\n{}", "a".repeat(200_000), skill_text("demo", "", ""));
    assert_refused(project("", "").write("demo/SKILL.md", misplaced), "demo", "limit-exceeded", "limit of 128 KiB");
}

#[test]
fn a_huge_file_is_refused_unread() {
    for path in ["demo/SKILL.md", "demo/references/log.md"] {
        let project = project("", "");
        project.write(path, "");
        fs::File::options().write(true).open(project.path(path)).unwrap().set_len(9 * MIB as u64).unwrap();
        assert_refused(&project, "demo", "limit-exceeded", "limit of 8 MiB");
        assert_eq!(project.run(&["pack", "demo"]).code, 1);
    }
}

#[test]
fn markdown_with_too_much_markup_is_refused_on_disk_and_in_a_zip() {
    let filler = vec![b'a'; 4 * MIB];
    for (markup, cause) in [
        ("[".repeat(5_000_001), "5,000,000 line endings and markup characters"),
        ("](".repeat(250_001), "250,000 links"),
    ] {
        let project = with_zip([("a.txt".to_owned(), &filler[..]), ("b.md".to_owned(), markup.as_bytes())]);
        project.write("demo/a.txt", &filler).write("demo/b.md", &markup);
        for skill in ["demo", "demo.zip"] {
            assert_refused(&project, skill, "limit-exceeded", cause);
        }
    }
}

#[test]
fn links_past_the_limit_are_refused_and_few_are_shown() {
    let inline = project("", &numbered(20_001, |at| format!("[a](references/{at}.md)")));
    assert_refused(&inline, "demo", "limit-exceeded", "over 20,000 links");
    assert_eq!(inline.findings(&["demo", "--select", "broken-link"]).len(), 50);
    for body in [numbered(20_001, |at| format!("[{at}]: SKILL.md\n")), "](".repeat(50_000)] {
        assert_refused(&project("", &body), "demo", "limit-exceeded", "over 20,000 links");
    }
}

#[test]
fn a_flood_of_findings_cannot_hide_a_later_one() {
    let project =
        project("", &format!("<!-- skillcheck: ignore-file invisible-character -->\n{}", "a\x01".repeat(20_001)));
    assert_refused(&project, "demo", "limit-exceeded", "`invisible-character` has over 20,000 findings");
}

#[test]
fn folders_may_nest_to_the_limit_on_disk_and_in_a_zip() {
    let path = |depth: usize| format!("{}a.txt", "a/".repeat(depth));
    let project_of = |depth: usize| {
        let project = with_zip([(path(depth), &b""[..])]);
        project.write(&format!("demo/{}", path(depth)), "");
        project
    };
    for skill in ["demo", "demo.zip"] {
        assert_eq!(project_of(32).findings(&[skill, "--select", "limit-exceeded"]), [""; 0]);
        assert_refused(&project_of(33), skill, "limit-exceeded", "nested over 32 levels deep");
    }
}

#[test]
fn a_zip_past_a_limit_is_refused() {
    let many = with_zip((0..20_000).map(|at| (at.to_string(), &b""[..])));
    assert_refused(&many, "demo.zip", "limit-exceeded", "over 20,000 entries");
    assert_refused(&with_zip([("a".repeat(1024), &b""[..])]), "demo.zip", "limit-exceeded", "over 1,024 bytes");

    let swelling = with_zip([("a.txt".to_owned(), &b"a"[..])]);
    let mut bytes = fs::read(swelling.path("demo.zip")).unwrap();
    let unpacked_size = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap() + 24;
    bytes[unpacked_size..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_refused(swelling.write("demo.zip", bytes), "demo.zip", "limit-exceeded", "unpacks to over 128 MiB");
}

#[test]
fn a_large_file_in_a_zip_is_treated_as_on_disk() {
    let large = vec![b'['; 8 * MIB + 1];
    assert_refused(&with_zip([("a.md".to_owned(), &large[..])]), "demo.zip", "limit-exceeded", "limit of 8 MiB");
    let data = with_zip([("a.txt".to_owned(), &large[..])]);
    assert_eq!(data.run(&["pack", "demo.zip"]).code, 0);
    let mut packed = zip::ZipArchive::new(fs::File::open(data.path("dist/demo.zip")).unwrap()).unwrap();
    assert_eq!(packed.by_name("demo/a.txt").unwrap().size(), large.len() as u64);
}

#[test]
fn a_secret_in_a_large_data_file_does_not_ship() {
    let value = "q7Rv2LmZ9cKd".repeat(3);
    let large = format!("id\n{}\nghp_{value}\n", "0".repeat(8 * MIB));
    let project = with_zip([("a.csv".to_owned(), large.as_bytes())]);
    project.write("demo/a.csv", &large);
    for skill in ["demo", "demo.zip"] {
        let run = project.run(&["pack", skill]);
        assert!(run.stdout.contains("line 3 contains what looks like a GitHub token"), "{}", run.stdout);
        assert!(!run.stdout.contains(&value));
        assert_eq!(run.code, 1);
    }
}

fn zip_of(name: &str, content: &[u8]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file(name, SimpleFileOptions::default()).unwrap();
    writer.write_all(content).unwrap();
    writer.finish().unwrap().into_inner()
}

fn gzip_of(content: &[u8]) -> Vec<u8> {
    let mut writer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    writer.write_all(content).unwrap();
    writer.finish().unwrap()
}

fn tar_of(name: &str, content: &[u8]) -> Vec<u8> {
    let header = format!("{name:\0<124}{:011o}{:\0<122}{:\0<255}", content.len(), "", "ustar\x0000");
    [header.as_bytes(), content, &[0; 1024]].concat()
}

#[test]
fn a_secret_is_found_once_in_any_file_that_ships() {
    let value = "q7Rv2LmZ9cKd".repeat(3);
    let text = format!("note\ntoken=ghp_{value}");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(unit));
    let (plain, little) = (text.as_bytes(), utf16(&text, u16::to_le_bytes));
    for (name, content, location) in [
        ("a.ps1", little.clone(), "line 2 contains"),
        ("a.ps1", utf16(&text, u16::to_be_bytes), "line 2 contains"),
        ("a.txt", [plain, b"\n", &utf16("One more line", u16::to_le_bytes)].concat(), "line 2 contains"),
        ("a.txt", [plain, b"\n\0"].concat(), "this looks like"),
        ("a.txt", ["x".repeat(2_001).as_bytes(), &little].concat(), "line 2 contains"),
        ("a.txt", [&utf16("\u{feff}Text", u16::to_le_bytes), plain].concat(), "line 2 contains"),
        ("a.png", [b"\x89PNG\0\xff", plain, b"\0more"].concat(), "line 2 contains"),
        ("a.docx", zip_of("word/a.xml", &little), "of `word/a.xml`"),
        ("a.pyz", [b"#!/usr/bin/env python3\n", &zip_of("a.py", plain)[..]].concat(), "of `a.py`"),
        ("a.dat", gzip_of(plain), "line 2 contains"),
        ("a.tgz", gzip_of(&tar_of("b.zip", &zip_of("c.gz", &gzip_of(plain)))), "of `b.zip/c.gz`"),
    ] {
        let project = project("", "Use `assets/`.\n");
        project.write(&format!("demo/assets/{name}"), content);
        let found = project.findings(&["demo"]);
        assert!(matches!(&found[..], [one] if one.starts_with("error exposed-secret")), "{name}: {found:?}");
        let run = project.run(&["pack", "demo"]);
        assert!(run.code == 1 && run.stdout.contains(location) && !run.stdout.contains(&value), "{}", run.stdout);
    }
}

#[test]
fn an_archive_that_cannot_be_searched_is_one_finding_for_every_target() {
    let small = zip_of("a.txt", b"Text.");
    let mut encrypted = small.clone();
    encrypted[small.windows(4).position(|it| it == b"PK\x01\x02").unwrap() + 8] |= 1;
    for (content, cause) in [
        (b"\xfd7zXZ\0\0".to_vec(), "cannot open xz"),
        (zip_of("b", b"7z\xbc\xaf\x27\x1c"), "cannot open 7z"),
        (encrypted, "Password required"),
        (small[..40].to_vec(), "invalid Zip"),
        (gzip_of(&vec![0; MIB]), "100 times its size"),
        ((0..7).fold(Vec::new(), |inner, _| gzip_of(&inner)), "over 6 levels"),
    ] {
        let project = project("", "Use `assets/`.\n");
        let run = project.write("demo/assets/a.zip", content).run(&["lint", "demo", "--format", "json"]);
        assert_eq!(run.findings(), ["warning nested-archive demo/assets/a.zip"]);
        assert!(run.stdout.contains(cause), "{}", run.stdout);
        assert_eq!(project.findings(&["demo", "--target", "claude-ai"]), ["error nested-archive demo/assets/a.zip"]);
        assert_eq!(project.write("demo/assets/a.zip", &small).findings(&["demo"]), [""; 0]);
    }
}

#[test]
fn a_binary_file_that_is_not_searched_is_an_error() {
    let project = project("", "Use `assets/`.\n");
    project.write("demo/assets/a.png", "");
    #[cfg(unix)]
    assert_eq!(
        project.run_without_access_to("demo/assets/a.png", &["lint", "demo", "--format", "json"]).findings(),
        ["error unreadable-file demo/assets/a.png"]
    );
    fs::File::create(project.path("demo/assets/a.png")).unwrap().set_len(129 * MIB as u64).unwrap();
    assert_refused(&project, "demo", "limit-exceeded", "over 128 MiB");
}

#[test]
fn nothing_ships_past_an_ignore_file_that_was_not_read() {
    for (patterns, rule, cause) in [
        ("private.txt\n".repeat(30_000).into_bytes(), "limit-exceeded", "limit of 256 KiB"),
        (format!("{}{}", "{".repeat(50_000), "}".repeat(50_000)).into_bytes(), "limit-exceeded", "over 1,024 bytes"),
        (b"\xff\xfe\0\0".to_vec(), "unreadable-file", "not UTF-8"),
    ] {
        let project = project("", "Text.\n");
        assert_refused(project.write("demo/.skillignore", patterns), "demo", rule, cause);
        assert_eq!(project.run(&["pack", "demo"]).code, 1);
    }
}

#[test]
fn a_manifest_past_the_limit_is_refused() {
    let project = project("", "Text.\n");
    let manifest = format!(r#"{{"skills": [{}"./"]}}"#, numbered(10_000, |at| format!(r#""./{at}", "#)));
    assert_refused(project.write(".claude-plugin/plugin.json", manifest), ".", "unreadable-file", "over 10,000 paths");
}

#[test]
fn a_config_past_a_limit_fails_the_run() {
    for (pattern, cause) in [("a".repeat(300_000), "limit of 256 KiB"), ("{".repeat(2_000), "over 1,024 bytes")] {
        let run = project("", "").write("skillcheck.toml", format!("exclude = [\"{pattern}\"]")).run(&["lint"]);
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_cycle_of_references_ends_and_a_long_route_is_shortened() {
    let project = project("", "Read 0.md.\n");
    for at in 0..9 {
        project.write(&format!("demo/{at}.md"), format!("Read {}.md and SKILL.md.\n", (at + 1) % 9));
    }
    let printed = project.run(&["lint", "demo", "--format", "concise"]).stdout;
    assert!(printed.contains(": SKILL.md → 0.md → 1.md → 2.md → 3.md → 4.md\n"), "{printed}");
    assert!(printed.contains(": SKILL.md → 0.md → 1.md → … → 7.md → 8.md\n"), "{printed}");
}

#[test]
fn a_path_reaches_only_the_files_of_that_name_whose_folders_match() {
    let project = project("", "Read a/x.md and elsewhere/references/b/x.md.\n");
    for folder in ["a", "deep/a", "aa", "b"] {
        project.write(&format!("demo/references/{folder}/x.md"), "Text.\n");
    }
    assert_eq!(project.findings(&["demo"]), ["warning unused-document demo/references/aa/x.md"]);
}

#[cfg(unix)] // Needs file modes and a shell.
mod unix {
    use std::process::{Command, Output};

    use super::*;

    #[test]
    fn a_named_pipe_is_never_opened() {
        let project = project("", "");
        fs::remove_file(project.path("demo/SKILL.md")).unwrap();
        let pipes = ["demo/SKILL.md", "demo/a.md", "demo.zip", ".gitignore"];
        assert!(Command::new("mkfifo").args(pipes).current_dir(project.root()).status().unwrap().success());
        for path in ["demo", "demo.zip"] {
            assert_refused(&project, path, "unreadable-file", "not a regular file");
        }
    }

    #[test]
    fn a_named_pipe_in_place_of_an_archive_is_replaced() {
        let project = project("", "Text.\n");
        fs::create_dir(project.path("dist")).unwrap();
        assert!(Command::new("mkfifo").arg(project.path("dist/demo.zip")).status().unwrap().success());
        assert_eq!(project.run(&["pack", "demo"]).code, 0);
        assert!(project.path("dist/demo.zip").is_file());
    }

    #[test]
    fn an_unreadable_folder_is_reported() {
        let project = project("", "Text.\n");
        project.write("demo/closed/a.md", "");
        let run = project.run_without_access_to("demo/closed", &["lint", "demo", "--format", "json"]);
        assert_eq!(run.findings(), ["error unreadable-file demo/closed"]);
        assert!(run.stdout.contains("Permission denied"), "{}", run.stdout);
    }

    /// Other systems refuse to make such a file.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_name_that_is_not_utf8_is_reported() {
        let project = project("", "Text.\n");
        let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9.md");
        fs::write(project.path("demo").join(name), "").unwrap();
        assert_refused(&project, "demo", "unreadable-file", "its name is not UTF-8");
    }

    /// A write past the first block fails, as on a full disk, or else kills the process in the middle of it.
    fn run_with_full_disk(project: &Project, is_killed: bool, args: &[&str]) -> Output {
        let trap = if is_killed { "" } else { "trap '' XFSZ;" };
        let script = format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$@\"");
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_skillcheck")]).args(args);
        shell.env_clear().current_dir(project.root()).output().unwrap()
    }

    #[test]
    fn a_full_disk_or_a_kill_leaves_the_old_file_whole() {
        let body = numbered(400, |at| format!("Step {}.\n", at * 7919));
        for is_killed in [false, true] {
            let project = project("license: MIT: or not\n", &body);
            let old = project.read("demo/SKILL.md");
            let fixing = run_with_full_disk(&project, is_killed, &["lint", "--fix", "demo"]);
            assert_eq!(project.read("demo/SKILL.md"), old);

            assert_eq!(project.run(&["lint", "--fix", "demo"]).code, 0);
            project.write("dist/demo.zip", "old");
            let packing = run_with_full_disk(&project, is_killed, &["pack", "demo"]);
            assert_eq!(project.read("dist/demo.zip"), "old");
            assert_eq!([fixing.status.code(), packing.status.code()], [(!is_killed).then_some(2); 2]);

            // What a killed run leaves behind does not ship.
            assert_eq!(project.run(&["pack", "demo"]).code, 0);
            assert_eq!(zip::ZipArchive::new(fs::File::open(project.path("dist/demo.zip")).unwrap()).unwrap().len(), 1);
        }
    }
}
