//! The list of hosts, and sets of them. Flags, config, help text, docs and the schema all come from the list.

use serde::Serialize;

use super::host::{Host, HostKind};
use crate::tokens::Tokenizer;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Targets(u32);

impl Targets {
    pub const ALL: Self = Self((1 << Target::COUNT) - 1);

    /// The hosts that pass `test`.
    pub fn matching(test: impl Fn(Target) -> bool) -> Self {
        Target::ALL.into_iter().filter(|target| test(*target)).collect()
    }

    pub fn with_model() -> Self {
        Self::matching(|target| target.host().has_model())
    }

    /// The hosts that act on a frontmatter key.
    pub fn reading(key: &str) -> Self {
        Self::matching(|target| target.host().reads_key(key))
    }

    /// Whether some host acts on a frontmatter key.
    pub fn any_reads(key: &str) -> bool {
        Target::ALL.iter().any(|target| target.host().reads_key(key))
    }

    /// Every word that [`Targets::named`] takes.
    pub fn ids() -> impl Iterator<Item = &'static str> {
        Target::ALL.into_iter().map(Target::id).chain(["all"])
    }

    pub fn named(id: &str) -> Option<Self> {
        if id == "all" {
            return Some(Self::ALL);
        }
        Target::ALL.into_iter().find(|target| target.id() == id).map(Self::from)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, target: Target) -> bool {
        self.overlaps(target.into())
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether one of these hosts takes an archive.
    pub fn has_upload(self) -> bool {
        self.iter().any(|target| matches!(target.host().kind, HostKind::Upload { .. }))
    }

    /// The tokenizer of the first of these hosts that has one. Claude's hosts come first, and their counts are the highest.
    pub fn tokenizer(self) -> Tokenizer {
        self.iter().find_map(|target| target.host().tokenizer).unwrap_or_default()
    }

    /// Those of these agents that do not look for skills in `folder` of a project.
    pub fn not_reading(self, folder: &str) -> Self {
        let agents = self.iter().filter(|target| target.host().kind == HostKind::Agent);
        agents.filter(|target| !target.host().project_folders.contains(&folder)).collect()
    }

    pub fn iter(self) -> impl Iterator<Item = Target> {
        Target::ALL.into_iter().filter(move |target| self.contains(*target))
    }
}

impl From<Target> for Targets {
    fn from(target: Target) -> Self {
        Self(1 << target as u32)
    }
}

impl FromIterator<Target> for Targets {
    fn from_iter<T: IntoIterator<Item = Target>>(targets: T) -> Self {
        targets.into_iter().fold(Self::default(), |all, target| all.union(target.into()))
    }
}

impl Serialize for Targets {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Target::id))
    }
}

macro_rules! registry {
    ($($variant:ident => $module:ident,)*) => {
        /// A host that a skill can be shipped to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Target {
            $($variant,)*
        }

        impl Target {
            pub const COUNT: usize = [$(Self::$variant,)*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant,)*];

            pub const fn host(self) -> &'static Host {
                match self {
                    $(Self::$variant => &super::$module::HOST,)*
                }
            }
        }
    };
}

// Reports list the hosts in this order.
registry! {
    Spec => spec,
    ClaudeCode => claude_code,
    ClaudeAi => claude_ai,
    Api => api,
    Codex => codex,
    Gemini => gemini,
    OpenCode => opencode,
    VsCode => vscode,
    CopilotCli => copilot_cli,
    NpxSkills => npx_skills,
    OpenClaw => openclaw,
    Hermes => hermes,
    Cursor => cursor,
    OpenAiApi => openai_api,
}

impl Target {
    pub fn id(self) -> &'static str {
        self.host().id
    }

    pub fn title(self) -> &'static str {
        self.host().title
    }
}

impl Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}
