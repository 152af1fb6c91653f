//! A body that a host does not give to the model in full.

use crate::hosts::condition::Plugin;
use crate::hosts::limits::AGENT_PLUGIN_SKILL_BYTES;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::lines;
use crate::text::words::number;

pub const BODY_CUT: Rule = rule!("body-cut", Check::Skill(body_cut));

fn body_cut(context: &Context) -> Vec<Finding> {
    let text = context.skill.text();
    if !context.skill.root.location.is_in_agent_plugin || text.len() <= AGENT_PLUGIN_SKILL_BYTES {
        return Vec::new();
    }
    let cut = text.floor_char_boundary(AGENT_PLUGIN_SKILL_BYTES);
    let cause = format!(
        "SKILL.md is {} bytes, over the limit of {} in an Agent Plugin",
        number(text.len()),
        number(AGENT_PLUGIN_SKILL_BYTES)
    );
    vec![
        Finding::on_hosts(Plugin::LongAgentPluginSkill, cause)
            .at(lines::line_at(text, cut), "the text is cut in this line")
            .help("run `skillcheck split` to move what is not needed on every use to references/"),
    ]
}
