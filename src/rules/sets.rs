//! Skills that get in each other's way once they are installed together.

use std::hash::BuildHasher;
use std::ops::Range;
use std::path::PathBuf;

use foldhash::HashMap;

use super::likeness::{self, Wording};
use super::{Check, Context, Finding, Rule, rule};
use crate::base::paths;
use crate::base::target::{Target, Targets};
use crate::base::words::{self, number, quote};
use crate::hosts::listing::{self, BUDGETS, Entry};
use crate::hosts::{Fate, Fates};

pub const DUPLICATE_NAME: Rule = rule!("duplicate-name", Check::Set(duplicate_name));
pub const SIMILAR_DESCRIPTIONS: Rule = rule!("similar-descriptions", Check::Set(similar_descriptions));
pub const LISTING_OVERFLOW: Rule = rule!("listing-overflow", Check::Set(listing_overflow));

/// What the set rules need of a skill, so that the skill itself need not stay in memory.
pub struct Member {
    path: String,
    /// The folder that stands for the whole set.
    set: PathBuf,
    name: String,
    content: u64,
    targets: Targets,
    /// `None` if the model is not told of the skill.
    wording: Option<Wording>,
    /// The room it takes in each of [`BUDGETS`].
    costs: [usize; BUDGETS.len()],
    window: Option<usize>,
    name_span: Range<usize>,
    description_span: Range<usize>,
}

impl Member {
    pub fn of(context: &Context) -> Self {
        let skill = context.skill;
        let description =
            skill.frontmatter.text("description").filter(|_| listing::model_may_invoke(skill, Target::ClaudeCode));
        // Nobody wants the model to choose a stub that is left for old callers.
        let description = description.filter(|text| !words::head(text, 12).to_lowercase().contains("deprecated"));
        let occasions = skill.frontmatter.text("when_to_use").unwrap_or_default();
        Self {
            path: paths::display(skill.root.path()),
            set: skill
                .root
                .place
                .set
                .folder
                .as_deref()
                .or(skill.root.path().parent())
                .map(PathBuf::from)
                .unwrap_or_default(),
            name: words::head(skill.name(), 200).to_owned(),
            content: foldhash::quality::FixedState::default().hash_one(skill.text()),
            targets: context.targets,
            wording: description.map(|description| Wording::of(skill.name(), &[description, occasions])),
            costs: BUDGETS.map(|budget| {
                if context.targets.contains(budget.host) { budget.cost(&Entry::of(skill, budget.host)) } else { 0 }
            }),
            window: context.settings.limits.context_window,
            name_span: context.value_span("name"),
            description_span: context.value_span("description"),
        }
    }
}

fn duplicate_name(members: &[&Member]) -> Vec<(usize, Finding)> {
    let mut firsts: HashMap<&str, &Member> = HashMap::default();
    let findings = members.iter().enumerate().filter_map(|(index, member)| {
        let first = *firsts.entry(&member.name).or_insert(member);
        (first.content != member.content).then(|| {
            let cause = format!(
                "{} and {} are different skills named {}, and only one will be used",
                quote(&first.path),
                quote(&member.path),
                quote(&member.name)
            );
            (
                index,
                Finding::warning(cause)
                    .about([&member.name])
                    .at(member.name_span.clone(), "")
                    .help("rename one of them"),
            )
        })
    });
    findings.collect()
}

fn similar_descriptions(members: &[&Member]) -> Vec<(usize, Finding)> {
    let pairs = likeness::pairs(members.iter().map(|member| member.wording.as_ref()));
    let findings = pairs.into_iter().filter(|(index, other)| members[*index].name != members[*other].name).map(
        |(index, other)| {
            let cause = format!(
                "the description is nearly that of {}, so the model cannot choose between them",
                quote(&members[other].path)
            );
            let finding =
                Finding::warning(cause).about([&members[other].name]).at(members[index].description_span.clone(), "");
            (index, finding.help("say in each what sets it apart, or merge the two skills"))
        },
    );
    findings.collect()
}

fn listing_overflow(members: &[&Member]) -> Vec<(usize, Finding)> {
    let overflow = BUDGETS.iter().enumerate().find_map(|(kind, budget)| {
        let first = members.iter().position(|member| member.targets.contains(budget.host))?;
        let fill = budget.fill(members[first].window, members.iter().map(|member| member.costs[kind]));
        let names = words::list(
            fill.entries
                .iter()
                .take(3)
                .map(|(index, cost)| format!("{} ({})", quote(&members[*index].name), number(*cost))),
        );
        let cause = format!(
            "the {} installed together take about {} {} to list, with room for about {}",
            words::counted(members.len(), "skill"),
            number(fill.used),
            budget.unit,
            number(fill.room)
        );
        let window = number(fill.context_window);
        let finding =
            Finding::on_hosts(Fates::only(budget.host, Fate::advice("some descriptions are cut or dropped by")), cause)
                .about_files([members[first].set.clone()])
                .at(
                    members[first].description_span.clone(),
                    format!("one of the set; the room is {}% of a {window}-token window", budget.percent),
                )
                .help(format!("shorten descriptions or split the set; the longest: {names}"));
        fill.overflows().then_some((first, finding))
    });
    Vec::from_iter(overflow)
}
