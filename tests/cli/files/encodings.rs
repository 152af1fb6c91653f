//! The usual ways of saving a file. Each gives the clean file's result, or a message that names the cause.

use crate::support::{Project, each, skill_text};

pub type Save = fn(&str) -> Vec<u8>;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

pub fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()
}

pub const VARIANTS: [(&str, Save); 7] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("mixed line endings", |text| text.replacen('\n', "\r\n", 2).into()),
    ("no final newline", |text| text.trim_end().into()),
    ("blank lines at the end", |text| format!("{text}\n \n").into()),
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("UTF-16 from Windows", |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes)),
    ("UTF-16 big-endian", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
];

const SKILL: &str = "mes équipes/보고서/demo";
const BASELINE: &str = r#"{"version": 1, "findings": [
  {"path": "mes équipes/보고서/demo/SKILL.md", "rule": "broken-link", "subject": "references/connu-é.md", "severity": "error"}
]}
"#;

/// A project whose findings change if any of its files is misread, above all its first or last line.
fn files() -> Vec<(String, String)> {
    let body = "[a](<references/café menu.md#thé>)\n[b](references/connu-é.md)\n[c](references/gone.md)\n";
    let files = [
        (format!("{SKILL}/SKILL.md"), &*skill_text("demo", "", body)),
        (format!("{SKILL}/references/café menu.md"), "# Thé\n\n[d](perdu.md)\n"),
        (format!("{SKILL}/references/draft.md"), ""),
        (format!("{SKILL}/references/ébauche.md"), ""),
        (format!("{SKILL}/.skillignore"), "draft.md\nébauche.md\n"),
        (".gitignore".into(), "build/\nà jeter/\n"),
        ("skillcheck.toml".into(), "baseline = 'known.json'\nexclude = ['dépôt\\vieux']\n"),
        ("known.json".into(), BASELINE),
        (
            ".claude-plugin/plugin.json".into(),
            "{\"name\": \"kit\",\n\"skills\": [\"./mes équipes/보고서\",\n\"./là\"]\n}\n",
        ),
    ]
    .map(|(path, text)| (path, text.to_owned()));
    let hidden = ["build", "à jeter", "dépôt/vieux"].map(|folder| (format!("{folder}/SKILL.md"), String::new()));
    files.into_iter().chain(hidden).collect()
}

fn project() -> Project {
    let project = Project::new();
    for (path, text) in files() {
        project.write(&path, text);
    }
    project
}

fn clean_findings() -> Vec<String> {
    vec![
        "error invalid-manifest .claude-plugin/plugin.json:3".to_owned(),
        format!("error broken-link {SKILL}/SKILL.md:7"),
        format!("error broken-link {SKILL}/references/café menu.md:3"),
    ]
}

#[test]
fn every_file_reads_the_same_however_it_is_saved() {
    assert_eq!(project().findings(&[]), clean_findings());
    for (path, text) in files().into_iter().filter(|(_, text)| !text.is_empty()) {
        for (variant, save) in VARIANTS {
            let (notes, findings): (Vec<_>, Vec<_>) = project()
                .write(&path, save(&text))
                .findings(&[])
                .into_iter()
                .partition(|found| found.contains(" invalid-encoding ") || found.contains(" byte-order-mark "));
            let mut expected = clean_findings();
            // Claude Code refuses such a manifest.
            if path.ends_with("plugin.json") && variant.contains("UTF-16") {
                expected.insert(0, format!("error invalid-manifest {path}:1"));
            }
            assert_eq!(findings, expected, "{path}: {variant}");
            // Hosts and models read these too, and accept fewer encodings than skillcheck.
            let is_noted = (path.ends_with(".md") && variant.contains("UTF-16"))
                || (path.ends_with("SKILL.md") && variant == "BOM");
            assert_eq!(notes.len(), usize::from(is_noted), "{path}: {variant}");
        }
    }
}

#[test]
fn utf16_without_a_byte_order_mark_is_one_finding() {
    let main = skill_text("demo", "", "[a](references/a.md#two)\n");
    let files = [("demo/SKILL.md", &*main), ("demo/references/a.md", "# One\n\n# Two\n")];
    for (path, text) in files {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let project = Project::new();
            project.write(files[0].0, files[0].1).write(files[1].0, files[1].1).write(path, utf16(text, unit));
            let findings = project.findings(&[]);
            assert!(
                matches!(&findings[..], [only] if only.ends_with(&format!("invalid-encoding {path}"))),
                "{findings:?}"
            );
        }
    }
}

#[test]
fn a_legacy_encoding_is_named_with_its_file() {
    // In a `.gitignore` such a pattern matches nothing, as for git.
    for (path, text) in files().into_iter().filter(|(path, text)| !text.is_ascii() && path != ".gitignore") {
        let run = project().write(&path, latin_1(&text)).run(&["lint", "--format", "concise"]);
        let printed = run.stdout + &run.stderr;
        assert!(printed.lines().any(|line| line.contains(&path) && line.contains("not UTF-8")), "{path}: {printed}");
    }
}

#[test]
fn a_pattern_that_powershell_appended_is_not_dropped_silently() {
    let appended = [b"build/\n".to_vec(), utf16("private.txt\r\n", u16::to_le_bytes)].concat();
    let run = project().write(&format!("{SKILL}/.skillignore"), appended).run(&["pack", SKILL]);
    assert!(run.code == 1 && run.stdout.contains("not UTF-8"), "{}", run.stdout);
}

#[test]
fn a_link_does_not_find_an_accented_name_in_the_other_form() {
    for (written, stored) in [("café", "cafe\u{301}"), ("cafe\u{301}", "café"), ("caf%C3%A9", "cafe\u{301}")] {
        let project = Project::new();
        project.skill("demo", "", &format!("[a](references/{written}.md)\n"));
        project.write(&format!("demo/references/{stored}.md"), "Text.\n");
        assert_eq!(project.findings(&[]), ["error broken-link demo/SKILL.md:5"]);
        assert!(project.run(&["lint"]).stdout.contains("how its accents are encoded"));
    }
}

#[test]
fn a_carriage_return_alone_ends_a_line_of_a_reference_or_a_skillignore() {
    let project = Project::new();
    project.skill("demo", "", "[a](a.md#two)\n").write("demo/a.md", "# One\rText.\r# Two\r");
    project.write("demo/.skillignore", "# Drafts\rb.md\r").write("demo/b.md", "");
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_no_break_space_after_a_colon_is_named() {
    let run = Project::new().skill("demo", "license:\u{a0}MIT\n", "").run(&["lint"]);
    assert!(run.stdout.contains("`license` has a no-break or wide space"), "{}", run.stdout);
}

#[test]
fn trigger_files_read_the_same_however_they_are_saved() {
    let [yes, no] = [r#"{"query": "Café", "should_trigger": true}"#, r#"{"query": "Thé", "should_trigger": false}"#];
    let files = [
        ("triggers.json", format!("[\n{yes},\n{no}\n]\n")),
        ("a.jsonl", format!("{yes}\n{no}\n")),
        ("b.jsonl", format!("[{yes}, {no}]\n")),
        ("a.yaml", format!("- {yes}\n- {no}\n")),
    ];
    let lone_cr: (&str, Save) = ("CR", |text| text.replace('\n', "\r").into());
    for (name, text) in files {
        let (project, path) = (Project::new(), format!("demo/evals/{name}"));
        project.skill("demo", "", "");
        for (variant, save) in VARIANTS.into_iter().chain([lone_cr]) {
            let report =
                project.write(&path, save(&text)).run(&["triggers", "--via", "search", "--format", "json"]).json();
            let queries: Vec<_> = report["results"].as_array().unwrap().iter().map(|it| &it["query"]).collect();
            assert_eq!(queries, ["Café", "Thé"], "{name}: {variant}");
        }
        let run = project.write(&path, latin_1(&text)).run(&["lint", "--format", "concise"]);
        assert!(run.stdout.contains(&path) && run.stdout.contains("not UTF-8"), "{name}: {}", run.stdout);
    }
}

#[test]
fn a_manifest_in_utf16_is_refused_as_claude_code_refuses_it() {
    let plugin = r#"{"name": "kit", "description": "Café"}"#;
    let marketplace = r#"{"name": "m", "owner": {"name": "Zoé"}, "plugins": [{"name": "kit", "source": "./"}]}"#;
    let without_bom: (&str, Save) = ("UTF-16 with no BOM", |text| utf16(text, u16::to_le_bytes));
    for (path, text) in [(".claude-plugin/plugin.json", plugin), (".claude-plugin/marketplace.json", marketplace)] {
        for (variant, save) in VARIANTS.into_iter().chain([without_bom]) {
            let project = Project::new();
            project
                .skill("skills/demo", "", "Do it.\n")
                .write(".claude-plugin/plugin.json", plugin)
                .write(path, save(text));
            let is_refused = variant.contains("UTF-16");
            let expected = if is_refused { vec![format!("error invalid-manifest {path}:1")] } else { Vec::new() };
            assert_eq!(project.findings(&[]), expected, "{variant}");
            assert_eq!(project.run(&["lint"]).stdout.contains("the manifest is not UTF-8"), is_refused, "{variant}");
            if text == plugin {
                assert_eq!(project.run(&["pack", "--as", "plugin"]).code, i32::from(is_refused), "{variant}");
            }
        }
    }
}

#[test]
fn a_released_baseline_hides_a_syntax_error_in_a_utf16_manifest() {
    let (project, path) = (Project::new(), ".claude-plugin/plugin.json");
    let entry = serde_json::json!({ "path": path, "rule": "invalid-manifest", "subject": ":", "severity": "error" });
    project.write("known.json", serde_json::json!({ "version": 1, "findings": [entry] }).to_string());
    project.skill("skills/demo", "", "Do it.\n").write(path, utf16("\u{feff}{\"name\" 1}", u16::to_le_bytes));
    assert_eq!(project.findings(&[]), [format!("error invalid-manifest {path}:1")]);
    assert_eq!(project.findings(&["--baseline", "known.json"]), [""; 0]);
}

#[test]
fn an_earlier_index_and_its_checksums_are_kept_however_they_are_saved() {
    let [index, sums] = ["index.json", "SHA256SUMS"].map(|name| format!("dist/.well-known/agent-skills/{name}"));
    let project = Project::new();
    let pack = || project.run(&["pack", "--as", "index"]);
    project.skill("one", "", "A.\n").skill("two", "", "B.\n");
    assert_eq!(pack().code, 0);
    project.skill("two", "", "[a](references/gone.md)\n");
    let others: [(&str, Save); 2] =
        [("CR", |text| text.replace('\n', "\r").into()), ("trailing spaces", |text| text.replace('\n', " \n").into())];
    for path in [&index, &sums] {
        let clean = project.read(path);
        for (variant, save) in VARIANTS.into_iter().chain(others) {
            project.write(path, save(&clean));
            assert_eq!((pack().code, project.read(path)), (1, clean.clone()), "{path}: {variant}");
        }
    }
    project.write(&index, "// Ours.\n{}");
    let run = pack();
    assert!(run.code == 2 && run.stderr.contains("nothing was written"), "{}", run.stderr);
}

#[test]
fn a_body_is_split_the_same_however_it_is_saved() {
    let body = format!("# Demo\n\nSee [dates](#dates).\n\n## Reference\n\n### Dates\n\n{}", "- Café.\n".repeat(30));
    let split = |bytes: Vec<u8>| {
        let project = Project::new();
        project.write("skillcheck.toml", "[limits]\nbody-lines = 20\n").write("demo/SKILL.md", bytes);
        assert_eq!(project.run(&["split", "demo"]).code, 0);
        project.read("demo/references/reference.md").replace("\r\n", "\n")
    };
    let text = skill_text("demo", "", &body);
    let clean = split(text.clone().into());
    for (variant, save) in VARIANTS {
        assert_eq!(split(save(&text)), clean, "{variant}");
    }
}

#[test]
fn a_link_in_another_unicode_form_than_its_file_is_reported() {
    let (composed, decomposed) = ("\u{b9d0}.md", "\u{1106}\u{1161}\u{11af}.md");
    let project = Project::new();
    project.skill(".claude/skills/letters", "", &format!("Read [the tone]({composed}).\n"));
    let run =
        project.write(&format!(".claude/skills/letters/{decomposed}"), "Be kind.\n").run(&["lint", "--format", "json"]);
    // Linux opens no file for this link.
    let found = each(&run.json()["diagnostics"], ["rule", "path"]);
    assert_eq!(found, ["broken-link .claude/skills/letters/SKILL.md"]);
}
