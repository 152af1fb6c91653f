//! The two APIs, and the variables that each is set up with. The names are those that their own SDKs read.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Service {
    /// Anthropic's API
    #[default]
    Anthropic,
    /// OpenAI's API, or a server that is compatible with it
    #[value(name = "openai")]
    OpenAi,
}

impl Service {
    /// The first that is set holds the key.
    pub(super) fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::Anthropic => &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
            Self::OpenAi => &["OPENAI_API_KEY"],
        }
    }

    /// Whether the user has set a key, valid or not.
    pub fn has_key(self) -> bool {
        let mut values = self.key_variables().iter().filter_map(std::env::var_os);
        values.any(|value| !value.to_string_lossy().trim().is_empty())
    }

    pub(super) fn missing_key_help(self) -> &'static str {
        match self {
            Self::Anthropic => "set ANTHROPIC_API_KEY (or ANTHROPIC_AUTH_TOKEN) to a key from the Claude Console",
            Self::OpenAi => "set OPENAI_API_KEY; for a local server that checks no key, set it to `not-needed`",
        }
    }

    pub(super) fn url_variable(self) -> &'static str {
        match self {
            Self::Anthropic => "ANTHROPIC_BASE_URL",
            Self::OpenAi => "OPENAI_BASE_URL",
        }
    }

    /// OpenAI's base URL includes the `/v1`, and Anthropic's does not.
    pub(super) fn default_url(self) -> &'static str {
        match self {
            Self::Anthropic => "https://api.anthropic.com",
            Self::OpenAi => "https://api.openai.com/v1",
        }
    }

    /// The headers that every request has, besides the key.
    pub(super) fn fixed_headers(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Anthropic => &[("anthropic-version", "2026-10-21")],
            Self::OpenAi => &[],
        }
    }

    /// Each header that chooses a part of the account, with the variable that sets it.
    pub(super) fn account_headers(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Anthropic => &[("anthropic-workspace-id", "ANTHROPIC_WORKSPACE_ID")],
            Self::OpenAi => &[("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")],
        }
    }

    pub(super) fn request_id_header(self) -> &'static str {
        match self {
            Self::Anthropic => "request-id",
            Self::OpenAi => "x-request-id",
        }
    }
}
