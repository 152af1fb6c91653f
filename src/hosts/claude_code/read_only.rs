//! The commands that Claude Code runs with no rule, because they only read. Its list is not public. This one is from
//! trying the usual programs of a Unix system and git's subcommands.

use super::shell::Part;

/// These also need approval for a file outside the project.
const FILE_READERS: &str = "base64 cat cd cmp column comm cut diff file find fold head hexdump ls md5sum nl od paste rev \
    sha1sum sha256sum sort stat strings tac tail uniq wc";
/// The same, after a first operand that is a pattern or a program.
const SEARCHERS: &str = "egrep fgrep grep jq rg sed";
/// These write, so they need a rule too.
const FILE_WRITERS: &str = "cp mkdir mv rm rmdir tee touch";
const OTHERS: &str = "[ arch basename cal date df dirname du echo expand expr false fd fdfind fmt free groups help history \
    hostname id ifconfig info ip locale lsof man netstat nproc numfmt pgrep pr printf ps pwd read readlink realpath seq sleep \
    ss test tput tr tree true tsort type uname unexpand uptime which whoami";
const GIT: &str = "blame cat-file describe diff for-each-ref grep log ls-files ls-remote merge-base reflog rev-list \
    rev-parse shortlog show status";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The program and its arguments without quotes, and without a wrapper such as `timeout 5`.
pub fn invocation(part: &Part) -> Vec<String> {
    let mut words: Vec<String> = (0..part.words.len()).map(|index| part.word(index)).collect();
    let wrapper = match words.first().map(String::as_str) {
        Some("timeout") => 2,
        Some("xargs" | "nice" | "nohup") if words.get(1).is_some_and(|word| !word.starts_with('-')) => 1,
        _ => 0,
    };
    words.split_off(wrapper.min(words.len()))
}

pub fn only_reads(words: &[String]) -> bool {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let has_any = |flags: &[&str]| words.iter().any(|word| flags.contains(word));
    match words[..] {
        []
        | ["node" | "python" | "python3", "--version" | "-v"]
        | ["docker", "ps" | "images" | "logs" | "inspect", ..] => true,
        ["git", "config", "--get", ..] | ["git", "stash", "list" | "show", ..] | ["git", "worktree", "list", ..] => {
            true
        }
        ["git", "remote"] | ["git", "remote", "-v" | "--verbose" | "show", ..] => true,
        ["git", "branch" | "tag", ref rest @ ..] => {
            let lists = has_any(&["-l", "--list", "--contains", "--merged", "--no-merged", "--points-at", "--sort"]);
            lists || rest.iter().all(|word| word.starts_with('-'))
        }
        ["git", subcommand, ..] => is_in(GIT, subcommand),
        ["find", ..] => !acts_on_files(&words),
        ["sed", ..] => !words.iter().any(|word| word.starts_with("-i") || *word == "--in-place"),
        // What it runs is not known.
        ["xargs", ..] => true,
        [program, ..] => [FILE_READERS, SEARCHERS, OTHERS].iter().any(|list| is_in(list, program)),
    }
}

/// Whether it is a `find` that runs or deletes something. No rule with a wildcard allows that.
pub fn acts_on_files(words: &[impl AsRef<str>]) -> bool {
    let is = |index: usize, list: &str| words.get(index).is_some_and(|word| is_in(list, word.as_ref()));
    is(0, "find") && (1..words.len()).any(|index| is(index, "-exec -execdir -ok -okdir -delete"))
}

/// The operands that Claude Code takes for files, and checks against the project's folder.
pub fn files(words: &[String]) -> impl Iterator<Item = &String> {
    let program = words.first().map_or("", String::as_str);
    let skipped = match program {
        _ if is_in(FILE_READERS, program) || is_in(FILE_WRITERS, program) => 1,
        _ if is_in(SEARCHERS, program) => 2,
        _ => usize::MAX,
    };
    // After the folders of `find` come its tests. Elsewhere, these flags take a value that is no file.
    let is_value =
        move |index: usize| is_in("-d -t -e -g --glob --include --arg", &words[index - 1]) && program != "ls";
    let before_tests =
        words.iter().enumerate().take_while(move |(_, word)| program != "find" || !word.starts_with('-'));
    let operands = before_tests.filter(|(_, word)| !word.starts_with('-')).skip(skipped);
    operands.filter(move |(index, _)| !is_value(*index)).map(|(_, word)| word)
}
