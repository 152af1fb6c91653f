//! The examples that a rule's page describes in words, as they are too large, invisible or not text.

use std::fs::File;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{DESCRIPTION, Project, skill_text};

const SKILL: &str = "report/SKILL.md";

/// Their examples need symlinks, file modes or names that Windows refuses.
pub const UNIX_ONLY: [&str; 5] = [
    "windows-file-name", "symlinked-skill-file", "symlink-in-bundle", "symlink-outside-skill", "script-not-executable",
];

/// Writes the rule's bad or good example, and returns the path to lint.
pub fn build(rule: &str, is_bad: bool, project: &Project) -> Option<&'static str> {
    let pick = |bad: &str, good: &str| if is_bad { bad } else { good }.to_owned();
    // The good example is at the limit, and the bad one just over it.
    let up_to = |limit: usize| limit + usize::from(is_bad);
    let valid = skill_text("report", "", "Write it.\n");
    let with_body = |body: &str| project.skill("report", "", body);
    let with_large_file = |path: &str, size: usize| {
        with_body("Search `assets/`.\n").write(path, "");
        File::create(project.path(path)).unwrap().set_len(size as u64).unwrap();
        project
    };
    match rule {
        "unreadable-file" | "archive-layout" => {
            let is_truncated = is_bad && rule == "unreadable-file";
            let bytes = zip_of(if is_bad && !is_truncated { "skills/report/SKILL.md" } else { SKILL }, &valid);
            project.write("report.zip", if is_truncated { &bytes[..bytes.len() / 2] } else { &bytes });
            return Some("report.zip");
        }
        "limit-exceeded" => with_large_file(&pick("report/assets/log.md", "report/assets/log.txt"), 9 << 20),
        "invalid-encoding" if is_bad => {
            project.write(SKILL, Vec::from_iter(format!("\u{feff}{valid}").encode_utf16().flat_map(u16::to_le_bytes)))
        }
        "invalid-encoding" => project.write(SKILL, valid),
        "byte-order-mark" => project.write(SKILL, pick("\u{feff}", "") + &valid),
        "line-endings" => project.write(SKILL, valid.replace('\n', &pick("\r", "\r\n"))),
        "description-too-long" => {
            project.write(SKILL, valid.replace(DESCRIPTION, &format!("{DESCRIPTION:é<0$}", up_to(1_024))))
        }
        "description-cut" => {
            // The limit counts a combining accent as a character.
            let length = up_to(1_536) - DESCRIPTION.len() - " - ".len();
            let triggers: String = "e\u{301}".chars().cycle().take(length).collect();
            project.skill("report", &format!("when_to_use: {triggers}\n"), "Write it.\n")
        }
        "listing-overflow" => (0..30).fold(project, |project, index| {
            let topics: String =
                (0..if is_bad { 100 } else { 5 }).map(|topic| format!(" t{index}x{topic:04}")).collect();
            let text = format!("---\nname: s{index}\ndescription: Use when the user asks for{topics}.\n---\nGo.\n");
            project.write(&format!(".claude/skills/s{index}/SKILL.md"), text)
        }),
        "body-cut" => project
            .write("plugin.json", r#"{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"}"#)
            .write("skills/report/SKILL.md", format!("{valid:.<0$}", up_to(8_000))),
        "body-too-long" => with_body(&"Go.\n".repeat(up_to(500))),
        "body-too-many-tokens" => with_body(&"the ".repeat(if is_bad { 8_000 } else { 2_000 })),
        "missing-contents" => {
            let titles = ["Dates", "Owners", "Risks", "Costs", "Links"];
            let contents = titles.map(|title| format!("- {title}\n")).concat();
            let sections = titles.map(|title| format!("\n## {title}\n{}", "A field.\n".repeat(28))).concat();
            with_body("Read `references/fields.md`.\n")
                .write("report/references/fields.md", pick("", &contents) + &sections)
        }
        "script-not-executable" => with_body(&format!("Run `{}scripts/collect.sh --week 3`.\n", pick("./", "bash ")))
            .write("report/scripts/collect.sh", "#!/bin/sh\ngit log\n"),
        "too-many-files" => (1..up_to(200)).fold(with_body("Use `assets/`.\n"), |project, icon| {
            project.write(&format!("report/assets/{icon}.svg"), "")
        }),
        "bundle-too-large" => with_large_file("report/assets/demo.mp4", 40_000_000)
            .write("report/.skillignore", pick("", "assets/demo.mp4\n")),
        "exposed-secret" => {
            // Joined here, so that secret scanners find nothing in this file.
            let token = ["ghp", "_", &"q7Rv2LmZ9cKd".repeat(3)].concat();
            with_body("Write it.\n")
                .write("report/scripts/collect.sh", format!("TOKEN={}\n", pick(&token, "$GITHUB_TOKEN")))
        }
        "symlink-as-text" => with_body("Read `references/style.md`.\n")
            .write("common/style.md", "Be brief.\n")
            .write("report/references/style.md", pick("../../common/style.md", "Be brief.\n")),
        "windows-file-name" => with_body("Read `references/`.\n")
            .write(&pick("report/references/layout:short.md", "report/references/layout-short.md"), ""),
        "invisible-character" => with_body(&format!("Wri{}te it.\n", pick("\u{200b}", ""))),
        #[cfg(unix)]
        "symlinked-skill-file" if is_bad => {
            project.write("docs/report.md", valid).symlink(".codex/skills/report/SKILL.md", "../../../docs/report.md")
        }
        #[cfg(unix)]
        "symlinked-skill-file" => {
            project.write("skills/report/SKILL.md", valid).symlink(".codex/skills/report", "../../skills/report")
        }
        #[cfg(unix)]
        "symlink-in-bundle" | "symlink-outside-skill" => {
            let target = if rule == "symlink-in-bundle" { "dark.svg" } else { "../../common/logo.svg" };
            with_body("Write it.\n").write("report/assets/dark.svg", "<svg/>").write("common/logo.svg", "<svg/>");
            let logo = "report/assets/logo.svg";
            if is_bad { project.symlink(logo, target) } else { project.write(logo, "<svg/>") }
        }
        _ => return None,
    };
    Some(".")
}

fn zip_of(path: &str, text: &str) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(path, SimpleFileOptions::default()).unwrap();
    archive.write_all(text.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}
