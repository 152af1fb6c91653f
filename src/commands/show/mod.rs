//! `skillcheck show`: what the model sees of a skill, and what the skill may do.
pub mod report;
pub mod view;

use crate::text::safe::{SafeText, safe};
use view::HostEntry;

/// The skills as the `<available_skills>` block of a prompt.
pub fn prompt(host_entries: &[HostEntry]) -> SafeText {
    let skills = host_entries.iter().filter(|host_entry| host_entry.unlisted_reason.is_none()).map(|host_entry| {
        let name = element("name", &SafeText::line(&host_entry.entry.name));
        let description = element("description", &SafeText::lines(host_entry.entry.plain_description()));
        let location = element("location", &SafeText::line(&host_entry.location.to_string_lossy()));
        safe!("  <skill>\n{}{}{}  </skill>\n", name, description, location)
    });
    safe!("<available_skills>\n{}</available_skills>\n", skills.collect::<SafeText>())
}

fn element(tag: &str, text: &SafeText) -> SafeText {
    safe!("    <{0}>{1}</{0}>\n", tag, text.map(escape_xml))
}

fn escape_xml(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML has no way to write these two.
    escaped.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
