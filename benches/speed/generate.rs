//! Made-up skills of about the size and shape of real ones, the same on every run.

use std::fs;
use std::io::Result;
use std::path::{Path, PathBuf};

const WORDS: &str = "account audit budget chart check column compare contract customer deadline draft entry estimate export \
    figure forecast invoice ledger margin meeting note order outline payment plan quarter record refund report request review \
    risk schedule source summary supplier table target total trend the a of to and with for each before after";

struct Writer {
    words: Vec<&'static str>,
    state: u64,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn phrase(&mut self, length: usize) -> String {
        let picks: Vec<usize> = (0..length).map(|_| self.below(self.words.len())).collect();
        picks.into_iter().map(|pick| self.words[pick]).collect::<Vec<_>>().join(" ")
    }

    fn sections(&mut self, count: usize) -> String {
        let mut section = || {
            let [title, prose, step, command] = [3, 50, 14, 4].map(|length| self.phrase(length));
            format!(
                "## {title}\n\nRead the {prose}.\n\n- Then **{step}**.\n\n```sh\ntool --flag src/data.csv {command}\n```\n\n"
            )
        };
        (0..count).map(|_| section()).collect()
    }
}

/// One set of `count` skills. Half have references; one in ten has a broken link, and one in ten is too long.
pub fn skills(top: &Path, count: usize) -> Result<PathBuf> {
    let mut writer = Writer { words: WORDS.split(' ').collect(), state: 1 };
    for index in 0..count {
        let folder = top.join(format!("skills/task-{index}"));
        fs::create_dir_all(&folder)?;
        let (what, when, length) =
            (writer.phrase(14), writer.phrase(10), if index % 10 == 5 { 50 } else { 4 + writer.below(16) });
        let mut text = format!(
            "---\nname: task-{index}\ndescription: Prepares {what}. Use when asked for {when}.\n---\n\n# Task\n\n"
        );
        if index % 2 == 0 {
            fs::create_dir_all(folder.join("references"))?;
            fs::write(folder.join("references/guide.md"), writer.sections(20))?;
            fs::write(folder.join("references/terms.md"), writer.sections(10))?;
            text += "Follow [the guide](references/guide.md), and look words up in `references/terms.md`.\n\n";
        } else if index % 10 == 1 {
            text += "Follow [the guide](references/guide.md).\n\n";
        }
        fs::write(folder.join("SKILL.md"), text + &writer.sections(length))?;
    }
    Ok(top.to_owned())
}

/// Frontmatter as real skills have it, from the plainest to the broken.
const FIELDS: [&str; 10] = [
    "",
    "",
    "",
    "license: MIT\n",
    "allowed-tools: Read Bash(git log *)\nargument-hint: \"[file]\"\n",
    "metadata:\n  author: docs\n  version: \"1.2\"\n",
    "metadata:\n  tags: [forms, reports]\n",
    "when_to_use: Use when: asked\n",
    "version: 1.0\ntags:\n  - forms\n",
    "hooks:\n  Stop:\n    - hooks: [{type: command, command: make check}]\n",
];
const OTHER_LANGUAGES: [&str; 3] = [
    "Erstellt Berichte für die Buchhaltung und prüft jede Rechnung.",
    "월간 보고서를 작성합니다. 사용자가 보고서를 요청할 때 사용합니다.",
    "請求書を確認し、月次の報告書を作成します。",
];
const EXTRAS: [&str; 7] = [
    "## Step 1: Read\n\nSee [the terms](references/terms.md#terms).\n\n## Step 2: Write\n\n",
    "| Option | Meaning |\n|---|---|\n| `--all` | Every **row** — also the old ones |\n\n",
    "Run `python3 scripts/run.py --out ~/reports/a.csv`, then use the `task-1` skill.\n\n",
    "Recent work: !`git log --oneline -5 | head -3`\n\n",
    "Compare with [the site](https://example.com/docs) and ![a chart](assets/chart.png).\n\n",
    "Read `references/missing.md` first.\n\n",
    "",
];

/// As [`skills`], but with what makes real ones slow to check: plugins, other hosts and languages, odd YAML, scripts,
/// binary files and unused documents. Each plugin has 20 skills, and the last 20 skills are for Codex.
pub fn varied(top: &Path, count: usize) -> Result<PathBuf> {
    let mut writer = Writer { words: WORDS.split(' ').collect(), state: 2 };
    let write = |path: PathBuf, content: &[u8]| {
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, content)
    };
    let plain = skills(&top.with_extension("plain"), count)?;
    let mut entries = Vec::new();
    for index in 0..count {
        let (is_for_codex, plugin) = (index + 20 >= count, format!("p{}", index / 20));
        let parent = top.join(if is_for_codex { ".codex".to_owned() } else { format!("plugins/{plugin}") });
        let folder = parent.join(format!("skills/task-{index}"));
        fs::create_dir_all(parent.join("skills"))?;
        fs::rename(plain.join(format!("skills/task-{index}")), &folder)?;
        if index % 20 == 0 && !is_for_codex {
            write(parent.join(".claude-plugin/plugin.json"), format!(r#"{{"name": "{plugin}"}}"#).as_bytes())?;
            write(
                parent.join("hooks/hooks.json"),
                br#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make check"}]}]}}"#,
            )?;
            write(parent.join("commands/draft.md"), b"---\ndescription: Drafts it.\n---\nDraft it.\n")?;
            entries.push(format!(r#"{{"name": "{plugin}", "source": "./plugins/{plugin}"}}"#));
        }
        let mut text = fs::read_to_string(folder.join("SKILL.md"))?;
        if is_for_codex {
            text.truncate(text.match_indices("\n## ").nth(12).map_or(text.len(), |(at, _)| at));
        }
        if index % 7 == 0 {
            text = text.replacen("Prepares", OTHER_LANGUAGES[writer.below(3)], 1).replacen("Use when asked for", "", 1);
        }
        text = text.replacen("\n---\n", &format!("\n{}---\n", FIELDS[writer.below(FIELDS.len())]), 1)
            + EXTRAS[writer.below(EXTRAS.len())];
        fs::write(folder.join("SKILL.md"), if index % 25 == 3 { text.replace('\n', "\r\n") } else { text })?;
        if index % 3 == 0 {
            let lines: String =
                (0..150).map(|line| format!("row_{line} = load(\"data/{}.csv\")\n", writer.phrase(1))).collect();
            write(folder.join("scripts/run.py"), lines.as_bytes())?;
        }
        if index % 9 == 0 {
            write(folder.join("assets/chart.png"), &(0..30_000).map(|_| writer.below(256) as u8).collect::<Vec<_>>())?;
            write(folder.join("references/old.md"), writer.sections(8).as_bytes())?;
        }
    }
    let marketplace =
        format!(r#"{{"name": "shop", "owner": {{"name": "Docs"}}, "plugins": [{}]}}"#, entries.join(", "));
    write(top.join(".claude-plugin/marketplace.json"), marketplace.as_bytes())?;
    Ok(top.to_owned())
}

/// A skill that is one reference and almost nothing else.
pub fn with_reference(folder: &Path, text: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("SKILL.md"), "---\nname: tokens\ndescription: Use when asked.\n---\nRead `text.md`.\n")?;
    fs::write(folder.join("text.md"), text)?;
    Ok(folder.to_owned())
}
