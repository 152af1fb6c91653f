//! The skills extension: `skills/list`, `skills/get`, and each file as a `skill://` resource.

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use rmcp::model::{self, Resource, ResourceContents, SkillFrontmatter, SkillResource, SkillResources};

use super::BadCall;
use super::catalog::Catalog;
use super::reading::reason_left_out;
use crate::frontmatter::Frontmatter;
use crate::hosts::loading::is_safe_to_parse;
use crate::output::escape::encode_path;
use crate::package::SKILL_FILE;
use crate::package::discover::Root;
use crate::package::skill::{File, Skill};
use crate::text::safe::SafeText;
use crate::text::source::{Encoding, Source};
use crate::text::words::{self, quote};
use crate::text::{digest, secrets};
use crate::{parallel, paths};

/// Every file of a skill is read to list it, so a larger skill is served only by the tools.
const MAX_SKILL_BYTES: u64 = 16 << 20;

/// A skill, with the start of its files' URIs.
struct Mount {
    root: Root,
    prefix: String,
}

/// A file as it is sent. Its digest is of this form, so that masking a secret does not fail the client's check.
enum Content {
    Text(SafeText),
    Binary(Vec<u8>),
}

/// The skills that the extension can describe. `lint` says what is wrong with the others.
pub fn list(catalog: &Catalog) -> Vec<model::Skill> {
    parallel::map(&mounts(catalog), |mount| mount.describe(catalog)).into_iter().flatten().flatten().collect()
}

/// Each SKILL.md, for a client that knows resources but not the extension.
pub fn resources(catalog: &Catalog) -> Vec<Resource> {
    let resource = |skill: model::Skill| {
        let SkillFrontmatter { name, description, .. } = skill.frontmatter;
        Resource::new(skill.uri, name).with_description(description).with_mime_type("text/markdown")
    };
    list(catalog).into_iter().map(resource).collect()
}

pub fn get(catalog: &Catalog, uri: &str) -> Result<model::Skill> {
    let mount = mounts(catalog).into_iter().find(|mount| mount.uri(SKILL_FILE) == uri);
    let skill = mount.with_context(|| not_found(uri))?.describe(catalog);
    skill.with_context(|| BadCall(format!("{} cannot be served", quote(uri))))
}

pub fn read(catalog: &Catalog, uri: &str) -> Result<ResourceContents> {
    let mounts = mounts(catalog);
    let found = mounts.iter().find_map(|mount| Some((mount, uri.strip_prefix(&mount.prefix)?)));
    let (mount, path) = found.with_context(|| not_found(uri))?;
    let path = percent_decode_str(path).decode_utf8_lossy();
    let skill = catalog.checker.load(&mount.root);
    let (_, file) = served_files(&skill)?.find(|(served, _)| *served == path).with_context(|| not_found(uri))?;
    Ok(match Content::new(file)? {
        Content::Text(text) if file.is_markdown() => {
            ResourceContents::text(text.as_str(), uri).with_mime_type("text/markdown")
        }
        Content::Text(text) => ResourceContents::text(text.as_str(), uri),
        Content::Binary(bytes) => {
            ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri).with_mime_type("application/octet-stream")
        }
    })
}

fn not_found(uri: &str) -> BadCall {
    BadCall(format!("nothing is served at {}", quote(uri)))
}

/// A URI ends in the skill's name. Skills that share a name get a hash of their path before it.
fn mounts(catalog: &Catalog) -> Vec<Mount> {
    let named = catalog.filter_map(|skill| Some((skill.frontmatter.text("name")?.to_owned(), skill.root)));
    let mut counts: HashMap<String, usize> = HashMap::default();
    for (name, _) in &named {
        *counts.entry(name.clone()).or_default() += 1;
    }
    let mount = |(name, root): (String, Root)| {
        let hash = || format!("{}/", &digest::sha256(paths::display(root.path()).as_bytes())[..12]);
        let folder = if counts[&name] > 1 { hash() } else { String::new() };
        Mount { prefix: format!("skill://{folder}{}/", encode_path(&name)), root }
    };
    named.into_iter().filter(|(name, _)| !name.contains('/')).map(mount).collect()
}

impl Mount {
    fn uri(&self, path: &str) -> String {
        format!("{}{}", self.prefix, encode_path(path))
    }

    fn describe(&self, catalog: &Catalog) -> Result<model::Skill> {
        let skill = catalog.checker.load(&self.root);
        let resource = |(path, file): (&str, &File)| {
            let content = Content::new(file)?;
            let digest = format!("sha256:{}", digest::sha256(content.bytes()));
            Ok(SkillResource::new(self.uri(path), digest, content.bytes().len() as u64))
        };
        let files = served_files(&skill)?.map(resource).collect::<Result<_>>()?;
        let described = model::Skill::new(self.uri(SKILL_FILE), frontmatter(&skill)?, SkillResources::Files(files));
        described.validate()?;
        Ok(described)
    }
}

/// Each file with the path that it is served at.
fn served_files(skill: &Skill) -> Result<impl Iterator<Item = (&str, &File)>> {
    if skill.files.kept.iter().map(File::size).sum::<u64>() > MAX_SKILL_BYTES {
        bail!("the skill is over {}", words::size(MAX_SKILL_BYTES));
    }
    let is_safe =
        |file: &&File| reason_left_out(skill, &file.path).is_none() && SafeText::line(&file.path).as_str() == file.path;
    let files = skill.files.kept.iter().filter(is_safe);
    Ok(files.map(|file| (if file.path == skill.main().path { SKILL_FILE } else { file.path.as_str() }, file)))
}

/// A client compares this with what its own YAML parser reads in the file that it gets, so no mistake is forgiven.
fn frontmatter(skill: &Skill) -> Result<SkillFrontmatter> {
    let sent = SafeText::file_contents(skill.text());
    let text = sent.as_str();
    let block = Frontmatter::parse(text).block.filter(|block| block.is_at_top(text) && block.closing.is_some());
    let yaml = block.map(|block| &text[block.yaml]).filter(|yaml| is_safe_to_parse(yaml));
    let fields: serde_json::Value = serde_yaml::from_str(yaml.context("it has no frontmatter that can be read")?)?;
    // YAML escapes can spell what the text does not show.
    let written = fields.to_string();
    if !secrets::find(&written).is_empty() || written.contains(words::is_unprintable) {
        bail!("its frontmatter has escapes that hide a secret or an invisible character");
    }
    Ok(serde_json::from_value(fields)?)
}

impl Content {
    fn new(file: &File) -> Result<Self> {
        let source = Source::decode(file.bytes()?.into_owned());
        if matches!(source.encoding, Encoding::Utf8 | Encoding::Utf16) {
            return Ok(Self::Text(SafeText::file_contents(&source.text)));
        }
        if !file.data_search().secrets.is_empty() {
            bail!("{} holds a secret that cannot be masked", quote(&file.path));
        }
        Ok(Self::Binary(source.bytes().to_vec()))
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_str().as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }
}
