//! Copies of one skill, in several hosts' folders, that no longer say the same.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::frontmatter::Frontmatter;
use crate::fs::FileSource;
use crate::hosts::Target;
use crate::package::SKILL_FILE;
use crate::package::discover::MAX_SIBLINGS;
use crate::paths;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::lines;
use crate::text::words::{self, quote};

pub const STALE_COPY: Rule = rule!("stale-copy", Check::Skill(stale_copy));

/// A line with one of these is written for one host on purpose.
const HOST_WORDS: [&str; 14] = [
    "claude", "codex", "gemini", "cursor", "copilot", "opencode", "openclaw", "hermes", "agents", "skills/", "$", "`/",
    " /", "askuser",
];

fn stale_copy(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let location = &skill.root.location;
    let (Some(project), Some(own), Some(below)) =
        (skill.project(), skill.root.host_folder(), &location.path_in_skills_folder)
    else {
        return Vec::new();
    };
    let Some(top) = location.set.folder.as_deref().and_then(|set| set.ancestors().nth(2)) else { return Vec::new() };
    // Each copy is compared with the first one in this order, so that a pair has one finding.
    let folders = ["skills"].iter().chain(Target::ALL.iter().flat_map(|target| target.host().own_folders));
    let file = |folder: &str, skill: &Path| top.join(folder).join(skill).join(SKILL_FILE);
    let Some(other) = folders.take_while(|it| **it != own).find(|it| project.is_file(&file(it, below.as_ref()))) else {
        return Vec::new();
    };
    let original = file(other, below.as_ref());
    let Some(difference) = compare(project, &skill.root.file, &original).filter(Difference::is_drift) else {
        return Vec::new();
    };
    let pairs = skill.siblings(MAX_SIBLINGS).map(|name| [own, other].map(|folder| file(folder, name.as_ref())));
    if are_all_variants(project, pairs) {
        return Vec::new();
    }
    let cause = format!(
        "this skill and its copy {} differ in {}, so hosts follow different instructions",
        quote(&paths::relative(&original, top)),
        words::counted(difference.lines, "line")
    );
    let span = lines::line_at(skill.text(), difference.first.unwrap_or(skill.frontmatter.body_start()));
    vec![Finding::warning(cause).at(span, "").help("update the older copy, or replace its folder with a symlink")]
}

struct Difference {
    /// The lines of the body that only one of the two files has, apart from those about a host.
    lines: usize,
    /// Where the first file has the first of them.
    first: Option<usize>,
    shares_a_line: bool,
    is_pointer: bool,
}

impl Difference {
    fn is_drift(&self) -> bool {
        self.lines > 0 && self.shares_a_line && !self.is_pointer
    }
}

fn compare(project: &dyn FileSource, copy: &Path, original: &Path) -> Option<Difference> {
    let texts = [project.read_source(copy).ok()?.text, project.read_source(original).ok()?.text];
    let [own, other] = texts.each_ref().map(|text| lines::with_offsets(text).map(|(at, line)| (at, line.trim())));
    let [own_lines, other_lines]: [HashSet<&str>; 2] =
        texts.each_ref().map(|text| text.lines().map(str::trim).collect());
    let [own_start, other_start] = texts.each_ref().map(|text| Frontmatter::find_body_start(text));
    let is_neutral = |line: &str| {
        let lower = line.to_lowercase();
        !line.is_empty() && !line.starts_with("<!--") && !HOST_WORDS.iter().any(|word| lower.contains(word))
    };
    let only_own: Vec<_> =
        own.filter(|(at, it)| *at >= own_start && !other_lines.contains(it) && is_neutral(it)).collect();
    let only_other = other.filter(|(at, it)| *at >= other_start && !own_lines.contains(it) && is_neutral(it));
    // One may only send the model to the other: it is short, or it gives the other's path.
    let own_path = format!("skills/{}/{SKILL_FILE}", copy.parent().map_or("", paths::name_of));
    let is_pointer = |text: &String| lines::count(text) < 30 && text.contains(SKILL_FILE);
    let names_the_other = own_lines.symmetric_difference(&other_lines).any(|line| line.contains(&own_path));
    Some(Difference {
        lines: only_own.len().max(only_other.count()),
        first: only_own.first().map(|(at, _)| *at),
        shares_a_line: own_lines
            .iter()
            .any(|line| line.len() > 3 && !line.starts_with("name:") && other_lines.contains(line)),
        is_pointer: names_the_other || texts.iter().any(is_pointer),
    })
}

/// Where nearly all the other pairs differ too, a generator writes a variant for each host.
fn are_all_variants(project: &dyn FileSource, pairs: impl Iterator<Item = [PathBuf; 2]>) -> bool {
    const SAMPLE: usize = 8;
    let compared = pairs.take(SAMPLE * 5).filter_map(|[copy, original]| compare(project, &copy, &original));
    let drifted: Vec<bool> = compared.take(SAMPLE).map(|difference| difference.is_drift()).collect();
    drifted.len() > 2 && drifted.iter().filter(|it| **it).count() * 2 > drifted.len()
}
