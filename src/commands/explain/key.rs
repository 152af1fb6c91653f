//! What is known about a frontmatter key, for `explain` and for an editor's hover text.

use serde::Serialize;

use crate::hosts::keys::{self, KEYS, Shape};
use crate::hosts::{Target, Targets};
use crate::text::safe::SafeText;

#[derive(Serialize)]
pub struct FrontmatterKey {
    pub name: &'static str,
    pub summary: &'static str,
    /// `None` for a key of which only the name is known.
    r#type: Option<&'static str>,
    /// Empty if there is no fixed set.
    values: &'static [&'static str],
    in_spec: bool,
    read_by: Targets,
    /// What happens on a host that ignores the key. `None` if the skill works the same.
    pub if_ignored: Option<&'static str>,
}

impl FrontmatterKey {
    pub fn new(name: &'static str) -> Self {
        let key = keys::find(name);
        let (type_name, values) = match key.map(|key| key.shape) {
            Some(Shape::Text) => (Some("text"), &[][..]),
            Some(Shape::Boolean) => (Some("true or false"), &[][..]),
            Some(Shape::TextOrList) => (Some("text or a list"), &[][..]),
            Some(Shape::OneOf(values)) => (Some("text"), values),
            Some(Shape::Map) => (Some("map"), &[][..]),
            None => (None, &[][..]),
        };
        Self {
            name,
            summary: key.map_or("A key that some hosts accept. See their manuals for its meaning.", |key| key.summary),
            r#type: type_name,
            values,
            in_spec: keys::is_in_spec(name),
            read_by: Targets::reading(name).iter().filter(|host| *host != Target::Spec).collect(),
            if_ignored: key.map(|key| key.loss).filter(|loss| !loss.is_empty()),
        }
    }

    /// The keys that have a description, and then those that only a host lists.
    pub(super) fn all() -> Vec<Self> {
        let of_hosts = Target::ALL.iter().flat_map(|target| target.host().keys).copied();
        let mut others: Vec<&str> = of_hosts.filter(|name| keys::find(name).is_none()).collect();
        // A loose key is written without its hyphens, so it may be one of the others.
        let loose = Target::ALL.iter().flat_map(|target| target.host().loose_keys).copied();
        let described = KEYS.iter().map(|key| key.name);
        let is_new =
            |name: &&str| described.clone().chain(others.clone()).all(|it| it.replace(['-', '_'], "") != *name);
        let loose: Vec<&str> = loose.filter(is_new).collect();
        others.extend(loose);
        others.sort_unstable();
        others.dedup();
        described.chain(others).map(Self::new).collect()
    }

    /// One sentence, with no full stop, on where the key works.
    #[cfg(feature = "lsp")]
    pub fn readers(&self) -> String {
        let hosts = crate::text::words::list(self.read_by.iter().map(Target::title));
        if !self.in_spec {
            format!("Not in the spec; read by {hosts}")
        } else if self.read_by.union(Target::Spec.into()) == Targets::ALL {
            format!("In the spec; read by every host: {hosts}")
        } else if hosts.is_empty() {
            "In the spec; no host is known to act on it".into()
        } else {
            format!("In the spec; read by {hosts}")
        }
    }

    pub(super) fn page(&self) -> SafeText {
        let hosts: Vec<&str> = self.read_by.iter().map(Target::title).collect();
        let facts = [
            ("type", self.r#type.unwrap_or_default().to_owned()),
            ("values", self.values.join(", ")),
            ("in the spec", if self.in_spec { "yes" } else { "no" }.to_owned()),
            ("read by", if hosts.is_empty() { "no known host".to_owned() } else { hosts.join(", ") }),
            ("on other hosts", self.if_ignored.unwrap_or_default().to_owned()),
        ];
        super::page(self.name, "frontmatter key", self.summary, facts)
    }
}
