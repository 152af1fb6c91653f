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

/// A skill that is one reference and almost nothing else.
pub fn with_reference(folder: &Path, text: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("SKILL.md"), "---\nname: tokens\ndescription: Use when asked.\n---\nRead `text.md`.\n")?;
    fs::write(folder.join("text.md"), text)?;
    Ok(folder.to_owned())
}
