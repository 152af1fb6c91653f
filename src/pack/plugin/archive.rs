//! Builds each plugin's archive from its skills' archives and its other files.

use std::collections::BTreeSet;
use std::mem;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use foldhash::{HashMap, HashSet};

use super::{Plugin, components};
use crate::discover::manifest::{MARKETPLACE_PATH, PLUGIN_PATH};
use crate::discover::{NotLoaded, Root, SKILL_FILE};
use crate::engine::{self, Shipped};
use crate::fs::staging::Staged;
use crate::pack::bundle::{Bundle, Destination};
use crate::pack::contents::Contents;
use crate::pack::output::Output;
use crate::pack::packer::{Packer, plain_name};
use crate::pack::release::{Request, build_skill, or_bug};
use crate::pack::row::{PackResult, PackRow};
use crate::pack::{gate, zip};
use crate::skill::files::{LeftOut, Reason};
use crate::skill::{File, Skill, list_shared_files};
use crate::text::words::{self, quote};
use crate::{parallel, paths};

/// Claude Code's limit for an archive.
const MAX_BYTES: u64 = 256 << 20;

/// A row for each skill, and one for each plugin.
pub fn build(
    packer: &Packer,
    roots: &[Root],
    plugins: &[Plugin],
    output: &Output,
    request: &Request,
) -> (Vec<PackRow>, Vec<PackRow>) {
    let numbered: Vec<(usize, &Plugin)> = plugins.iter().enumerate().collect();
    let owners: HashMap<&Path, usize> =
        numbered.iter().flat_map(|(index, plugin)| plugin.skills.keys().map(|file| (file.as_path(), *index))).collect();
    let rows = parallel::map(roots, |root| {
        let plugin = owners.get(root.file.as_path()).copied();
        let row = match plugin.map(|index| (&plugins[index], plain_name(&plugins[index].name))) {
            Some((plugin, Ok(_))) => build_skill(packer, root, Some(plugin), output, request),
            Some((_, Err(error))) => PackRow::new(Contents::unknown(root), PackResult::Skipped(error.to_string())),
            None => PackRow::new(Contents::unknown(root), not_loaded(root)),
        };
        PackRow { plugin, ..row }
    });
    let rows: Vec<PackRow> = roots.iter().zip(rows).map(|(root, row)| or_bug(root, row)).collect();
    let built = parallel::map(&numbered, |(index, plugin)| {
        let passed = roots.iter().zip(&rows).filter(|(_, row)| row.plugin == Some(*index) && row.is_ready());
        let mut skills: Vec<_> = passed.map(|(root, row)| (plugin.skills[&root.file].as_str(), row)).collect();
        skills.sort_by_key(|(folder, _)| *folder);
        match plugins.iter().find(|other| other.name == plugin.name && !std::ptr::eq(*other, *plugin)) {
            Some(other) => {
                let why = format!("the plugin in {} has the same name", quote(&paths::display(&other.folder)));
                PackRow::new(plugin.named(Contents::default()), PackResult::rejected(why))
            }
            None => plugin.build(packer, &skills, output, request),
        }
    });
    let built = plugins.iter().zip(built).map(|(plugin, row)| {
        row.unwrap_or_else(|bug| PackRow::built(plugin.named(Contents::default()), Err(anyhow!(bug))))
    });
    (rows, built.collect())
}

/// For a skill in the folder of a plugin that does not load it. It fails where `lint` has an error for that.
fn not_loaded(root: &Root) -> PackResult {
    let location = &root.location;
    if location.plugin_name.is_some() && matches!(location.not_loaded, None | Some(NotLoaded::InManifestFolder)) {
        let why =
            "Claude Code will not find it; move it directly under `skills/`, or list it under `skills` in the manifest";
        return PackResult::rejected(why.to_owned());
    }
    PackResult::Skipped("the plugin around it does not load it as a skill, so its files are not checked as one".into())
}

/// With this file, Claude Code would take the archive for a marketplace.
pub fn leave_out_marketplace(bundle: &mut Bundle) {
    let entry = || LeftOut { path: MARKETPLACE_PATH.to_owned(), is_folder: false, reason: Reason::Marketplace };
    bundle.leave_out(|file| (file.path == MARKETPLACE_PATH).then(entry));
}

impl Plugin<'_> {
    fn named(&self, contents: Contents) -> Contents {
        Contents { path: paths::display(&self.folder), name: self.name.clone(), ..contents }
    }

    /// `skills` are those that passed, each with its folder in the archive.
    fn build(&self, packer: &Packer, skills: &[(&str, &PackRow)], output: &Output, request: &Request) -> PackRow {
        let (contents, others) = self.check_other_files(packer, output);
        let mut contents = self.named(Contents { is_strict: packer.options.strict, ..contents });
        let manifest = match self.check(skills, &mut contents) {
            Ok(manifest) => manifest,
            Err(error) => return PackRow::new(contents, PackResult::rejected(format!("{error:#}"))),
        };
        let write = || -> Result<Staged> {
            output.stage(|file| {
                let mut archive = zip::Writer::new(file);
                archive.add(PLUGIN_PATH, manifest.as_bytes(), false)?;
                for skill in skills.iter().filter_map(|(_, row)| row.staged.as_ref()) {
                    archive.merge(skill.open()?)?;
                }
                others.iter().try_for_each(|other| archive.add_file("", other))?;
                archive.finish().map(drop)
            })
        };
        let built = output.destination(&self.name);
        PackRow::built(contents, built.and_then(|path| Ok((path, (!request.is_listing).then(write).transpose()?))))
    }

    /// The text of the manifest, or why the plugin cannot ship.
    fn check(&self, skills: &[(&str, &PackRow)], contents: &mut Contents) -> Result<String> {
        ensure!(contents.passes(), contents.failure());
        plain_name(&self.name)?;
        ensure!(!skills.is_empty(), "none of its skills passes");
        let size = skills.iter().map(|(_, row)| row.contents.size()).fold(contents.size(), u64::saturating_add);
        ensure!(
            size <= MAX_BYTES,
            "it is {} unpacked, over Claude Code's limit of {} MiB",
            words::size(size),
            MAX_BYTES >> 20
        );
        let mut files: BTreeSet<String> = contents.files.iter().map(|file| file.path.clone()).collect();
        for (folder, row) in skills {
            files.extend(row.contents.files.iter().map(|file| paths::join(folder, &file.path)));
        }
        let names: Vec<_> = skills.iter().map(|(folder, row)| (*folder, row.contents.name.as_str())).collect();
        self.manifest(&names, &files, contents)
    }

    /// Commands, agents, hooks and everything else. Any of these may need any file, so the whole folder ships.
    fn check_other_files(&self, packer: &Packer, output: &Output) -> (Contents, Vec<File>) {
        if !self.exists {
            return Default::default();
        }
        let (tree, config) = (packer.checker.tree(), &self.first.config);
        let own: HashSet<&str> = self.skills.values().map(String::as_str).collect();
        let is_in_skill = |path: &str| {
            own.contains("") || own.contains(path) || paths::folders_above(path).any(|it| own.contains(it))
        };
        let mut files = list_shared_files(tree, config, &self.folder);
        files.kept.retain(|file| !is_in_skill(&file.path));
        files.left_out.retain(|entry| !is_in_skill(&entry.path));
        files.unreadable.retain(|(path, _)| !is_in_skill(path));
        let root = Root { file: self.folder.join(SKILL_FILE), ..self.first.clone() };
        let has_skill_file = files.get(SKILL_FILE).is_some();
        let mut bundle = Bundle::new(Skill::from_files(root, files, tree.source()));
        output.leave_out_of(&mut bundle, |name| name == self.name);
        leave_out_marketplace(&mut bundle);

        // A skill that Claude Code would load must not ship unchecked.
        let components = self.first.location.components.iter();
        let loaded = components.flat_map(|it| it.skill_folders(&**tree)).filter(|it| tree.exists(&it.join(SKILL_FILE)));
        let loaded: HashSet<String> = loaded.map(|folder| paths::relative(&folder, &self.folder)).collect();
        bundle.leave_out(|file| {
            let folder = paths::folders_above(&file.path).find(|folder| loaded.contains(*folder))?;
            Some(LeftOut { path: folder.to_owned(), is_folder: true, reason: Reason::OtherSkill })
        });
        let mut errors = gate::not_checked_out(tree, &self.folder, &bundle.skill.files);
        errors.retain(|(_, finding)| !finding.path.as_deref().is_some_and(is_in_skill));
        let destination = Destination {
            target: packer.options.target,
            shipped: Shipped::BesideSkills,
            has_link_target: &|_, _| false,
        };
        let (mut contents, mut checked) = bundle.check(self.name.clone(), destination, errors);

        // A `Skill` always has a skill file, so one was made up.
        let is_real = |path: &str| has_skill_file || path != SKILL_FILE;
        contents.files.retain(|file| is_real(&file.path));
        checked.files.kept.retain(|file| is_real(&file.path));
        for file in
            [PLUGIN_PATH, "hooks/hooks.json"].map(|path| self.folder.join(path)).iter().filter(|it| tree.exists(it))
        {
            contents.diagnostics.extend(engine::check_manifest(&**tree, file, config));
        }
        contents.diagnostics.extend(components::check(self, tree, &checked.files));
        (contents, mem::take(&mut checked.files.kept))
    }
}
