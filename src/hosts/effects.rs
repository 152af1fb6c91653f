//! One cause's effect on every host.

use super::condition::{Condition, Parsing};
use super::effect::{Effect, OK, Outcome, Severity, UNKNOWN};
use super::host::Loader;
use super::loaded::SkillFile;
use super::loading;
use super::targets::{Target, Targets};
use crate::frontmatter::Frontmatter;
use crate::limits;
use crate::text::source::Source;
use crate::text::{lines, words};

#[derive(Clone, Copy, Debug)]
pub struct Effects {
    /// In the order of [`Target::ALL`].
    by_host: [Effect; Target::COUNT],
    pub stage: Stage,
}

/// When a host meets the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// While it parses SKILL.md. Such a cause can change how the rest of the file is read.
    Parsing,
    /// While it checks the values that it has parsed.
    Values,
    Other,
}

impl Effects {
    /// For a cause that is the same on every host.
    pub const NONE: Self = Self { by_host: [OK; Target::COUNT], stage: Stage::Other };
    /// For something that skillcheck itself could not read.
    pub const NOT_CHECKED: Self = Self { by_host: [UNKNOWN; Target::COUNT], stage: Stage::Other };

    /// For a cause in the frontmatter that may explain why a loader fails, but is harmless if none does.
    pub const MAY_BREAK_PARSING: Self = Self { stage: Stage::Parsing, ..Self::NONE };

    /// For a cause that is a different condition on different hosts, or none on some.
    pub fn per_host<'a>(condition: impl Fn(Target) -> Option<Condition<'a>>) -> Self {
        let effect = |target: Target| condition(target).map_or(OK, target.host().effect);
        Self { by_host: Target::ALL.map(effect), stage: Stage::Other }
    }

    /// For a cause that was found in one host's own listing.
    pub fn only(target: Target, effect: Effect) -> Self {
        let mut effects = Self::NONE;
        effects.set(target, effect);
        effects
    }

    /// The worse effect on each host, for a finding that has two causes.
    pub fn and(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        let worse = |target: Target| std::cmp::max_by_key(other.on(target), self.on(target), |effect| effect.harm());
        Self { by_host: Target::ALL.map(worse), stage: self.stage.min(other.stage) }
    }

    pub fn set(&mut self, target: Target, effect: Effect) {
        self.by_host[target as usize] = effect;
    }

    pub fn on(&self, target: Target) -> Effect {
        self.by_host[target as usize]
    }

    pub fn severity(&self, targets: Targets) -> Option<Severity> {
        targets.iter().filter_map(|target| self.on(target).severity).max()
    }

    /// Whether the cause is an error for a host other than the spec.
    pub fn breaks_a_real_host(&self) -> bool {
        self.severity(Targets::matching(|target| target != Target::Spec)) == Some(Severity::Error)
    }

    /// Makes an error for `target` a warning.
    pub fn downgrade(&mut self, target: Target) {
        let severity = &mut self.by_host[target as usize].severity;
        *severity = (*severity).min(Some(Severity::Warning));
    }

    /// The hosts whose effect passes `test`.
    pub fn hosts(&self, test: impl Fn(Target, Effect) -> bool) -> Targets {
        Targets::matching(|target| test(target, self.on(target)))
    }

    /// Whether `lint` or `hosts` would report the cause for one of the targets. A rule asks this to avoid work.
    pub fn concerns(&self, targets: Targets) -> bool {
        targets.iter().any(|target| self.on(target).harm() > (Outcome::Loads, None))
    }

    /// "Codex and claude.ai will refuse the skill; VS Code will truncate the text", worst first.
    pub fn describe(&self, targets: Targets) -> String {
        let mut groups: Vec<(Effect, Vec<&str>)> = Vec::new();
        for target in targets.iter() {
            let effect = self.on(target);
            if effect.what.is_empty() {
                continue;
            }
            let actor = target.host().actor(effect);
            match groups.iter_mut().find(|(known, _)| *known == effect) {
                Some((_, actors)) => actors.push(actor),
                None => groups.push((effect, vec![actor])),
            }
        }
        groups.sort_by_key(|(effect, _)| std::cmp::Reverse((effect.severity, effect.outcome)));
        let sentences = groups.iter().map(|(effect, actors)| format!("{} {}", words::list(actors), effect.what));
        sentences.collect::<Vec<_>>().join("; ")
    }
}

impl From<Condition<'_>> for Effects {
    fn from(condition: Condition) -> Self {
        let stage = if matches!(condition, Condition::Field(_)) { Stage::Values } else { Stage::Other };
        Self { stage, ..Self::per_host(|_| Some(condition)) }
    }
}

impl From<Parsing<'_>> for Effects {
    fn from(parsing: Parsing) -> Self {
        Self::of_mistake(parsing, Targets::ALL)
    }
}

impl Effects {
    /// Loads an example with only this mistake. A loader that is not among `failing` reads the real file as it was meant,
    /// so the mistake does no harm there.
    pub fn of_mistake(parsing: Parsing, failing: Targets) -> Self {
        let example = Example::new(parsing);
        if !loading::is_within_limits(example.file()) {
            return Self { stage: Stage::Parsing, ..Self::NOT_CHECKED };
        }
        let effect = |target: Target| match target.host().loader {
            Loader::Simulated { .. } if !failing.contains(target) => OK,
            Loader::Simulated { .. } => loading::problem(target.host(), example.file()).map_or(OK, |it| it.effect),
            Loader::Documented { effect, .. } => effect(parsing),
        };
        Self { by_host: Target::ALL.map(effect), stage: Stage::Parsing }
    }
}

/// For a rule that can find thousands of mistakes in one file. Trying them all on every loader would take seconds.
#[derive(Default)]
pub struct ExampleRuns {
    count: usize,
    last: Option<Effects>,
}

impl ExampleRuns {
    /// A mistake that is past those that are shown gets the effects of the last one that was tried.
    pub fn effects(&mut self, parsing: Parsing) -> Effects {
        self.count += 1;
        match self.last {
            Some(last) if self.count > limits::FINDINGS_PER_RULE_AND_FILE => last,
            _ => *self.last.insert(parsing.into()),
        }
    }
}

/// Lets a rule write `Layout::DotFolder` for `Condition::Layout(Layout::DotFolder)`.
macro_rules! from_kinds {
    ($($kind:ident $(<$life:lifetime>)?),*) => {$(
        impl From<super::condition::$kind$(<$life>)?> for Effects {
            fn from(kind: super::condition::$kind) -> Self {
                Condition::$kind(kind).into()
            }
        }
    )*};
}

from_kinds!(Field<'_>, Key, Layout, Bundle, Feature, Setting, Body, Plugin);

const NAME: &str = "name: example\n";
const DESCRIPTION: &str = "description: An example\n";
const BODY: &str = "The body\n";

pub struct Example {
    source: Source,
    frontmatter: Frontmatter,
}

impl Example {
    pub fn new(parsing: Parsing) -> Self {
        let source = Source::decode(bytes(parsing));
        Self { frontmatter: Frontmatter::parse(&source.text), source }
    }

    pub fn file(&self) -> SkillFile<'_> {
        // The folder has the skill's name, so that a mismatch is not a second mistake.
        let folder = self.frontmatter.text("name").unwrap_or("example");
        SkillFile { source: &self.source, frontmatter: &self.frontmatter, folder, plugin: None }
    }
}

fn bytes(parsing: Parsing) -> Vec<u8> {
    let valid = format!("---\n{NAME}{DESCRIPTION}---\n{BODY}");
    let text = match parsing {
        Parsing::Utf16 => return format!("\u{feff}{valid}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Parsing::NotUtf8 => {
            return [b"---\n", NAME.as_bytes(), b"description: Caf\xe9\n---\n", BODY.as_bytes()].concat();
        }
        Parsing::ByteOrderMark => format!("\u{feff}{valid}"),
        Parsing::Crlf => valid.replace('\n', "\r\n"),
        Parsing::LoneCr => valid.replace('\n', "\r"),
        Parsing::NoFrontmatter => BODY.to_owned(),
        Parsing::TextAbove(above) => format!("{above}{valid}"),
        Parsing::Opening(_, line) => format!("{line}\n{NAME}{DESCRIPTION}---\n{BODY}"),
        Parsing::Closing(_, line) => format!("---\n{NAME}{DESCRIPTION}{line}\n{BODY}"),
        Parsing::Unclosed => format!("---\n{NAME}{DESCRIPTION}\n{BODY}"),
        Parsing::NoName => format!("---\n{DESCRIPTION}---\n{BODY}"),
        Parsing::NoDescription => format!("---\n{NAME}---\n{BODY}"),
        Parsing::Yaml { key, lines, .. } => with_field(key, lines),
    };
    text.into_bytes()
}

fn with_field(key: &str, field: &str) -> String {
    // All the fields of a file may be indented.
    let indent = field[..lines::indent(field)].trim_end_matches('\t');
    let mut text = String::from("---\n");
    for (required, line) in [("name", NAME), ("description", DESCRIPTION)] {
        if required != key {
            text += &format!("{indent}{line}");
        }
    }
    text + field + if field.ends_with('\n') { "" } else { "\n" } + "---\n" + BODY
}
