//! The files of a skill, and the skills of a repository, are those that the real `git ls-files` lists.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::Project;
use crate::support::git::git;

const SKILL: &str = "skills/demo";
const FOLDERS: [&str; 7] = ["", "lib/", "lib/deep/", "Lib2/", "build/", "build/lib/", "{a,b}/"];
const NAMES: [&str; 16] = [
    "a", "b.log", "D.LOG", "keep.log", "c.txt", "{a,b}", "[x].txt", "x.txt", "#note", "!bang", "end ", "é.txt", "$v",
    "1.csv", "a*", "SKILL.md",
];
const PATTERNS: [&str; 44] = [
    "*.log", "!keep.log", "!*.log", "lib", "lib/", "/lib", "!lib", "!lib/", "lib/*", "lib/**", "**/lib",
    "**/lib/*.txt", "build/", "!build/lib/", "build/**/a", "deep", "!deep/", "{a,b}", "*.{log,txt}", r"\[x\].txt",
    "[x].txt", "[!a]", "[a-c].*", "[[:digit:]].csv", "[[:upper:]]*", "#note", r"\#note", r"\!bang", r"end\ ", "end ",
    "c.txt  ", "é.*", "$v", "?", r"a\*", "*", "!*/", "/*", "!/skills", "skills/demo/lib", "demo/*.txt", "l**b", "[",
    "SKILL.md",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Plain,
    Worktree,
    /// The skill's `lib` is a submodule.
    Submodule,
    Sha256,
    SplitIndex,
    IgnoreCase,
}

#[derive(Clone, Debug)]
struct Case {
    form: Form,
    /// Each file below the skill, and whether it is tracked.
    files: Vec<(String, bool)>,
    /// The patterns of the global file, `info/exclude`, and each `.gitignore`.
    patterns: Vec<Vec<&'static str>>,
}

fn case() -> impl Strategy<Value = Case> {
    let forms = vec![Form::Plain, Form::Worktree, Form::Submodule, Form::Sha256, Form::SplitIndex, Form::IgnoreCase];
    let file = (select(&FOLDERS[..]), select(&NAMES[..]), prop::bool::weighted(0.25))
        .prop_map(|(folder, name, is_tracked)| (format!("{folder}{name}"), is_tracked))
        .prop_filter("it is a folder, or the skill file", |(path, _)| path != "{a,b}" && path != "SKILL.md");
    let patterns = prop::collection::vec(prop::collection::vec(select(&PATTERNS[..]), 0..3), 7);
    (select(forms), prop::collection::vec(file, 10..30), patterns).prop_map(|(form, files, patterns)| Case {
        form,
        files,
        patterns,
    })
}

/// Builds the repository in `work/`. The project's root is the home folder.
fn build(case: &Case) -> Project {
    let project = Project::new();
    let main = if case.form == Form::Worktree { "main" } else { "work" };
    let format = if case.form == Form::Sha256 { "--object-format=sha256" } else { "--object-format=sha1" };
    git(&project, "", &["init", "--quiet", format, main]);
    match case.form {
        Form::Worktree => {
            git(&project, main, &["commit", "--quiet", "--allow-empty", "--message=start"]);
            git(&project, main, &["worktree", "add", "--quiet", "../work"]);
        }
        Form::Submodule => {
            git(&project, "", &["init", "--quiet", "library"]);
            git(&project, "library", &["commit", "--quiet", "--allow-empty", "--message=start"]);
            let url = project.path("library");
            git(&project, main, &["submodule", "--quiet", "add", url.to_str().unwrap(), &format!("{SKILL}/lib")]);
        }
        Form::SplitIndex => {
            git(&project, main, &["config", "core.splitIndex", "true"]);
            git(&project, main, &["config", "index.version", "4"]);
        }
        Form::IgnoreCase => {
            git(&project, main, &["config", "core.ignoreCase", "true"]);
        }
        Form::Plain | Form::Sha256 => {}
    }
    project.skill(&format!("work/{SKILL}"), "", "Text.\n");
    git(&project, "work", &["add", "skills"]);
    for (path, _) in &case.files {
        project.write(&format!("work/{SKILL}/{path}"), "");
    }
    for is_in_submodule in [false, true] {
        let is_here = |path: &str| (case.form == Form::Submodule && path.starts_with("lib/")) == is_in_submodule;
        let tracked = case.files.iter().filter(|(path, is_tracked)| *is_tracked && is_here(path));
        let (folder, prefix) = if is_in_submodule { ("/lib", "lib/") } else { ("", "") };
        let paths: Vec<&str> = tracked.map(|(path, _)| &path[prefix.len()..]).collect();
        if !paths.is_empty() {
            git(
                &project,
                &format!("work/{SKILL}{folder}"),
                &[&["--literal-pathspecs", "add", "--"], &paths[..]].concat(),
            );
        }
    }
    project.write(".gitconfig", "[include]\npath = more\n").write("more", "[core]\nexcludesFile = ~/ignores\n");
    let in_work = ["", "skills/", "skills/demo/", "skills/demo/lib/", "skills/demo/build/"];
    let files = ["ignores".to_owned(), format!("{main}/.git/info/exclude")];
    let files = files.into_iter().chain(in_work.map(|folder| format!("work/{folder}.gitignore")));
    for (file, patterns) in files.zip(&case.patterns) {
        project.write(&file, patterns.join("\n"));
    }
    project
}

/// What git lists below the skill.
fn listed_by_git(project: &Project, form: Form) -> BTreeSet<String> {
    let list = |folder: &str| {
        let args = ["ls-files", "--cached", "--others", "--exclude-standard", "-z"];
        let listed = git(project, &format!("work/{SKILL}/{folder}"), &args);
        Vec::from_iter(listed.split_terminator('\0').map(|path| format!("{folder}{path}")))
    };
    let mut files = BTreeSet::from_iter(list(""));
    if form == Form::Submodule {
        files.remove("lib");
        files.extend(list("lib/"));
    }
    files.retain(|path| !path.ends_with(".gitignore"));
    files
}

fn run(project: &Project, folder: &str, args: &[&str]) -> serde_json::Value {
    let mut command = project.command(&[args, &["--format", "json"]].concat());
    command.current_dir(project.path(folder)).env("HOME", project.root());
    crate::support::Run::from(command.output().unwrap()).json()
}

fn paths(list: &serde_json::Value) -> BTreeSet<String> {
    list.as_array().unwrap().iter().map(|item| item["path"].as_str().unwrap().to_owned()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(100, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn files_and_skills_are_those_that_git_lists(case in case()) {
        let project = build(&case);
        let expected = listed_by_git(&project, case.form);
        let skill = format!("work/{SKILL}");
        for (folder, path) in [("", format!("{skill}/SKILL.md")), (&skill, "SKILL.md".to_owned())] {
            prop_assert_eq!(&paths(&run(&project, folder, &["pack", "--list", &path])["skills"][0]["files"]), &expected);
        }
        let skills = expected.iter().filter_map(|path| path.strip_suffix("SKILL.md"));
        let skills: BTreeSet<String> = skills.map(|folder| format!("{SKILL}/{folder}").trim_end_matches('/').into()).collect();
        prop_assert_eq!(paths(&run(&project, "work", &["hosts"])["skills"]), skills);
    }
}
