//! Files that a model reaches only through other files, or not at all.

use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::ffi::OsString;

use foldhash::HashSet;

use super::link_list::LinkList;
use crate::frontmatter::Frontmatter;
use crate::hosts::Effects;
use crate::hosts::Severity;
use crate::hosts::condition::Bundle;
use crate::hosts::condition::Layout;
use crate::package::SKILL_FILE;
use crate::package::left_out::Reason;
use crate::package::skill::graph::Route;
use crate::package::skill::names::Names;
use crate::package::skill::{self, File, Skill, mentions};
use crate::rules::convention;
use crate::rules::{Check, Context, Finding, Rule, in_groups, rule};
use crate::text::source::Source;
use crate::text::words::{self, quote};
use crate::{limits, paths};

pub const NESTED_REFERENCE: Rule = rule!("nested-reference", Check::Skill(nested_reference));
pub const UNUSED_DOCUMENT: Rule = rule!("unused-document", Check::Skill(unused_document));
pub const EXCLUDED_FILE: Rule = rule!("excluded-file", Check::Skill(excluded_file));

/// The Markdown files, other than SKILL.md, that are there for the model to read.
fn model_documents(skill: &Skill) -> impl Iterator<Item = (usize, &File)> {
    skill.own_files().filter(|(index, file)| {
        *index != skill.main_index && file.is_markdown() && !skill::is_sample(&file.path) && !is_for_people(&file.path)
    })
}

/// Whether a file is for people, such as a README or a licence. A word such as "legal" counts only in a name that
/// starts with capitals or `_`.
fn is_for_people(path: &str) -> bool {
    const TOP_LEVEL_NAMES: [&str; 21] = [
        "changelog", "changes", "history", "third", "code_of_conduct", "agents", "claude", "gemini", "todo", "install",
        "installation", "skill", "sources", "spec", "eval", "test", "creation", "roadmap", "release", "upstream",
        "how_to_use",
    ];
    const ANYWHERE: [&str; 11] = [
        "readme", "licen", "notice", "legal", "disclaimer", "acknowledg", "attribution", "contribut", "credits",
        "changelog", "provenance",
    ];
    let name = paths::file_name(path);
    let lower = name.to_ascii_lowercase();
    let is_emphasized = name.starts_with('_') || name.bytes().take(2).all(|byte| byte.is_ascii_uppercase());
    let starts_with_word = |word: &&str| lower.strip_prefix(word).is_some_and(|rest| rest.starts_with(['.', '-', '_']));
    path.starts_with('.')
        || lower.starts_with("readme.")
        || (name == path
            && TOP_LEVEL_NAMES.iter().any(starts_with_word)
            && (is_emphasized || lower.starts_with("test-")))
        || (is_emphasized && ANYWHERE.iter().any(|word| lower.contains(word)))
}

fn nested_reference(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let path_of = |index: usize| skill.files.kept[index].path.as_str();
    let mut by_referrer: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for (index, _) in model_documents(skill) {
        // A reference that only mentions a folder does not send the model to each file in it.
        if let Some(route) = skill.document_graph().route(index).filter(|route| route.hops > 1 && route.is_named) {
            by_referrer.entry(route.from).or_default().push((route.span.clone(), index));
        }
    }
    // A bare `README.md` in a skill is far more often the user's than its own.
    let is_unlinked_readme = |step: usize| {
        let is_linked = |route: &Route| skill.files.kept[route.from].markdown().is_in_link(route.span.start);
        !skill.document_graph().route(step).is_some_and(is_linked)
    };
    // Nor does a project's CLAUDE.md or changelog guide the model to what it names.
    let is_detour = |step: usize| {
        let is_readme = path_of(step).eq_ignore_ascii_case("README.md");
        step != skill.main_index && if is_readme { is_unlinked_readme(step) } else { is_for_people(path_of(step)) }
    };
    by_referrer.retain(|from, _| !skill.document_graph().chain(*from).into_iter().flatten().any(is_detour));
    let groups = by_referrer.values().flat_map(|nested| in_groups(nested));
    let list = LinkList::new(skill, groups.count(), by_referrer.values().map(Vec::len).sum());
    let mut findings = Vec::new();
    for (from, mut nested) in by_referrer {
        nested.sort_by_key(|(span, index)| (span.start, *index));
        findings.extend(in_groups(&nested).map(|group| {
            let (span, first) = &group[0];
            let chain: Vec<&str> =
                skill.document_graph().chain(*first).into_iter().map(|step| step.map_or("…", path_of)).collect();
            let (what, them) = match group.len() {
                1 => (format!("{} is", quote(path_of(*first))), "it"),
                count => (format!("{} are", words::counted(count, "document")), "them"),
            };
            let names = words::list(group.iter().map(|(_, index)| quote(path_of(*index))));
            Finding::warning(format!("{what} reached only through another reference: {}", chain.join(" → ")))
                .subjects(group.iter().map(|(_, index)| path_of(*index)))
                .in_file(path_of(from))
                .at(span.clone(), format!("a model may read only part of {them}"))
                .help(format!("refer to {names} from SKILL.md too"))
                .fix(list.as_ref().and_then(|list| list.add(group.iter().map(|(_, index)| &skill.files.kept[*index]))))
        }));
    }
    findings
}

fn unused_document(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    // A skill that is a whole repository, or holds other skills, has documents for many other readers.
    let is_a_project = || {
        skill.files.kept.iter().any(|file| {
            file.in_inner_skill || file.path.starts_with(".claude-plugin/") || file.path.starts_with(".github/")
        }) || skill.files.left_out_entry(".git").is_some()
    };
    // Other folders hold prompts, help texts and data for some tool as often as guidance.
    let usual = model_documents(skill).filter(|(_, file)| skill::is_reference(&file.path) || !file.path.contains('/'));
    let unreachable = usual.filter(|(index, _)| skill.document_graph().route(*index).is_none());
    let mut unused: BTreeMap<usize, &File> = unreachable.collect();
    // The skill around this one may lead to its files.
    if unused.is_empty() || !skill.is_readable() || skill.enclosing_skill().is_some() {
        return Vec::new();
    }
    if is_a_project() {
        unused.retain(|_, file| skill::is_reference(&file.path));
    }
    let mut names = Names::new(&skill.files);
    // A script or a data file may name a document, which may name others.
    let mut to_search: Vec<usize> =
        skill.own_files().filter(|(_, file)| !file.is_markdown()).map(|(index, _)| index).collect();
    while let Some(from) = to_search.pop()
        && !unused.is_empty()
    {
        names.find_in(from, &mut |index, _, _| {
            if unused.remove(&index).is_some() {
                to_search.push(index);
            }
        });
    }
    let mut unused: Vec<&File> = unused.into_values().collect();
    remove_files_named_by_siblings(skill, &mut unused);
    // A file in capitals that the README names is another page for people.
    let readme = skill.files.get("README.md").map_or("", File::text);
    unused
        .retain(|file| file.path.trim_end_matches(".md").contains(char::is_lowercase) || !readme.contains(&file.path));
    // A catalogue may put a record for people in every skill.
    unused
        .retain(|file| !convention::is_usual(skill, |name, _| skill.project_has(&skill.in_sibling(name, &file.path))));

    let list = LinkList::new(skill, in_groups(&unused).count(), unused.len());
    let findings = in_groups(&unused).map(|group| {
        let names = words::list(group.iter().map(|file| quote(&file.path)));
        let them = if group.len() == 1 { "it" } else { "them" };
        Finding::warning(format!("{names} cannot be reached from SKILL.md, so the model will not find {them}"))
            .subject_files(group.iter().map(|file| skill.locate(&file.path)))
            .in_file(&group[0].path)
            .help(format!("say in SKILL.md when to read {them}, or remove {them}"))
            .fix(list.as_ref().and_then(|list| list.add(with_documents_they_name(skill, group))))
    });
    findings.collect()
}

/// A link to an unused document alone would turn those that only it names into nested references.
fn with_documents_they_name<'a>(skill: &'a Skill, group: &[&File]) -> Vec<&'a File> {
    let mut unreachable: BTreeMap<usize, &File> =
        model_documents(skill).filter(|(index, _)| skill.document_graph().route(*index).is_none()).collect();
    let mut linked: Vec<(usize, &File)> =
        unreachable.extract_if(.., |_, file| group.iter().any(|member| member.path == file.path)).collect();
    let mut names = Names::new(&skill.files);
    let mut next = 0;
    while let Some(&(from, _)) = linked.get(next).filter(|_| !unreachable.is_empty()) {
        names.find_in(from, &mut |index, _, is_named| {
            if is_named {
                linked.extend(unreachable.remove_entry(&index));
            }
        });
        next += 1;
    }
    linked.into_iter().map(|(_, file)| file).collect()
}

/// Skills that are written as a suite share files.
fn remove_files_named_by_siblings(skill: &Skill, unused: &mut Vec<&File>) {
    if unused.is_empty() {
        return;
    }
    let prefix = format!("{}/", skill.folder_name);
    let named = skill.root.siblings.named_documents(|| named_in_suite(skill)).iter();
    let named = named.filter(|(folder, path)| *folder != *skill.folder_name && path.contains(&prefix));
    let named: HashSet<&str> = named.filter_map(|(_, path)| Some(path.rsplit_once(&prefix)?.1)).collect();
    unused.retain(|file| !named.contains(file.path.as_str()));
}

fn named_in_suite(skill: &Skill) -> Vec<(OsString, String)> {
    const MAX_SUITE_SIZE: usize = 150;
    const MAX_REFERENCES: usize = 300;
    let Some(project) = skill.project() else { return Vec::new() };
    let suite = skill.names_in_parent(MAX_SUITE_SIZE);
    let references = suite.iter().flat_map(|member| {
        let folder = skill.in_sibling(member, "references");
        let names: BTreeSet<_> =
            project.list(&folder, limits::SKILL_FILES).into_iter().flatten().map(|it| it.0).collect();
        let paths = names.into_iter().map(move |name| (member, folder.join(name)));
        paths.filter(|(_, path)| paths::has_extension(paths::name_of(path), &["md"]))
    });
    let skill_files = suite.iter().map(|member| (member, skill.in_sibling(member, SKILL_FILE)));
    let mut named = Vec::new();
    for (member, path) in skill_files.chain(references.take(MAX_REFERENCES)).filter(|_| suite.len() > 1) {
        let Ok(Source { text, .. }) = project.read_source(&path) else { continue };
        let documents = mentions::containing(*b"//", &text, 0).filter(|it| File::has_markdown_name(it.text));
        named.extend(documents.map(|it| (member.clone(), it.text.to_owned())));
    }
    named
}

fn excluded_file(context: &Context) -> Vec<Finding> {
    [left_out_of_bundle(context), left_out_by_installer(context)].concat()
}

fn left_out_by_installer(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let named = skill.own_files().filter(|(index, file)| {
        paths::file_name(&file.path) == "metadata.json"
            && !skill.root.is_archived()
            && skill.root.packed.is_none()
            && Effects::from(Layout::MetadataFile).concerns(context.targets)
            && skill.full_graph().route(*index).is_some_and(|route| route.is_named)
    });
    let finding = |(_, file): (_, &File)| {
        let cause = format!("the skill refers to {}", quote(&file.path));
        Finding::on_hosts(Layout::MetadataFile, cause).subject([&file.path]).in_file(&file.path).help("rename the file")
    };
    named.map(finding).collect()
}

fn left_out_of_bundle(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let is_packed = skill.root.packed.is_some();
    if skill.files.left_out.is_empty() || !(is_packed || context.targets.has_upload()) {
        return Vec::new();
    }
    let is_reportable = |reason| {
        matches!(
            reason,
            Reason::Ignored(_)
                | Reason::Local
                | Reason::Config
                | Reason::Flag
                | Reason::Evals
                | Reason::PackOutput
                | Reason::Environment
                | Reason::Cache
                | Reason::NotAFile
        )
    };
    let mut seen = HashSet::default();
    let mut findings = Vec::new();
    for file in skill.documents().filter(|file| file.path == skill.main().path || !is_for_people(&file.path)) {
        let start = Frontmatter::find_body_start(file.text());
        let linked = file.markdown().links.iter().map(|link| (link.destination.as_str(), link.span.clone()));
        for (written, span) in
            linked.chain(mentions::scan(file.text(), start).map(|mention| (mention.text, mention.span)))
        {
            let written =
                mentions::after_skill_variable(written).unwrap_or(written).split('#').next().unwrap_or_default();
            let candidates = [paths::join(paths::parent(&file.path), written), paths::join("", written)];
            let Some((path, entry)) =
                candidates.iter().find_map(|path| Some((path, skill.files.left_out_entry(path)?)))
            else {
                continue;
            };
            let is_whole_cache = entry.reason == Reason::Cache && entry.path == *path;
            if is_reportable(entry.reason)
                && !is_whole_cache
                && skill.project_has(&skill.locate(path))
                && seen.insert(path.clone())
            {
                let cause =
                    format!("the skill refers to {}, which is not packed ({})", quote(path), entry.reason.describe());
                let finding = Finding::on_hosts(Bundle::FileLeftOut, cause);
                let finding = if is_packed { finding.at_least(Severity::Warning) } else { finding };
                findings.push(
                    finding
                        .subject([path])
                        .in_file(&file.path)
                        .at(span, "")
                        .help("stop excluding the file, or do not refer to it"),
                );
            }
        }
    }
    findings
}
