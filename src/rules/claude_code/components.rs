//! Reads the names of a plugin's skills, commands and agents, once for all its skills.

use std::path::Path;

use crate::frontmatter::Frontmatter;
use crate::fs::FileSource;
use crate::package::SKILL_FILE;
use crate::package::plugin::{Agents, Components, Skills};
use crate::paths;

pub fn skills<'a>(project: &dyn FileSource, components: &'a Components) -> &'a Skills {
    components.skills.get_or_init(|| {
        let mut skills = Skills::default();
        for folder in components.skill_folders(project) {
            let Some(frontmatter) = read_frontmatter(project, &folder.join(SKILL_FILE)) else { continue };
            for name in frontmatter.text("name").into_iter().chain([paths::name_of(&folder)]) {
                let is_new = skills.names.insert(name.to_owned());
                if frontmatter.flag("disable-model-invocation") != Some(true) {
                    skills.manual_only.remove(name);
                } else if is_new {
                    skills.manual_only.insert(name.to_owned());
                }
            }
        }
        for (prefix, file) in components.command_files(project) {
            let name = prefix + stem(&file);
            skills.manual_only.remove(&name);
            skills.names.insert(name);
        }
        skills
    })
}

pub fn agents<'a>(project: &dyn FileSource, components: &'a Components) -> &'a Agents {
    components.agents.get_or_init(|| {
        let mut agents = Agents::default();
        for (prefix, file) in components.agent_files(project) {
            let Some(frontmatter) = read_frontmatter(project, &file) else { continue };
            agents.names.insert((prefix + frontmatter.text("name").unwrap_or(stem(&file))).to_lowercase());
            let Some(skills) = frontmatter.get("skills") else { continue };
            let values = skills.items().iter().chain([skills]).filter_map(|node| node.text());
            for name in values.flat_map(|value| value.split(',')) {
                agents.preloads.entry(name.trim().to_owned()).or_insert_with(|| file.clone());
            }
        }
        agents
    })
}

fn read_frontmatter(project: &dyn FileSource, file: &Path) -> Option<Frontmatter> {
    Some(Frontmatter::parse(&project.read_source(file).ok()?.text))
}

fn stem(file: &Path) -> &str {
    file.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}
