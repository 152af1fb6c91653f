//! Skills that a host does not find, because of their file name or location.

use crate::hosts::claude_code::names;
use crate::hosts::condition::Field;
use crate::hosts::condition::{Layout, Plugin};
use crate::hosts::{Effects, Target};
use crate::package::SKILL_FILE;
use crate::package::discover::{NotLoaded, RootKind};
use crate::package::skill::Skill;
use crate::rules::{Check, Context, Finding, Fix, FixAction, Rule, rule};
use crate::text::words::quote;

pub const SKILL_FILE_NAME: Rule = rule!("skill-file-name", Check::Skill(skill_file_name));
pub const LOOSE_SKILL_FILE: Rule = rule!("loose-skill-file", Check::Skill(loose_skill_file));
pub const UNDISCOVERABLE_SKILL: Rule = rule!("undiscoverable-skill", Check::Skill(undiscoverable_skill));
pub const SYMLINKED_SKILL_FILE: Rule = rule!("symlinked-skill-file", Check::Skill(symlinked_skill_file));

fn skill_file_name(context: &Context) -> Vec<Finding> {
    let name = &context.skill.main().path;
    if name == SKILL_FILE || context.skill.root.kind == RootKind::LooseFile {
        return Vec::new();
    }
    let layout = if name.eq_ignore_ascii_case(SKILL_FILE) { Layout::FileNameCase } else { Layout::FileName };
    let finding = Finding::mistake(layout, format!("the file is named {}, not `{SKILL_FILE}`", quote(name)))
        .subject([name, SKILL_FILE])
        .help(format!(
            "rename it; in git, use `git mv {name} {SKILL_FILE}`, which also works on a case-insensitive disk"
        ))
        .fix(Fix::new(
            format!("Rename to {SKILL_FILE}"),
            name.to_ascii_lowercase().starts_with("skill"),
            FixAction::Rename(SKILL_FILE),
        ));
    vec![finding]
}

fn loose_skill_file(context: &Context) -> Vec<Finding> {
    let root = &context.skill.root;
    if root.kind == RootKind::Archive && root.location.path_in_skills_folder.is_some() {
        let finding = Finding::on_hosts(Layout::FileName, "this skill is an archive, not a folder with a SKILL.md");
        return vec![finding.in_file("").help("unpack it, or move it out of the skills folder")];
    }
    if root.kind != RootKind::LooseFile {
        return Vec::new();
    }
    vec![
        Finding::on_hosts(Layout::FileName, "this skill is a single file, not a folder with a SKILL.md")
            .help(format!("move it to {}", quote(&format!("{}/{SKILL_FILE}", context.skill.folder_name)))),
    ]
}

fn undiscoverable_skill(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let location = &skill.root.location;
    let folder = skill.folder_name.as_str();
    let below = location
        .path_in_skills_folder
        .as_deref()
        .filter(|below| skill.root.kind == RootKind::Folder && !is_example(below));
    let depth = below.map_or(0, |below| below.split('/').count());
    let mut findings = Vec::new();
    if let Some(below) = below.filter(|below| *below == "." || depth > 1) {
        let mut between = skill.root.path().ancestors().take(depth).skip(1);
        let is_in_a_skill = between.any(|above| skill.project_has(&above.join(SKILL_FILE)));
        let too_deep = if is_in_a_skill { Layout::InAnotherSkill { depth } } else { Layout::InCategory { depth } };
        let mut effects = Effects::from(too_deep);
        let mut cause = format!("{} is nested {depth} levels below the skills folder", quote(below));
        if below.split('/').any(|part| part.starts_with('.')) {
            effects = effects.and(Layout::DotFolder);
            cause += ", in a folder that starts with a dot";
        }
        findings.push(match below {
            "." => Finding::on_hosts(Layout::NoOwnFolder, "the skill has no folder of its own")
                .help("move it into a folder that has the skill's name"),
            _ => Finding::on_hosts(effects, cause).subject([below]).help(match location.plugin {
                Some(_) => "move it directly under `skills/`, or list its folder under `skills` in plugin.json",
                None => "move it directly under the skills folder",
            }),
        });
    } else if below.is_some() && folder.starts_with('.') {
        findings.push(
            Finding::on_hosts(Layout::DotFolder, "the skill's folder starts with a dot").help("rename the folder"),
        );
    }
    if skill.root.kind == RootKind::Folder && findings.is_empty() {
        findings.extend(location.not_loaded.as_ref().and_then(left_out_of_plugin));
    }
    if skill.root.kind == RootKind::Folder && findings.is_empty() && below.is_none() {
        findings.extend(in_folder_of_same_name(skill));
    }
    if skill.root.kind == RootKind::Folder
        && findings.is_empty()
        && Effects::from(Layout::BelowRootSkill).concerns(context.targets)
    {
        findings.extend(below_root_skill(skill));
    }
    if skill.frontmatter.get("metadata").and_then(|it| it.get("internal")?.text()) == Some("true") {
        findings.push(Finding::on_hosts(Field::Internal, "`metadata.internal` is true").subject(["internal"]));
    }
    if skill.root.kind == RootKind::Folder
        && location.plugin.is_none()
        && (names::is_reserved_folder(folder) || names::is_refused(folder))
    {
        let cause = format!("the folder name {} is reserved, or contains an invalid character", quote(folder));
        findings.push(Finding::on_hosts(Layout::ReservedFolder, cause).subject([folder]).help("rename the folder"));
    }
    // Every host follows a symlink to the skills folder itself.
    let is_symlink = |path| skill.project().is_some_and(|project| project.is_symlink(path));
    if skill.root.behind_link && (depth == 0 || skill.root.path().ancestors().take(depth).any(is_symlink)) {
        findings.push(
            Finding::on_hosts(Layout::LinkedFolder, "the skill's folder is a symlink")
                .help("replace the symlink with the folder"),
        );
    }
    findings
}

/// As after a zip was unpacked in a folder of its own name, among other skills.
fn in_folder_of_same_name(skill: &Skill) -> Option<Finding> {
    let (project, outer) =
        (skill.project()?, skill.folder()?.parent().filter(|outer| outer.ends_with(&skill.folder_name))?);
    let beside = project.list(outer.parent()?, usize::MAX).ok()?;
    let skills = beside.iter().filter(|(name, _)| project.exists(&outer.with_file_name(name).join(SKILL_FILE))).count();
    let is_odd =
        project.list(outer, 2).ok()?.len() == 1 && skills * 2 > beside.len() && skill.root.location.plugin.is_none();
    let cause = format!("the skill is one folder deeper than the skills beside it, in `{0}/{0}`", skill.folder_name);
    is_odd.then(|| {
        Finding::warning(cause)
            .subject([&skill.folder_name])
            .help("move its files up by one folder; most hosts look no deeper")
    })
}

fn below_root_skill(skill: &Skill) -> Option<Finding> {
    let top = skill
        .repository()
        .or(skill.root.location.set.folder.as_deref()?.parent())
        .filter(|top| Some(*top) != skill.folder())?;
    let is_in_skills = skill.folder()?.parent()? == top.join("skills");
    let finding =
        Finding::on_hosts(Layout::BelowRootSkill, "the top of the repository is a skill too").subject([SKILL_FILE]);
    (is_in_skills && skill.project_has(&top.join(SKILL_FILE)))
        .then(|| finding.help("move the skill at the top into `skills/`"))
}

fn left_out_of_plugin(reason: &NotLoaded) -> Option<Finding> {
    Some(match reason {
        // The finding is at the manifest.
        NotLoaded::Manifest(_) => return None,
        NotLoaded::Template => Finding::on_hosts(Plugin::UnlistedSkill, "the plugin does not list this template")
            .help("to keep it as a template, add it to `exclude` in skillcheck.toml"),
        NotLoaded::NotInMarketplace => {
            Finding::on_hosts(Plugin::UnlistedSkill, "the marketplace lists other skills, but not this one")
                .help("add its folder to `skills` in marketplace.json")
        }
        NotLoaded::UnlistedCategory { is_deliberate } => {
            let finding = if *is_deliberate { Finding::on_hosts } else { Finding::mistake };
            finding(Plugin::UnlistedSkill, "the skill is in a category folder, and the plugin does not list it")
                .help("add its folder to `skills` in the manifest, or move it directly under `skills/`")
        }
        NotLoaded::OutsideSkillsFolder => {
            Finding::mistake(Plugin::UnlistedSkill, "the skill is not in `skills/`, and its plugin lists no skills")
                .help(
                    "move it into `skills/`, or list the folder that holds it under `skills` in the plugin's manifest",
                )
        }
        NotLoaded::InManifestFolder => {
            Finding::on_hosts(Plugin::SkillInManifestFolder, "the `skills` folder is inside `.claude-plugin`")
                .help("move `skills/` up, so that it is beside `.claude-plugin`")
        }
        NotLoaded::InsideSkill => Finding::on_hosts(Plugin::SkillInsideSkill, "this SKILL.md is inside another skill"),
        NotLoaded::NestedInAgentPlugin => Finding::on_hosts(
            Plugin::NestedAgentPluginSkill,
            "the skill is not directly in its Agent Plugin's `skills/`",
        )
        .help("move it directly under `skills/`"),
    })
}

/// A skill among another skill's assets or examples is not meant to load.
fn is_example(path_in_skills_folder: &str) -> bool {
    path_in_skills_folder
        .split_once('/')
        .is_some_and(|(_, inside)| inside.contains('/') && crate::package::skill::is_sample(inside))
}

fn symlinked_skill_file(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let is_symlink = skill.project().is_some_and(|project| project.is_symlink(&skill.root.file));
    if skill.root.kind != RootKind::Folder || !skill.is_readable() || !is_symlink {
        return Vec::new();
    }
    // In one host's own folder, other hosts do not matter.
    let new = if context.targets.contains(Target::Spec) { Finding::mistake } else { Finding::on_hosts };
    let finding = new(Layout::LinkedFile, "SKILL.md is a symlink");
    vec![finding.help("make it a regular file, or link the skill's whole folder instead")]
}
