//! Plans how to move sections of a long body into references. Nothing here writes a file.

mod choose;
mod compose;
mod material;
mod names;
mod phrases;
mod pins;
pub mod project;
mod relink;
pub mod report;
mod sections;
mod topics;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;

use crate::engine;
use crate::engine::diagnostic::Diagnostic;
use crate::fs::FileTree;
use crate::package::discover::RootKind;
use crate::package::skill::Skill;
use crate::package::skill::graph::Graph;
use crate::package::skill::markdown::Details;
use crate::rules::SIZE_RULES;
use crate::text::lines;
use crate::text::source::Source;
use crate::text::words::{self, number, quote};
use compose::Draft;
use phrases::Phrases;
use sections::{Part, Section, SectionRole};

pub use choose::Size;

/// Each attempt after the first corrects an estimate, or keeps a section whose move caused a finding.
const MAX_ATTEMPTS: usize = 24;
/// The time to choose sections grows with the square of the number of headings.
const MAX_HEADINGS: usize = 2_000;

#[derive(Default)]
pub struct Options {
    /// The headings of the sections to move. With none, reference material is chosen.
    pub sections: Vec<String>,
    /// The headings of the sections that must stay.
    pub keep: Vec<String>,
    /// By SKILL.md: the anchors in it that other skills link to.
    pub linked_anchors: BTreeMap<PathBuf, BTreeSet<String>>,
}

#[derive(Clone)]
pub struct SplitPlan {
    /// The SKILL.md.
    pub file: PathBuf,
    pub limit: Size,
    pub before: Size,
    pub after: Size,
    pub moved: Vec<Moved>,
    /// The new files first and SKILL.md last, so that no link is written before its target.
    pub files: Vec<SplitFile>,
    /// Why the skill cannot be split. `files` is then empty.
    pub refusal: Option<String>,
}

#[derive(Clone)]
pub struct Moved {
    pub heading: String,
    /// Inside the skill.
    pub path: String,
    pub size: Size,
}

#[derive(Clone)]
pub struct SplitFile {
    pub path: PathBuf,
    /// `None` for a new file.
    pub old: Option<Source>,
    pub new: Vec<u8>,
}

/// Plans to move the sections that the user named, or else as few as bring the body within its limits.
///
/// Fails only if a heading does not name exactly one section.
pub fn plan(tree: &FileTree, skill: &Skill, options: &Options) -> Result<SplitPlan> {
    let headings = &options.sections;
    let findings = engine::check_skill(skill);
    let before = Size::of_body(skill);
    let limit = Size::limit(skill, before, &findings);
    let (moved, files) = Default::default();
    let mut plan =
        SplitPlan { file: skill.root.file.clone(), limit, before, after: before, moved, files, refusal: None };
    let cause = skill.main().source().err().map_or("it is not text", |error| &error.cause);
    plan.refusal = (!skill.is_readable()).then(|| format!("the file cannot be read: {cause}"));
    if plan.refusal.is_some() || (headings.is_empty() && before.fits(limit)) {
        return Ok(plan);
    }
    plan.refusal = obstacle(tree, skill, &findings);
    if plan.refusal.is_none() {
        let body = Body::new(tree, skill, options);
        // With several skills, a heading may be in only some of them. One that is nearly right is a typing mistake.
        let titles = || body.sections.iter().map(|section| section.title.as_str());
        for typed in options.keep.iter().filter(|typed| !titles().any(|title| pins::is_title(typed, title))) {
            if let Some(near) = words::nearest(typed.trim_start_matches(['#', ' ']), titles()) {
                anyhow::bail!(
                    "{} has no heading {}; did you mean {}?",
                    crate::paths::display(&plan.file),
                    quote(typed),
                    quote(near)
                );
            }
        }
        let by_hand = if headings.is_empty() { None } else { Some(choose::by_heading(&body, headings)?) };
        plan.refusal = plan.search(&body, by_hand.as_deref(), &findings).err();
    }
    Ok(plan)
}

impl SplitPlan {
    /// Fills in the plan, or says why there is none.
    fn search(&mut self, body: &Body, by_hand: Option<&[&Section]>, findings: &[Diagnostic]) -> Result<(), String> {
        if let Some((section, why)) = by_hand.into_iter().flatten().find_map(|it| Some((it, it.pin.as_ref()?))) {
            return Err(format!("{} must stay in SKILL.md: {why}", quote(&section.title)));
        }
        let mut needed = self.before.minus(self.limit);
        let mut kept: Vec<&Section> = Vec::new();
        let mut last_finding = None;
        for _ in 0..MAX_ATTEMPTS {
            let chosen = by_hand.map_or_else(|| choose::enough(body, needed, self.limit, &kept), <[_]>::to_vec);
            if chosen.is_empty() && by_hand.is_some() {
                return Ok(());
            }
            let draft = Draft::new(body, &chosen);
            let after = Size::of_body(&draft.skill);
            if by_hand.is_none() && !after.fits(self.limit) {
                let saved = choose::saving(&chosen);
                if !needed.fits(saved) {
                    return Err(last_finding.unwrap_or_else(|| why_too_large(body, after, self.limit)));
                }
                needed = needed.raised(saved, after.minus(self.limit));
                continue;
            }
            let Some(problem) = problem(&draft, findings) else {
                let moved = |(section, path): (&&Section, String)| Moved {
                    heading: section.title.clone(),
                    path,
                    size: section.size,
                };
                self.moved = chosen.iter().zip(draft.paths).map(moved).collect();
                (self.after, self.files) = (after, draft.files);
                return Ok(());
            };
            if by_hand.is_some() || problem.causes.is_empty() {
                return Err(problem.message);
            }
            kept.extend(problem.causes.iter().map(|index| chosen[*index]));
            last_finding = Some(problem.message);
        }
        Err(last_finding.unwrap_or_else(|| "no choice of sections brings the body within its limits".to_owned()))
    }
}

/// What makes any split of this skill unsafe.
fn obstacle(tree: &FileTree, skill: &Skill, findings: &[Diagnostic]) -> Option<String> {
    const UNCLEAR_BODY: [&str; 5] =
        ["conflict-markers", "unclosed-frontmatter", "misplaced-frontmatter", "malformed-delimiter", "unclosed-fence"];
    let folder = skill.locate(names::folder(skill));
    let unclear = findings.iter().find(|it| it.file == skill.root.file && UNCLEAR_BODY.contains(&it.rule.name));
    Some(match skill.root.kind {
        _ if skill.root.is_archived() => "an archive is never changed; unpack it first".to_owned(),
        RootKind::LooseFile => "the skill has no folder of its own to hold references".to_owned(),
        _ if tree.is_symlink(&skill.root.file) => "SKILL.md is a symlink; split the skill that it leads to".to_owned(),
        _ if skill.main().source().is_ok_and(|source| source.encode("").is_none()) => {
            "the file is not valid UTF-8, so saving it would lose text".to_owned()
        }
        _ if tree.is_symlink(&folder) || tree.is_file(&folder) => {
            format!("{} is a file or a symlink, not a folder", quote(names::folder(skill)))
        }
        _ if skill.main().markdown().headings.len() > MAX_HEADINGS => {
            format!("the body has over {} headings", number(MAX_HEADINGS))
        }
        _ => format!("fix its {} finding first", quote(unclear?.rule.name)),
    })
}

/// Says what stays. `smallest` is the size of the body with all reference material moved.
fn why_too_large(body: &Body, smallest: Size, limit: Size) -> String {
    let mut pinned: Vec<&Section> = body.sections.iter().filter(|it| it.pin.is_some() && !it.has_subsections).collect();
    pinned.sort_by_key(|section| std::cmp::Reverse(section.size.tokens));
    let describe = |section: &&Section| {
        let size = words::counted(lines::count(&body.text[section.content.clone()]), "line");
        format!("{} ({size}) stays because {}", quote(&section.title), section.pin.as_deref().unwrap_or_default())
    };
    let is_large = |section: &&&Section| section.size.share_of(limit) > 0.1;
    let reasons: Vec<String> = pinned.iter().filter(is_large).take(3).map(describe).collect();
    let is_choice = |it: &&Section| {
        it.pin.is_none()
            && it.role != SectionRole::Reference
            && !it.is_opening
            && !it.is_frame
            && it.part == Part::Whole
    };
    let mut others: Vec<&Section> = body.sections.iter().filter(is_choice).collect();
    others.sort_by_key(|section| (section.role, std::cmp::Reverse(section.size.tokens)));
    let others = others.iter().filter(|it| it.size.share_of(limit) > choose::SHORT_SHARE).take(3);
    let others: Vec<String> =
        others.map(|it| format!("{} ({})", quote(&it.title), words::counted(it.size.lines, "line"))).collect();
    let advice = match (others.is_empty(), reasons.is_empty()) {
        (false, _) => Some(format!(
            "if the model does not always need them, name others with `--section`, such as {}",
            words::list(others)
        )),
        (true, true) => {
            Some("the rest is the opening and short sections; put long passages under headings of their own".to_owned())
        }
        (true, false) => None,
    };
    let reason = reasons.into_iter().chain(advice).collect::<Vec<_>>().join("; ");
    format!("moving all reference material leaves {}; {reason}", smallest.describe_over(limit))
}

/// All that is known about a body before sections are chosen.
struct Body<'a> {
    tree: &'a FileTree,
    skill: &'a Skill,
    /// The whole SKILL.md. Every span is into this.
    text: &'a str,
    details: Details,
    graph: Graph,
    phrases: &'static Phrases,
    /// In order. A section comes before its subsections.
    sections: Vec<Section>,
}

impl<'a> Body<'a> {
    fn new(tree: &'a FileTree, skill: &'a Skill, options: &Options) -> Self {
        let details = Details::parse(skill.text());
        let phrases = Phrases::for_prose(&details.prose);
        let sections = sections::find(skill, &details, phrases, options);
        Self { tree, skill, text: skill.text(), details, graph: skill.full_graph(), phrases, sections }
    }
}

pub struct DraftProblem {
    pub message: String,
    /// The moved sections, by index, that it may go away without.
    pub causes: Vec<usize>,
}

/// What is wrong with the draft that was not wrong `before`.
pub fn problem(draft: &Draft, before: &[Diagnostic]) -> Option<DraftProblem> {
    if let Some(path) = draft.paths.iter().find(|path| draft.skill.files.get(path).is_none()) {
        let message = format!("{} would be ignored or excluded, so it would not ship with the skill", quote(path));
        return Some(DraftProblem { message, causes: Vec::new() });
    }
    let mut after = engine::check_skill(&draft.skill);
    // Identical copies are split together.
    after.retain(|finding| finding.rule.name != crate::rules::STALE_COPY.name);
    // A finding may move with its text, and then name another path. So findings are counted, not matched.
    let is_more = |finding: &&Diagnostic| {
        let count = |all: &[Diagnostic]| {
            let alike = all.iter().filter(|it| it.rule.name == finding.rule.name && it.severity == finding.severity);
            let subjects: BTreeSet<_> = alike.clone().flat_map(|it| &it.subjects).map(|it| &it.text).collect();
            (alike.count(), subjects.len())
        };
        let (old, new) = (count(before), count(&after));
        new.0 > old.0 || new.1 > old.1
    };
    let mut rules = BTreeSet::new();
    let first = after.iter().filter(|it| rules.insert((it.rule.name, it.severity))).find(is_more)?;
    let alike = || after.iter().filter(|it| it.rule.name == first.rule.name);
    let is_new = |finding: &&Diagnostic| !before.iter().any(|old| old.message == finding.message);
    let section_of =
        |finding: &Diagnostic| draft.paths.iter().position(|path| draft.skill.locate(path) == finding.file);
    let mut causes: Vec<usize> = alike().filter(is_new).filter_map(section_of).collect();
    if causes.is_empty() && !SIZE_RULES.contains(&first.rule.name) {
        causes = alike().filter_map(section_of).collect();
    }
    let shown = alike().find(is_new).unwrap_or(first);
    let message = format!("the split would add a {} finding: {}", quote(shown.rule.name), shown.message);
    Some(DraftProblem { message, causes })
}
