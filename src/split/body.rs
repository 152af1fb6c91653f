//! All that is known about a body before sections are chosen.

use super::links::Links;
use super::phrases::Phrases;
use super::sections::{self, Section};
use crate::fs::FileTree;
use crate::skill::Skill;
use crate::skill::graph::Graph;

pub struct Body<'a> {
    pub tree: &'a FileTree,
    pub skill: &'a Skill,
    /// The whole SKILL.md. Every span is into this.
    pub text: &'a str,
    pub links: Links,
    pub graph: Graph,
    pub phrases: &'static Phrases,
    /// In order. A section comes before its subsections.
    pub sections: Vec<Section>,
}

impl<'a> Body<'a> {
    pub fn new(tree: &'a FileTree, skill: &'a Skill) -> Self {
        let links = Links::parse(skill.text());
        let phrases = Phrases::for_prose(&links.prose);
        let sections = sections::find(skill, &links, phrases);
        Self { tree, skill, text: skill.text(), links, graph: skill.full_graph(), phrases, sections }
    }
}
