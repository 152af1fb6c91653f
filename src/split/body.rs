//! All that is known about a body before sections are chosen.

use super::phrases::Phrases;
use super::sections::{self, Section};
use crate::fs::FileTree;
use crate::skill::Skill;
use crate::skill::graph::Graph;
use crate::skill::markdown::Details;

pub struct Body<'a> {
    pub tree: &'a FileTree,
    pub skill: &'a Skill,
    /// The whole SKILL.md. Every span is into this.
    pub text: &'a str,
    pub details: Details,
    pub graph: Graph,
    pub phrases: &'static Phrases,
    /// In order. A section comes before its subsections.
    pub sections: Vec<Section>,
}

impl<'a> Body<'a> {
    pub fn new(tree: &'a FileTree, skill: &'a Skill) -> Self {
        let details = Details::parse(skill.text());
        let phrases = Phrases::for_prose(&details.prose);
        let sections = sections::find(skill, &details, phrases);
        Self { tree, skill, text: skill.text(), details, graph: skill.full_graph(), phrases, sections }
    }
}
