//! The generator: a git repository with skills, plugins and a marketplace.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use super::parts::{self, Content, File, Part};
use crate::support::Project;
use crate::support::git::git;

/// Where the repository is written in a project, whose root is the home folder.
pub const TOP: &str = "work/shop";
pub const PROJECT_SKILLS: &str = ".claude/skills";

#[derive(Clone, Debug)]
pub struct Repository {
    /// Skills outside the plugins. Their folders start at the top.
    pub skills: Vec<Skill>,
    pub plugins: Vec<Plugin>,
    pub marketplace: Option<Marketplace>,
    /// Whether `.claude/skills` is a symlink to `../skills`.
    pub links_project_skills: bool,
}

#[derive(Clone, Debug)]
pub struct Skill {
    pub folder: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Plugin {
    pub name: &'static str,
    /// Empty at the top of the repository.
    pub folder: String,
    pub format: Format,
    pub parts: Vec<Part>,
    /// Their folders start at the top too.
    pub skills: Vec<Skill>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    ClaudeCode,
    /// Only a marketplace entry with `strict: false` defines it.
    Entry,
    Codex,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marketplace {
    Paths,
    PluginRoot,
}

/// By path from the top of the repository.
pub type Files = BTreeMap<String, File>;

/// Few risks, so that most archives are written.
fn some_parts(features: Vec<Part>, risks: Vec<Part>) -> impl Strategy<Value = Vec<Part>> {
    let risks = prop_oneof![Just(Vec::new()), subsequence(risks, 1..3)];
    (subsequence(features, 0..10), risks).prop_map(|(features, risks)| [features, risks].concat())
}

fn skills(folders: Vec<String>, min: usize) -> impl Strategy<Value = Vec<Skill>> {
    let count = folders.len();
    let parts = prop::collection::vec(some_parts(parts::skill_features(), parts::skill_risks()), count);
    (subsequence(folders, min..=count.min(3)), parts).prop_map(|(folders, parts)| {
        folders.into_iter().zip(parts).map(|(folder, parts)| Skill { folder, parts }).collect()
    })
}

fn plugin(name: &'static str, folder: &str, skill_folders: &[&str]) -> impl Strategy<Value = Plugin> + use<> {
    let formats = select(&[Format::ClaudeCode, Format::ClaudeCode, Format::Entry, Format::Codex, Format::Both][..]);
    let skills = skills(skill_folders.iter().map(|skill| join(folder, skill)).collect(), 1);
    let folder = folder.to_owned();
    (formats, some_parts(parts::plugin_features(), parts::plugin_risks()), skills)
        .prop_map(move |(format, parts, skills)| Plugin { name, folder: folder.clone(), format, parts, skills })
}

pub fn repository() -> impl Strategy<Value = Repository> {
    let lone = ["skills/report", "skills/archive/unzip", "ops/backup/restore", "skills/test/coverage"];
    let project = [".claude/skills/deploy", ".claude/skills/triage"];
    let office = ["skills/letters", "skills/slides", "extra/minutes"];
    let plugins = prop_oneof![
        1 => Just(Vec::new()),
        3 => plugin("office", "", &office).prop_map(|plugin| vec![plugin]),
        4 => (plugin("office", "plugins/office", &office), plugin("data", "plugins/data", &["skills/charts"]))
            .prop_map(|(office, data)| vec![office, data]),
    ];
    let marketplace = select(&[None, Some(Marketplace::Paths), Some(Marketplace::PluginRoot)][..]);
    let [lone, project] =
        [&lone[..], &project].map(|folders| skills(folders.iter().map(|f| f.to_string()).collect(), 0));
    (lone, project, plugins, marketplace, prop::bool::weighted(0.25)).prop_map(
        |(mut skills, project, plugins, marketplace, links_project_skills)| {
            // With no skill at all, every command would stop before it does anything.
            skills.insert(0, Skill { folder: "skills/welcome".into(), parts: Vec::new() });
            for mut skill in project {
                if links_project_skills {
                    skill.folder = skill.folder.replace(PROJECT_SKILLS, "skills");
                }
                skills.push(skill);
            }
            let needs_entry = plugins.iter().any(|plugin| plugin.format == Format::Entry);
            let marketplace = if needs_entry { marketplace.or(Some(Marketplace::Paths)) } else { marketplace };
            Repository { skills, plugins, marketplace, links_project_skills }
        },
    )
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}

/// The rest of `path`, if it is `folder` or below it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    std::path::Path::new(path).strip_prefix(folder).ok()?.to_str()
}

impl Skill {
    pub fn name(&self) -> &str {
        self.folder.rsplit('/').next().unwrap()
    }

    pub fn file_name(&self) -> String {
        self.parts.iter().find_map(|part| part.file_name).unwrap_or("SKILL.md").replace("{name}", self.name())
    }

    fn text(&self) -> String {
        let mut fields = BTreeMap::new();
        let usual = "name: {name}\ndescription: Use when the user says {name}.\n";
        for line in usual.lines().chain(self.parts.iter().flat_map(|part| part.fields.lines())) {
            fields.insert(line.split(':').next(), line);
        }
        let fields: Vec<&str> = fields.into_values().rev().collect();
        let body = self.parts.iter().map(|part| part.body).filter(|body| !body.is_empty());
        let body: Vec<&str> = ["Do the {name} task."].into_iter().chain(body).collect();
        format!("---\n{}\n---\n{}\n", fields.join("\n"), body.join("\n\n")).replace("{name}", self.name())
    }
}

impl Plugin {
    fn manifest(&self) -> Value {
        let mut manifest = json!({"name": self.name, "version": "1.0.0"});
        if self.skills.iter().any(|skill| skill.name() == "minutes") {
            let has_more = self.skills.len() > 1;
            manifest["skills"] =
                if has_more { json!(["./skills", "./extra/minutes"]) } else { json!(["./extra/minutes"]) };
        }
        merged(manifest, self.parts.iter().map(|part| &part.manifest))
    }

    fn entry(&self, marketplace: Marketplace) -> Value {
        let source = match marketplace {
            Marketplace::PluginRoot if !self.folder.is_empty() => self.name.to_owned(),
            _ => format!("./{}", self.folder),
        };
        let mut entry = json!({"name": self.name, "source": source});
        if self.format == Format::Entry {
            entry = merged(entry, [&self.manifest(), &json!({"strict": false})]);
        }
        merged(entry, self.parts.iter().map(|part| &part.entry))
    }

    fn add_manifests(&self, files: &mut Files) {
        let mut text = format!("{:#}\n", self.manifest());
        if self.parts.iter().any(|part| part.breaks_manifest) {
            text = text.replace("\n}", ",\n}");
        }
        for (format, folder) in [(Format::ClaudeCode, ".claude-plugin"), (Format::Codex, ".codex-plugin")] {
            if self.format == format || self.format == Format::Both {
                files.insert(join(&self.folder, &format!("{folder}/plugin.json")), File::new(&text));
            }
        }
    }
}

fn merged<'a>(mut base: Value, changes: impl IntoIterator<Item = &'a Value>) -> Value {
    base.as_object_mut().unwrap().extend(changes.into_iter().filter_map(Value::as_object).flat_map(Clone::clone));
    base
}

/// A later part replaces a file, but adds its lines to an ignore file.
fn add_parts(files: &mut Files, folder: &str, parts: &[Part], sibling: &str) {
    for (path, mut file) in parts.iter().flat_map(|part| part.files.clone()) {
        let path = join(folder, path);
        let (Content::Text(text) | Content::Executable(text) | Content::Symlink(text)) = &mut file.content;
        *text = text.replace("{sibling}", sibling);
        if let Some(File { content: Content::Text(earlier), .. }) = files.get(&path)
            && path.ends_with("ignore")
        {
            text.insert_str(0, earlier);
        }
        files.insert(path, file);
    }
}

impl Repository {
    pub fn all_skills(&self) -> Vec<&Skill> {
        self.skills.iter().chain(self.plugins.iter().flat_map(|plugin| &plugin.skills)).collect()
    }

    pub fn files(&self) -> Files {
        let mut files = Files::new();
        let left_out = |text: String| File { ships: false, ..File::new(text) };
        files.insert(".gitignore".into(), left_out("*.log\n".into()));
        files.insert("skillcheck.toml".into(), left_out("pack.exclude = ['*.psd']\n".into()));
        if self.links_project_skills {
            files
                .insert(PROJECT_SKILLS.into(), File { content: Content::Symlink("../skills".into()), ..File::new("") });
        }
        for plugin in &self.plugins {
            plugin.add_manifests(&mut files);
            add_parts(&mut files, &plugin.folder, &plugin.parts, plugin.skills[0].name());
        }
        let skills = self.all_skills();
        for skill in &skills {
            let parent = skill.folder.strip_suffix(skill.name()).unwrap();
            let sibling = skills
                .iter()
                .find(|other| other.folder != skill.folder && other.folder == format!("{parent}{}", other.name()));
            let sibling = sibling.map_or("gone", |sibling| sibling.name());
            files
                .insert(join(&skill.folder, &skill.file_name()), File::new(skill.text().replace("{sibling}", sibling)));
            add_parts(&mut files, &skill.folder, &skill.parts, sibling);
        }
        let listed = self.plugins.iter().filter(|plugin| plugin.format != Format::Codex);
        if let Some(marketplace) = self.marketplace {
            let entries: Value = listed.map(|plugin| plugin.entry(marketplace)).collect();
            let mut json = json!({"name": "shop", "owner": {"name": "Team"}, "plugins": entries});
            if marketplace == Marketplace::PluginRoot {
                json["metadata"] = json!({"pluginRoot": "./plugins"});
            }
            files.insert(".claude-plugin/marketplace.json".into(), left_out(format!("{json:#}\n")));
        }
        files
    }

    pub fn tracked_files(&self) -> Files {
        self.files().into_iter().filter(|(_, file)| file.is_tracked).collect()
    }

    /// The real path of a reported one, which may lead through the symlink.
    pub fn real_path(&self, reported: &str) -> String {
        match below(PROJECT_SKILLS, reported) {
            Some(rest) if self.links_project_skills => join("skills", rest),
            _ if reported == "." => String::new(),
            _ => reported.to_owned(),
        }
    }
}

pub fn write<'a>(project: &Project, files: impl IntoIterator<Item = (&'a String, &'a File)>) {
    for (path, file) in files {
        let path = join(TOP, path);
        match &file.content {
            Content::Text(text) => project.write(&path, text),
            Content::Executable(text) => project.write(&path, text).set_mode(&path, 0o755),
            Content::Symlink(target) => project.symlink(&path, target),
        };
    }
}

/// A project with `files` in `TOP`, and the tracked ones in one commit.
pub fn build(files: &Files) -> Project {
    let project = Project::new();
    write(&project, files.iter().filter(|(_, file)| file.is_tracked));
    git(&project, TOP, &["init", "--quiet", "--template="]);
    git(&project, TOP, &["add", "--all", "--force"]);
    git(&project, TOP, &["commit", "--quiet", "--message=start"]);
    write(&project, files.iter().filter(|(_, file)| !file.is_tracked));
    project
}
