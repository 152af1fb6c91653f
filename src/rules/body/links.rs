//! Markdown links whose target does not exist.

use foldhash::HashMap;

use super::path_context::PathContext;
use super::similar_paths::SimilarPaths;
use crate::package::left_out::Reason;
use crate::package::skill::links::{Destination, escaped};
use crate::package::skill::markdown::{self, Link};
use crate::package::skill::outline::Anchors;
use crate::package::skill::{File, Skill};
use crate::rules::cues::Cue;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::quote;
use crate::{limits, paths};

pub const BROKEN_LINK: Rule = rule!("broken-link", Check::Skill(broken_link));

/// The links of `file` outside fenced examples, each with its destination. Links to websites, and to
/// whole files of the skill, may be left out.
pub fn resolved<'a>(skill: &'a Skill, file: &'a File) -> impl Iterator<Item = (&'a Link, Destination<'a>)> {
    let is_file = |path: &str| skill.files.get(&paths::join(paths::parent(&file.path), path)).is_some();
    let links = if markdown::may_have_other_link(file.text(), is_file) { &file.markdown().links[..] } else { &[] };
    links
        .iter()
        .filter(|link| !file.markdown().fences.is_in_example(link.span.start))
        .map(|link| (link, skill.follow(file, &link.destination)))
}

fn broken_link(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let mut anchors: HashMap<&str, Anchors> = HashMap::default();
    let mut similar_paths = None;
    let mut findings = Vec::new();
    for file in skill.documents() {
        if findings.len() > limits::FINDINGS_PER_RULE {
            break;
        }
        for (link, destination) in resolved(skill, file) {
            let finding = match destination {
                Destination::File(target, _) if starts_from_the_top(file, link, target) => {
                    Some(wrong_start(file, link, target))
                }
                Destination::File(target, fragment)
                    if !fragment.is_empty() && target.is_markdown() && !target.is_binary() =>
                {
                    let anchors = anchors
                        .entry(&target.path)
                        .or_insert_with(|| Anchors::from_markdown(target.text(), target.markdown()));
                    // A file with one heading is read whole, wherever the link points.
                    if anchors.contains(&fragment)
                        || (target.path != file.path && target.markdown().headings.len() == 1)
                    {
                        continue;
                    }
                    Some(missing_anchor(file, target, &fragment).at(link.span.clone(), ""))
                }
                // The files around a bundle or a zip are unknown.
                Destination::Missing(path) if paths::escapes(&path) && skill.folder().is_none() => None,
                Destination::Missing(path) => {
                    let similar_paths = similar_paths.get_or_insert_with(|| SimilarPaths::from_skill(skill));
                    missing_target(skill, file, link, &path, similar_paths)
                }
                Destination::LeftOut(entry) if entry.reason == Reason::DanglingLink => Some(
                    Finding::error(format!("{} is a symlink that leads nowhere", quote(&link.destination)))
                        .subject([&link.destination])
                        .at(link.span.clone(), "")
                        .help("replace the symlink with the file"),
                ),
                _ => None,
            };
            if let Some(finding) = finding {
                findings.push(finding.in_file(&file.path));
            }
        }
    }
    findings
}

/// Whether a link in a subfolder names its target from the skill's folder, and not from its own.
fn starts_from_the_top(file: &File, link: &Link, target: &File) -> bool {
    let written = link.destination.split('#').next().unwrap_or_default();
    file.path.contains('/') && written.trim_start_matches("./") == target.path
}

fn wrong_start(file: &File, link: &Link, target: &File) -> Finding {
    let written = link.destination.split('#').next().unwrap_or_default();
    let right = paths::link_from(paths::parent(&file.path), &target.path);
    Finding::warning(format!("{} starts from the skill's folder, but a link starts from its own file", quote(written)))
        .subject([written])
        .at(link.span.clone(), "")
        .help(format!("write {}", quote(&right)))
        .fix(relink(file, link, written, &right))
}

fn missing_anchor(file: &File, target: &File, fragment: &str) -> Finding {
    let anchor = format!("#{fragment}");
    let (location, subject) = if target.path == file.path {
        ("this file".to_owned(), vec![&anchor])
    } else {
        (quote(&target.path), vec![&target.path, &anchor])
    };
    Finding::warning(format!("no heading in {location} matches {}", quote(&anchor)))
        .subject(subject)
        .help("link to a heading that exists, or remove the `#` part")
}

fn missing_target(
    skill: &Skill,
    file: &File,
    link: &Link,
    path: &str,
    similar_paths: &SimilarPaths,
) -> Option<Finding> {
    let written = link.destination.split(['#', '?']).next().unwrap_or_default();
    let from_here = |path: &str| paths::link_from(paths::parent(&file.path), path);
    if let Some(actual) =
        similar_paths.in_other_case(path).or_else(|| similar_paths.in_other_case(&paths::join("", written)))
    {
        if !actual.is_ascii() && ![path, written].iter().any(|it| it.to_lowercase() == actual.to_lowercase()) {
            let cause = format!("{} differs from the file's name in how its accents are encoded", quote(written));
            let finding =
                Finding::error(cause + ", so the link is broken on Linux").subject([written]).at(link.span.clone(), "");
            return Some(finding.help("type the file's name and the link again, on one system"));
        }
        let is_verbatim = file.text()[link.span.clone()] == link.destination;
        let dot = if written.starts_with("./") { "./" } else { "" };
        let edit = || {
            Edit::replace(
                link.span.start..link.span.start + written.len(),
                format!("{dot}{}", escaped(&from_here(actual))),
            )
        };
        let finding = Finding::error(format!(
            "{} differs in letter case from {}, so the link is broken on Linux",
            quote(written),
            quote(actual)
        ));
        let fix = is_verbatim.then(|| Fix::safe_edits("Correct the letter case", [edit()]));
        return Some(
            finding
                .subject([written, actual])
                .at(link.span.clone(), "")
                .help(format!("write {}", quote(&from_here(actual))))
                .fix(fix),
        );
    }
    // Only in a bundle, where such a file is missing although the author has it.
    if let Some(entry) = skill.files.left_out_entry(path)
        && skill.root.is_archived()
    {
        let finding =
            Finding::error(format!("the link's target {} is not packed ({})", quote(written), entry.reason.describe()));
        return Some(
            finding.subject([written]).at(link.span.clone(), "").help("stop excluding the file, or remove the link"),
        );
    }
    if skill.root.archive.is_some() && paths::escapes(path) {
        let finding = Finding::error(format!("the link's target {} is not in the plugin's archive", quote(written)));
        let help = "move the file into the plugin, or add it with `pack.include` in skillcheck.toml";
        let is_real = !is_example(file, link, written);
        return is_real.then(|| finding.subject([written]).at(link.span.clone(), "").help(help));
    }
    if is_in_copied_website(skill, file, path) {
        return None;
    }
    let moved = similar_paths.with_name(paths::file_name(path));
    if skill.may_get_shared_file(path)
        || (moved.is_none() && (is_example(file, link, written) || is_project_path(skill, written)))
    {
        return None;
    }
    // A link into another skill does not mean this skill's file of the same name.
    let may_be_own = !paths::escapes(path) || is_in_usual_folder(path.trim_start_matches("../"));
    let (nearest, at_other_depths) =
        (similar_paths.nearest(path).filter(|_| may_be_own), at_other_depths(skill, file, written));
    let suggestion = nearest.map(from_here).or_else(|| at_other_depths.first().cloned());
    let is_only_candidate = nearest.is_none_or(|near| near != file.path && similar_paths.has_one_candidate(path))
        && at_other_depths.iter().all(|other| Some(other) == suggestion.as_ref());
    let fix = suggestion.as_ref().filter(|_| is_only_candidate).and_then(|path| relink(file, link, written, path));
    let help = match suggestion {
        Some(suggestion) => format!("did you mean {}?", quote(&suggestion)),
        None => "add the file, or remove the link; if it is only an example, put it in backticks".to_owned(),
    };
    Some(
        Finding::error(format!("the link's target {} does not exist", quote(written)))
            .subject([written])
            .at(link.span.clone(), "")
            .help(help)
            .fix(fix),
    )
}

/// A copy of a website's pages links to parts that were not copied. SKILL.md names only its folder.
fn is_in_copied_website(skill: &Skill, file: &File, path: &str) -> bool {
    const MIN_PAGES: usize = 30;
    let top = file.path.split('/').next().unwrap_or_default();
    let route = || skill.document_graph().route(skill.files.index_of(&file.path)?);
    skill.files.under(top).len() >= MIN_PAGES
        && paths::is_under(path, top)
        && skill.files.under(paths::parent(path)).is_empty()
        && route().is_some_and(|route| !route.is_named || route.hops > 1)
}

/// Writes `path` as the link's target, and in its text too if that shows the old target.
fn relink(file: &File, link: &Link, written: &str, path: &str) -> Option<Fix> {
    let text = file.text();
    if text[link.span.clone()] != link.destination {
        return None;
    }
    let dot = if written.starts_with("./") && !path.starts_with("../") { "./" } else { "" };
    let target = format!("{dot}{path}");
    let mut edits = vec![Edit::replace(link.span.start..link.span.start + written.len(), escaped(&target))];
    let before = &text[link.whole.start..link.span.start];
    if let Some(label) = before.strip_suffix("](").map(|label| label.trim_matches(['!', '[', '`'])) {
        let names = [
            (written, &*target),
            (written.trim_start_matches("./"), path),
            (paths::file_name(written), paths::file_name(path)),
        ];
        if let Some((_, new)) = names.iter().find(|(old, _)| *old == label) {
            let start = link.whole.start + before.find(label)?;
            edits.push(Edit::replace(start..start + label.len(), *new));
        }
    }
    Some(Fix::unsafe_edits(format!("Link to `{target}`"), edits))
}

/// Whether a link shows what a link looks like, or names a page of some website. A common file name is not enough.
fn is_example(file: &File, link: &Link, written: &str) -> bool {
    const PLACEHOLDER_TEXTS: [&str; 14] = [
        "text", "link", "link text", "anchor text", "label", "alt", "alt text", "alt-text", "title", "name",
        "description", "caption", "...", "…",
    ];
    let lower = written.to_lowercase();
    let name = paths::file_name(&lower);
    let stem = name.split('.').next().unwrap_or(name);
    if matches!(stem, "filename" | "file-name" | "slug")
        || ["path/to", "xxx", "yyyy"].iter().any(|it| lower.contains(it))
    {
        return true;
    }
    let text = file.text()[link.whole.clone()].trim_start_matches(['!', '[']).split(']').next().unwrap_or_default();
    let has_placeholder_text = PLACEHOLDER_TEXTS.iter().any(|word| word.eq_ignore_ascii_case(text))
        || text.starts_with(['{', '<'])
        || (text.is_empty() && link.is_image);
    let before = lines::context(file.text(), &link.whole).0;
    let is_website =
        lower.split('/').next().is_some_and(|first| paths::has_extension(first, &["com", "org", "io", "net", "dev"]));
    let is_bare_word = !name.contains('.') && !written.ends_with('/') && !written.starts_with("../");
    let is_called_example = PathContext::new(file, &link.whole).follows(Cue::Example);
    // `items[i](x.y)` in prose is code, not a link.
    let is_call =
        !name.ends_with(".md") && !link.is_image && before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']');
    !is_in_usual_folder(written) && (is_website || is_bare_word || is_called_example || is_call || has_placeholder_text)
}

pub fn is_in_usual_folder(path: &str) -> bool {
    let path = path.strip_prefix("./").unwrap_or(path);
    ["scripts/", "references/", "reference/", "assets/"].iter().any(|folder| path.starts_with(folder))
}

/// Whether a path is one in the project that the skill works on, rather than in the skill.
fn is_project_path(skill: &Skill, written: &str) -> bool {
    const USUAL: [&str; 12] = [
        "src", "app", "lib", "packages", "apps", ".github", ".claude", ".agents", ".cursor", ".vscode", "node_modules",
        "public",
    ];
    const FILES: [&str; 6] =
        ["package.json", "tsconfig.json", "pyproject.toml", "Cargo.toml", "CLAUDE.md", "AGENTS.md"];
    let path = paths::join("", written);
    let first = path.split('/').next().unwrap_or_default();
    let is_usual = (USUAL.contains(&first) && skill.files.under(first).is_empty()) || FILES.contains(&path.as_str());
    let roots = [skill.root.location.installed_root.as_deref(), skill.repository()];
    let is_at_a_root =
        || roots.into_iter().flatten().any(|root| Some(root) != skill.folder() && skill.project_has(&root.join(&path)));
    is_usual || (!paths::escapes(&path) && is_at_a_root())
}

/// The link with more or fewer `../`, where that path exists. That is what a moved tree needs.
fn at_other_depths(skill: &Skill, file: &File, written: &str) -> Vec<String> {
    const MAX_LEVELS_MOVED: usize = 3;
    let rest = written.trim_start_matches("../");
    let depth = (written.len() - rest.len()) / "../".len();
    let Some(folder) = skill.folder().filter(|_| depth > 0 && !rest.is_empty()) else { return Vec::new() };
    let here = folder.join(paths::parent(&file.path));
    let exists = |path: &String| {
        let target = paths::normalize(&here.join(path));
        skill.repository().is_none_or(|top| target.starts_with(top)) && skill.project_has(&target)
    };
    // Far away, a name with no folder is more likely another file.
    let levels = if rest.contains('/') { MAX_LEVELS_MOVED } else { 1 };
    (depth.saturating_sub(levels)..=depth + levels).map(|depth| "../".repeat(depth) + rest).filter(exists).collect()
}
