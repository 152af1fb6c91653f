//! Runs the commands that the manual shows, and follows its links.
//!
//! In a `console` fence, each `$ skillcheck ...` or `$ git ...` line is run. The lines below it are its stdout and then
//! its stderr, with `...` for any lines. With none below, it must exit 0. The home folder is empty, and the API is a mock.
//!
//! A fence of a reference page starts from a fresh copy of `testdata/demo`. The fences of a recipe, `docs/guide/NAME.md`,
//! run in order in one git repository, which also has the files of `testdata/guide/NAME`. There, a fence after a line
//! that ends in "`PATH`:" is written to that path.

mod shipped_skill;

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::support::git::git;
use crate::support::markdown::{Fence, fences};
use crate::support::mock::Mock;
use crate::support::{Project, Run, repository};

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// Every page that is not a recipe.
fn other_pages() -> Vec<PathBuf> {
    [pages_in("docs"), ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(repository).into()].concat()
}

/// The fences in this language outside the recipes, each with the name of its page.
fn manual_fences(language: &str) -> Vec<(String, Fence)> {
    let mut found = Vec::new();
    for page in other_pages() {
        let name = page.file_name().unwrap().to_string_lossy();
        let chosen = fences(&fs::read_to_string(&page).unwrap()).into_iter().filter(|fence| fence.info == language);
        found.extend(chosen.map(|fence| (name.to_string(), fence)));
    }
    found
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skipped| lines_match(rest, &printed[skipped..])),
        Some((line, rest)) => printed.first() == Some(line) && lines_match(rest, &printed[1..]),
    }
}

/// Editors trim the whitespace at the end of a line or a text, so it does not count.
fn trimmed_lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// What a reader's commands can see and change.
struct Session {
    project: Project,
    home: Project,
    api: Mock,
}

impl Session {
    fn new() -> Self {
        Self { project: Project::demo(), home: Project::new(), api: Mock::start() }
    }

    fn run(&self, words: &[&str]) -> Option<Run> {
        match words {
            ["git", args @ ..] => Some(Run { code: 0, stdout: git(&self.project, "", args), stderr: String::new() }),
            ["skillcheck", args @ ..] => {
                let mut command = self.project.command(args);
                command.envs(self.api.env()).envs(self.home.as_home(""));
                Some(command.env("SKILLCHECK_SYSTEM_DIR", self.home.path("system")).output().unwrap().into())
            }
            _ => None,
        }
    }

    /// Runs a fence's commands, and describes the first that does not do as shown.
    fn replay(&self, fence: &str) -> Result<(), String> {
        let steps = fence.strip_prefix("$ ").ok_or("the fence does not start with a command")?;
        for step in steps.split("\n$ ") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let words = shlex::split(command).unwrap_or_default();
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            let run = self.run(&words).ok_or(format!("`{command}` cannot be run here; put it in an `sh` fence"))?;
            let printed = run.stdout + &run.stderr;
            let shown = trimmed_lines(shown);
            if !(if shown.is_empty() { run.code == 0 } else { lines_match(&shown, &trimmed_lines(&printed)) }) {
                return Err(format!("`{command}` exits {} and prints:\n{printed}", run.code));
            }
        }
        Ok(())
    }
}

fn replay(fence: &str) -> Result<(), String> {
    Session::new().replay(fence)
}

/// The path in the last line of text above the fence, if that line ends in "`PATH`:".
fn path_above<'a>(page: &'a str, fence: &Fence) -> Option<&'a str> {
    let line = page.lines().take(fence.line - 1).filter(|line| !line.is_empty()).last()?;
    line.strip_suffix("`:")?.rsplit('`').next()
}

fn follow_recipe(path: &Path) -> Result<(), String> {
    let (session, page) = (Session::new(), fs::read_to_string(path).unwrap());
    let samples = repository("testdata/guide").join(path.file_stem().unwrap());
    if samples.is_dir() {
        session.project.copy_from(&samples);
    }
    session.replay("$ git init --initial-branch main\n$ git add .\n$ git commit --message Start")?;
    let fences = fences(&page);
    assert!(fences.iter().any(|fence| fence.info == "console"), "{} runs no command", path.display());
    for fence in fences {
        if fence.info == "console" {
            session.replay(&fence.text).map_err(|failure| format!("{}:{}: {failure}", path.display(), fence.line))?;
        } else if let Some(file) = path_above(&page, &fence) {
            session.project.write(file, &fence.text);
        }
    }
    Ok(())
}

#[test]
fn each_recipe_works_from_start_to_end() {
    let recipes = pages_in("docs/guide");
    assert!(!recipes.is_empty());
    let failures: Vec<String> = recipes.iter().filter_map(|recipe| follow_recipe(recipe).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn commands_print_what_the_manual_shows() {
    let failures: Vec<String> = manual_fences("console")
        .iter()
        .filter_map(|(page, fence)| {
            replay(&fence.text).err().map(|failure| format!("{page}:{}: {failure}", fence.line))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_command_with_other_output_is_caught() {
    assert!(replay("$ skillcheck explain broken-link\n# broken-link\n...\n").is_ok());
    assert!(replay("$ skillcheck explain broken-link\n# broken-link\n").is_err());
    assert!(replay("$ skillcheck explain broken-link\n...\nnever printed\n...\n").is_err());
    assert!(replay("$ skillcheck lint skills/release-notes\n$ skillcheck lint nowhere\n").is_err());
    assert!(replay("$ ls\n").is_err());
}

#[test]
fn config_examples_load() {
    let examples: Vec<_> = manual_fences("toml").into_iter().filter(|(page, _)| page == "configuration.md").collect();
    assert!(!examples.is_empty());
    for (page, fence) in examples {
        let run = Project::demo().write("skillcheck.toml", &fence.text).run(&["lint"]);
        assert!(run.code < 2, "{page}:{}: {}", fence.line, run.stderr);
    }
}

#[test]
fn every_config_key_is_documented() {
    let schema: serde_json::Value = serde_json::from_str(include_str!("../../../skillcheck.schema.json")).unwrap();
    let page = include_str!("../../../docs/configuration.md");
    let tables = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    for key in tables.filter_map(|table| table["properties"].as_object()).flat_map(|keys| keys.keys()) {
        assert!(
            [format!("`{key}`"), format!("`{key}."), format!(".{key}`")].iter().any(|form| page.contains(form)),
            "{key}"
        );
    }
}

#[test]
fn the_suppression_example_silences_both_findings() {
    let (_, fence) =
        manual_fences("markdown").into_iter().find(|(_, fence)| fence.text.contains("skillcheck: ignore")).unwrap();
    assert_eq!(Project::new().write("report/SKILL.md", fence.text).findings(&[]), [""; 0]);
}

/// The anchors that GitHub gives to the headings of a page.
fn anchors(page: &str) -> Vec<String> {
    let (mut found, mut heading) = (Vec::new(), None::<String>);
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading = Some(String::new()),
            Event::Text(text) | Event::Code(text) => heading.iter_mut().for_each(|title| *title += &text),
            Event::End(TagEnd::Heading(_)) => found.extend(heading.take()),
            _ => {}
        }
    }
    let is_dropped = |c: char| !c.is_alphanumeric() && !"-_ ".contains(c);
    found.iter().map(|title| title.to_lowercase().replace(is_dropped, "").replace(' ', "-")).collect()
}

/// The relative links and images of a page whose file or heading does not exist.
fn broken_links(page: &Path) -> Vec<String> {
    let resolves = |link: &str| {
        let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
        let file = if path.is_empty() { page.to_owned() } else { page.parent().unwrap().join(path) };
        let has_anchor = |text: String| anchors(&text).iter().any(|known| known == anchor);
        if anchor.is_empty() { file.exists() } else { fs::read_to_string(file).is_ok_and(has_anchor) }
    };
    let text = fs::read_to_string(page).unwrap();
    let links = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.to_string()),
        _ => None,
    });
    links.filter(|link| !link.contains("://") && !resolves(link)).collect()
}

#[test]
fn every_link_resolves() {
    let pages = other_pages().into_iter().chain(pages_in("docs/guide"));
    let broken: Vec<_> = pages.map(|page| (broken_links(&page), page)).filter(|(links, _)| !links.is_empty()).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_broken_link_is_caught() {
    let project = Project::new();
    project.write("b.md", "## `--as` a plugin?\n");
    project.write("a.md", "# Top\n[1](#top) [2](b.md#--as-a-plugin) [3](b.md#top) [4](#gone) ![5](gone.svg)\n");
    assert_eq!(broken_links(&project.path("a.md")), ["b.md#top", "#gone", "gone.svg"]);
}

#[test]
fn the_readme_names_every_page() {
    let readme = include_str!("../../../README.md");
    for folder in ["docs", "docs/guide"] {
        for page in pages_in(folder) {
            let link = format!("({folder}/{})", page.file_name().unwrap().to_string_lossy());
            assert!(readme.contains(&link), "README.md has no link to {link}");
        }
    }
}
