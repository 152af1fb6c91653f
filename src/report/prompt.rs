//! The `<available_skills>` block, for a harness's system prompt.

use crate::inspect::view::Offer;
use crate::text::safe::{SafeText, safe};

pub fn render(offers: &[Offer]) -> SafeText {
    let skills = offers.iter().filter(|offer| offer.withheld.is_none()).map(|offer| {
        let name = element("name", &SafeText::line(&offer.entry.name));
        let description = element("description", &SafeText::lines(&offer.entry.description));
        let location = element("location", &SafeText::line(&offer.location.to_string_lossy()));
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
