//! Skills that conflict when they are installed together.

use foldhash::HashMap;

use super::member::Member;
use super::similarity;
use crate::hosts::budget::FittedEntry;
use crate::hosts::{Effect, Effects};
use crate::package::skill::entries;
use crate::rules::{Check, Finding, Rule, Subject, rule};
use crate::text::words::{self, number, quote};

pub const DUPLICATE_NAME: Rule = rule!("duplicate-name", Check::Set(duplicate_name));
pub const SIMILAR_DESCRIPTIONS: Rule = rule!("similar-descriptions", Check::Set(similar_descriptions));
pub const LISTING_OVERFLOW: Rule = rule!("listing-overflow", Check::Set(listing_overflow));

const NAME_ONLY: Effect = Effect::advice("will list those skills without their descriptions");
const SHORTENED: Effect = Effect::advice("may shorten their descriptions");

fn duplicate_name(members: &[&Member]) -> Vec<(usize, Finding)> {
    let mut first_by_name: HashMap<&str, usize> = HashMap::default();
    let findings = members.iter().enumerate().filter_map(|(index, member)| {
        let first_index = *first_by_name.entry(&member.name).or_insert(index);
        let first = members[first_index];
        let has_own_name = |member: &Member| member.name == member.folder_name;
        // The finding is at the skill whose name was copied from the other.
        let (at, other) =
            if has_own_name(member) && !has_own_name(first) { (first_index, *member) } else { (index, first) };
        let (copy, name) = (members[at], quote(&member.name));
        if first.content_hash == member.content_hash && has_own_name(first) == has_own_name(member) {
            return None;
        }
        let finding = if has_own_name(other) && !has_own_name(copy) {
            Finding::warning(format!(
                "the name {name} belongs to {}, so only one of the two will be used",
                quote(&other.path)
            ))
            .help(format!("write {}, the name of this skill's folder", quote(&copy.folder_name)))
        } else {
            let paths = format!("{} and {}", quote(&first.path), quote(&member.path));
            Finding::warning(format!("{paths} are different skills named {name}, and only one will be used"))
                .help("rename one of them")
        };
        // Baselines know the finding by the later of the two skills.
        let subject = Subject { file: Some(member.file.clone()), ..Subject::new(&member.name) };
        Some((at, finding.with_subject(subject).at(copy.name_span.clone(), "")))
    });
    findings.collect()
}

fn similar_descriptions(members: &[&Member]) -> Vec<(usize, Finding)> {
    let pairs = similarity::pairs(members.iter().map(|member| member.signature.as_ref()));
    let findings = pairs.into_iter().filter(|(index, other)| members[*index].name != members[*other].name).map(
        |(index, other)| {
            let cause = format!(
                "the description is nearly the same as that of {}, so the model cannot choose between them",
                quote(&members[other].path)
            );
            let finding = Finding::warning(cause)
                .subjects([&members[other].name])
                .at(members[index].description_span.clone(), "");
            (index, finding.help("say in each description how the skill differs, or merge the two skills"))
        },
    );
    findings.collect()
}

fn listing_overflow(members: &[&Member]) -> Vec<(usize, Finding)> {
    for (host, budget) in entries::budgets() {
        let Some(first) = members.iter().position(|member| member.targets.contains(host)) else { continue };
        let usage = budget.usage(members[first].share.window, members.iter().map(|member| member.share.entry(host)));
        if !usage.overflows() {
            continue;
        }
        let name = |entry: &FittedEntry| quote(&members[entry.index].name);
        let names = words::list(usage.entries.iter().take(3).map(|it| format!("{} ({})", name(it), number(it.size))));
        let truncated = words::list(usage.truncated.iter().map(name));
        let cause = format!(
            "listing the {} installed together takes {} {}, but only {} are free, which is too little for {truncated}",
            words::counted(members.len(), "skill"),
            number(usage.used),
            budget.unit,
            number(usage.budget.saturating_sub(usage.bundled))
        );
        let effect = if usage.drops_descriptions { NAME_ONLY } else { SHORTENED };
        let (window, bundled) = (number(usage.context_window), number(usage.bundled));
        let finding =
            Finding::on_hosts(Effects::only(host, effect), cause)
                .subject_files([members[first].set.clone()])
                .at(
                    members[first].description_span.clone(),
                    format!("one skill of the set; the budget is {}% of a {window}-token window, less {bundled} for bundled skills", budget.percent),
                )
                .help(format!("shorten descriptions or split the set; the longest are {names}"));
        return vec![(first, finding)];
    }
    Vec::new()
}
