//! The list of hosts. Flags, config, help text, docs and the schema all come from it.

use serde::Serialize;

use super::host::Host;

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
