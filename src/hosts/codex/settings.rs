//! `agents/openai.yaml`. Codex reads it into typed fields, and ignores the whole file after any error.

#![expect(dead_code, reason = "most fields are here only so that a value of the wrong type fails")]

use serde::Deserialize;

use crate::hosts::entry::Installed;
use crate::hosts::loading::is_safe_to_parse;

#[derive(Default, Deserialize)]
pub struct OpenAiYaml {
    interface: Option<Interface>,
    dependencies: Option<Dependencies>,
    policy: Option<InvocationPolicy>,
}

#[derive(Deserialize)]
struct Interface {
    display_name: Option<String>,
    short_description: Option<String>,
    icon_small: Option<String>,
    icon_large: Option<String>,
    brand_color: Option<String>,
    default_prompt: Option<String>,
}

#[derive(Deserialize)]
struct Dependencies {
    #[serde(default)]
    tools: Vec<ToolDependency>,
}

#[derive(Deserialize)]
struct ToolDependency {
    r#type: Option<String>,
    value: Option<String>,
    description: Option<String>,
    transport: Option<String>,
    command: Option<String>,
    url: Option<String>,
    oauth: Option<OAuth>,
}

#[derive(Deserialize)]
struct OAuth {
    #[serde(alias = "callbackPort")]
    callback_port: Option<u16>,
}

#[derive(Deserialize)]
struct InvocationPolicy {
    allow_implicit_invocation: Option<bool>,
    #[serde(default)]
    products: Vec<Product>,
}

#[derive(Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Product {
    #[serde(alias = "CODEX")]
    Codex,
    #[serde(alias = "CHATGPT")]
    ChatGpt,
    #[serde(alias = "ATLAS")]
    Atlas,
}

impl OpenAiYaml {
    pub fn read(skill: &Installed) -> Self {
        let text = (skill.read)("agents/openai.yaml").filter(|text| is_safe_to_parse(text));
        text.and_then(|text| serde_yaml::from_str(text).ok()).unwrap_or_default()
    }

    pub fn is_manual_only(&self) -> bool {
        self.policy.as_ref().is_some_and(|policy| policy.allow_implicit_invocation == Some(false))
    }

    pub fn is_for_other_products(&self) -> bool {
        self.policy.as_ref().is_some_and(|it| !it.products.is_empty() && !it.products.contains(&Product::Codex))
    }
}
