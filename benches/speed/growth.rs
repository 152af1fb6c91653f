//! Inputs that once took quadratic time. Each is run at two sizes, and linear growth gives a ratio of ten or less.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::generate;
use crate::timing::{BINARY, Job, in_turns};

const SIZES: [usize; 2] = [200, 2_000];

/// Adds to a folder of that many generated skills, and returns the arguments for `lint`.
type Setup = fn(&Path, usize) -> Result<Vec<String>>;

pub fn all(scratch: &Path) -> Result<Vec<String>> {
    let inputs: &[(&str, Setup)] = &[
        ("every file named, under a long .gitignore", named_files),
        ("an override for each skill", overrides),
        #[cfg(unix)]
        ("a symlink from each skill to one folder of skills", shared_symlink),
    ];
    let mut lines = Vec::new();
    for (index, (what, setup)) in inputs.iter().enumerate() {
        let job = |count: usize| -> Result<Job> {
            let folder = generate::skills(&scratch.join(format!("growth-{index}-{count}")), count)?;
            let paths = setup(&folder, count)?;
            let arguments: Vec<&str> =
                ["lint", "--format", "json"].into_iter().chain(paths.iter().map(String::as_str)).collect();
            Ok(Job::new(BINARY, &folder, &arguments))
        };
        let [small, large] = in_turns([job(SIZES[0])?, job(SIZES[1])?], 5)?;
        let ratio = large.seconds / small.seconds;
        lines.push(format!(
            "lint, {what}: {} skills {small}; {} skills {large}; {ratio:.1} times as long",
            SIZES[0], SIZES[1]
        ));
    }
    Ok(lines)
}

/// As pre-commit passes them.
fn named_files(top: &Path, count: usize) -> Result<Vec<String>> {
    fs::write(
        top.join(".gitignore"),
        (0..150).map(|index| format!("*.x{index}\nout{index}/**/b*\n")).collect::<String>(),
    )?;
    let mut files = Vec::new();
    for index in 0..count {
        files.push(format!("skills/task-{index}/SKILL.md"));
        for name in ["a.txt", "b.txt"] {
            let file = format!("skills/task-{index}/{name}");
            fs::write(top.join(&file), "Text.\n")?;
            files.push(file);
        }
    }
    Ok(files)
}

fn overrides(top: &Path, count: usize) -> Result<Vec<String>> {
    let entry = |index| format!("[[overrides]]\npaths = ['skills/task-{index}/**']\nignore = ['vague-name']\n");
    fs::write(top.join("skillcheck.toml"), (0..count).map(entry).collect::<String>())?;
    Ok(Vec::new())
}

#[cfg(unix)]
fn shared_symlink(top: &Path, count: usize) -> Result<Vec<String>> {
    generate::skills(&top.join("store"), count)?;
    for index in 0..count {
        std::os::unix::fs::symlink("../../store", top.join(format!("skills/task-{index}/shared")))?;
    }
    Ok(Vec::new())
}
