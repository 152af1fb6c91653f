//! The `<available_skills>` block, for a harness's system prompt.

use crate::inspect::view::Offer;
use crate::text::words::{printable, printable_lines};

pub fn render(offers: &[Offer]) -> String {
    let skills = offers.iter().filter(|offer| offer.withheld.is_none()).map(|offer| {
        let name = element("name", &printable(&offer.entry.name));
        let description = element("description", &printable_lines(&offer.entry.description));
        let location = element("location", &printable(&offer.location.to_string_lossy()));
        format!("  <skill>\n{name}{description}{location}  </skill>\n")
    });
    format!("<available_skills>\n{}</available_skills>\n", skills.collect::<String>())
}

fn element(tag: &str, text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML has no way to write these two.
    format!("    <{tag}>{}</{tag}>\n", escaped.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}
