//! A sibling skill that the body names, and that does not exist although one with nearly that name does.

use std::cell::LazyCell;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use crate::frontmatter::Frontmatter;
use crate::package::SKILL_FILE;
use crate::package::discover::MAX_SIBLINGS;
use crate::package::skill::Skill;
use crate::rules::claude_code::calls;
use crate::rules::convention;
use crate::rules::cues::Cue;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::words::{self, quote};
use crate::text::{constant_regex, lines};
use crate::{limits, paths};

pub const MISSING_SKILL: Rule = rule!("missing-skill", Check::Skill(missing_skill));

/// A name in backticks or in bold, a slash command, or a folder in a path to another skill.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = "[a-z0-9]+(?:-[a-z0-9]+)*";
    let marked = format!(r"(?:`|\*\*)[/$]?(?:{name}:)?{name}(?:`|\*\*)");
    let pattern =
        format!(r"{marked}|[ `]/?{name}:{name}| /{name}|(?:\.\./|skills/){name}/(?:SKILL\.md|references/|scripts/)");
    constant_regex(&pattern)
});

struct Named<'a> {
    plugin: Option<&'a str>,
    name: &'a str,
    span: Range<usize>,
    is_path: bool,
    is_command: bool,
    /// Counts the blank lines above it, so that the names of one list, table or paragraph have the same number.
    block: usize,
}

fn names_in(text: &str, start: usize) -> Vec<Named<'_>> {
    let (mut block, mut done) = (0, start);
    let found = NAME.find_iter(&text[start..]).take(limits::MENTIONS_PER_FILE).map(|found| {
        let at = start + found.start();
        block += usize::from(text[done..at].contains("\n\n") || text[done..at].contains("\n\r\n"));
        done = at;
        let is_path = found.as_str().starts_with(['.', 's']);
        let written = found.as_str().trim_matches(['`', '*', ' ']);
        let whole = if is_path {
            written.split('/').nth(1).unwrap_or_default()
        } else {
            written.trim_start_matches(['/', '$'])
        };
        let (plugin, name) = whole.split_once(':').map_or((None, whole), |(plugin, name)| (Some(plugin), name));
        let at = at + found.as_str().find(whole).unwrap_or(0);
        Named { plugin, name, span: at..at + whole.len(), is_path, is_command: written.starts_with('/'), block }
    });
    found.collect()
}

fn missing_skill(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let own_plugin = skill.root.location.plugin_name.as_deref();
    let named = names_in(skill.text(), skill.frontmatter.body_start());
    let in_other_folders = LazyCell::new(|| in_other_categories(skill));
    let is_known = |it: &Named| skill.has_sibling(it.name) || it.name == skill.folder_name || it.name == skill.name();
    let mut findings: Vec<Finding> =
        named.iter().filter_map(|it| wrong_plugin(skill, it, own_plugin?)).take(1).collect();
    let mut seen = HashSet::default();
    for block in named.chunk_by(|a, b| a.block == b.block) {
        let known = block.iter().filter(|it| skill.has_sibling(it.name)).count();
        let is_among_skills = known > 0 && known * 2 >= block.len();
        for it in block.iter().filter(|it| !is_known(it) && (it.plugin.is_none() || it.plugin == own_plugin)) {
            // One word after a slash is as often a web address or a folder.
            let is_command = it.is_command && it.name.contains('-');
            let is_a_skill =
                it.is_path || is_command || it.plugin.is_some() || is_among_skills || is_called_a_skill(skill, it);
            if !is_a_skill || seen.len() >= limits::FINDINGS_PER_RULE_AND_FILE || !seen.insert(it.name) {
                continue;
            }
            let is_skill = |name: &&str| skill.project_has(&skill.in_sibling(name.as_ref(), SKILL_FILE));
            let siblings = skill.siblings(MAX_SIBLINGS).filter_map(|name| name.to_str());
            let near = siblings.filter(|other| is_near(it.name, other)).filter(is_skill).min();
            let near =
                near.or_else(|| in_other_folders.iter().map(String::as_str).find(|other| is_near(it.name, other)));
            if (near.is_some() || (is_command && is_of_the_family(skill, it.name)))
                // A list that has both names means two things.
                && !block.iter().any(|other| Some(other.name) == near)
                // ` /var-data/x` is a path, not a command.
                && (it.is_path || !skill.text()[it.span.end..].starts_with('/'))
// A letter with an accent continues the name.
                && !skill.text()[it.span.end..].starts_with(|c: char| c.is_lowercase())
                && !is_alias(skill, it.name)
                && !skill.main().markdown().is_in_link(it.span.start)
                && !skill.main().markdown().fences.is_in_example(it.span.start)
                && !exists_elsewhere(skill, it.name, near.unwrap_or(it.name))
            {
                let finding = Finding::warning(format!("there is no skill {} beside this one", quote(it.name)));
                let help = near.map_or("add the skill, or remove its name".to_owned(), |near| {
                    format!("did you mean {}?", quote(near))
                });
                findings.push(finding.subject([it.name]).at(it.span.clone(), "").help(help));
            }
        }
    }
    findings
}

/// Whether `name` has the prefix that most skills of this plugin have. Such a command can only be the plugin's own.
fn is_of_the_family(skill: &Skill, name: &str) -> bool {
    let prefix = name.split_inclusive('-').next().unwrap_or(name);
    skill.root.location.plugin.is_some()
        && convention::is_usual(skill, |folder, _| folder.to_string_lossy().starts_with(prefix))
}

/// The skills in the other folders of `skills/`, if this one is in a category.
fn in_other_categories(skill: &Skill) -> Vec<String> {
    const MAX_CATEGORIES: usize = 20;
    const MAX_PER_CATEGORY: usize = 50;
    let top = skill.folder().and_then(|folder| folder.ancestors().nth(2)).filter(|top| paths::name_of(top) == "skills");
    let Some((project, top)) = skill.project().zip(top) else { return Vec::new() };
    let list = |folder: &Path, max: usize| {
        let entries = project.list(folder, max + 1).ok().filter(|entries| entries.len() <= max).unwrap_or_default();
        entries.into_iter().map(|(name, _)| folder.join(name)).collect::<Vec<_>>()
    };
    let folders = list(top, MAX_CATEGORIES).into_iter().flat_map(|category| list(&category, MAX_PER_CATEGORY));
    let skills = folders.filter(|it| Some(it.as_path()) != skill.folder() && project.exists(&it.join(SKILL_FILE)));
    let mut names: Vec<String> = skills.map(|folder| paths::name_of(&folder).to_owned()).collect();
    names.sort();
    names
}

/// A skill that gives its own slash command with the name of another plugin.
fn wrong_plugin(skill: &Skill, named: &Named, own_plugin: &str) -> Option<Finding> {
    let plugin =
        named.plugin.filter(|plugin| named.is_command && named.name == skill.name() && *plugin != own_plugin)?;
    // A body that also gives a form that works is telling about another host.
    let works = [format!("`/{}`", named.name), format!("/{own_plugin}:{}", named.name)];
    if plugin == "skill" || works.iter().any(|form| skill.body().contains(form)) {
        return None;
    }
    let cause =
        format!("the plugin's name is {}, not {}, so this command does not exist", quote(own_plugin), quote(plugin));
    let help = format!("write {}, or rename the plugin", quote(&format!("/{own_plugin}:{}", named.name)));
    Some(Finding::warning(cause).subject([plugin, named.name]).at(named.span.clone(), "").help(help))
}

/// Whether the word for "skill" is next to the name. One word there is as often an adjective.
fn is_called_a_skill(skill: &Skill, named: &Named) -> bool {
    let (before, after) = lines::context(skill.text(), &named.span);
    let is_word = |word: &&str| !word.is_empty();
    let marks = ['`', '*', '/', ' ', ':'];
    let before = before.rsplit(marks).find(is_word).filter(|word| named.name.contains('-') || !word.is_ascii());
    [before, after.split(marks).find(is_word)].into_iter().flatten().any(|word| Cue::Skill.is_in(word))
}

/// Whether the body also uses the name as the text of a link, and so says what it stands for.
fn is_alias(skill: &Skill, name: &str) -> bool {
    [format!("[{name}]("), format!("[`{name}`](")].iter().any(|link| skill.body().contains(link))
}

/// Whether two names differ only by a typing mistake, the ending of one word, or one word at either end.
fn is_near(written: &str, known: &str) -> bool {
    // Only one word may differ, so names of several words start alike or end alike.
    let ends = |name: &str| (name.bytes().next(), name.bytes().next_back());
    let shares_an_end = ends(written).0 == ends(known).0 || ends(written).1 == ends(known).1;
    if written.len() < 6 || (!shares_an_end && written.contains('-')) || !words::have_same_digits(written, known) {
        return false;
    }
    let (a, b): (Vec<&str>, Vec<&str>) = (written.split('-').collect(), known.split('-').collect());
    let (short, long) = if a.len() < b.len() { (&a, &b) } else { (&b, &a) };
    // A word after a known name, as in `review-lite`, names a variant or a mode.
    let has_one_more_word = long.ends_with(short) || b.starts_with(&a);
    if short.len() + 1 == long.len() && short.len() > 1 && has_one_more_word {
        return true;
    }
    let mut different = a.iter().zip(&b).filter(|(a, b)| a != b);
    match (different.next(), different.next()) {
        (Some((a_word, b_word)), None) if a.len() == b.len() => {
            stem(a_word) == stem(b_word) || (a_word.len() > 4 && words::nearest(a_word, [*b_word]).is_some())
        }
        _ => written.replace('-', "") == known.replace('-', ""),
    }
}

/// A word without its English ending, so that `planner`, `planning` and `plans` are equal.
fn stem(word: &str) -> &str {
    const ENDINGS: [&str; 13] =
        ["ations", "ation", "ator", "ate", "ions", "ion", "ing", "ers", "er", "or", "es", "s", "e"];
    let stem =
        ENDINGS.iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2)).unwrap_or(word);
    match stem.as_bytes() {
        [.., before, last] if before == last && last.is_ascii() => &stem[..stem.len() - 1],
        _ => stem,
    }
}

/// Whether the name is a command, an agent, the `name` of the near skill, or a skill in another category or plugin.
fn exists_elsewhere(skill: &Skill, name: &str, near: &str) -> bool {
    let Some((project, folder)) = skill.project().zip(skill.folder()) else { return true };
    let is_component = skill.root.location.components.as_deref().is_some_and(|it| {
        calls::skills(project, it).names.contains(name) || calls::agents(project, it).names.contains(name)
    });
    let has_the_name =
        |file: &Path| project.read_source(file).is_ok_and(|it| Frontmatter::parse(&it.text).text("name") == Some(name));
    let is_its_name = has_the_name(&skill.in_sibling(near.as_ref(), SKILL_FILE));
    let repository = skill.repository();
    let mut above = folder.ancestors().skip(2).take(2).filter(|it| repository.is_none_or(|top| it.starts_with(top)));
    let is_nearby_skill = above.any(|above| {
        let groups =
            project.list(above, MAX_SIBLINGS).unwrap_or_default().into_iter().map(|(group, _)| above.join(group));
        let mut folders = groups.flat_map(|group| [group.join("skills"), group]);
        folders
            .any(|it| project.exists(&it.join(name).join(SKILL_FILE)) || has_the_name(&it.join(near).join(SKILL_FILE)))
    });
    let is_own_file = skill.files.kept.iter().any(|file| paths::file_name(&file.path).split('.').next() == Some(name));
    // Other hosts keep their commands in a folder beside `skills`, such as `workflows` or `prompts`.
    let is_command = folder.ancestors().nth(2).is_some_and(|top| {
        let folders = project.list(top, MAX_SIBLINGS).unwrap_or_default();
        folders.iter().any(|(other, _)| project.is_file(&top.join(other).join(format!("{name}.md"))))
    });
    is_component || is_command || is_its_name || is_nearby_skill || is_own_file
}
