//! A file name with no folder, such as `FORMS.md`, in the wrong letter case.

use foldhash::{HashMap, HashSet};

use super::{is_instruction, other_case};
use crate::package::skill::{self, Skill, mentions};
use crate::paths;
use crate::rules::Finding;
use crate::rules::body::path_context::PathContext;
use crate::text::edit::Edit;

/// The user's project has these, whatever the skill has.
const PROJECT_FILES: [&str; 14] = [
    "skill", "readme", "claude", "agents", "gemini", "design", "security", "changelog", "contributing", "architecture",
    "context", "memory", "plan", "todo",
];

pub fn findings(skill: &Skill) -> Vec<Finding> {
    let documents =
        skill.own_files().map(|(_, file)| file).filter(|file| file.is_markdown() && !skill::is_sample(&file.path));
    let by_lower_name: HashMap<String, &str> = documents
        .map(|file| (paths::file_name(&file.path).to_ascii_lowercase(), file.path.as_str()))
        .filter(|(name, _)| !PROJECT_FILES.contains(&name.trim_end_matches(".md")))
        .collect();
    if by_lower_name.is_empty() {
        return Vec::new();
    }
    let all = || mentions::scan(skill.text(), skill.frontmatter.body_start());
    let in_other_case = |name: &str| {
        by_lower_name.get(&name.to_ascii_lowercase()).copied().filter(|path| paths::file_name(path) != name)
    };
    let bare = all().filter(|mention| !mention.text.contains('/'));
    let mut suspects: Vec<_> = bare.filter_map(|it| in_other_case(it.text).map(|path| (it, path))).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let written: HashSet<&str> = all().map(|mention| paths::file_name(mention.text)).collect();
    let names: HashSet<&str> = skill.files.kept.iter().map(|file| paths::file_name(&file.path)).collect();
    let mut seen = HashSet::default();
    suspects.retain(|(mention, path)| {
        // `references/spec.md` may well explain how to write the user's `SPEC.md`.
        let is_another_file = path.contains('/') && written.contains(paths::file_name(path));
        !names.contains(mention.text)
            && !is_another_file
            && is_instruction(skill.main(), &mention.span)
            && !PathContext::new(skill.main(), &mention.span).names_another_owner(skill)
            && seen.insert(mention.text)
    });
    let findings = suspects.into_iter().map(|(mention, path)| {
        let edit = (!path.contains('/')).then(|| Edit::replace(mention.span.clone(), path));
        other_case(mention.text, path, edit).at(mention.span, "")
    });
    findings.collect()
}
