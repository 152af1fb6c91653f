//! The code fences of a page of the manual.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

pub struct Fence {
    /// What follows the opening backticks.
    pub info: String,
    pub text: String,
    pub line: usize,
}

pub fn fences(page: &str) -> Vec<Fence> {
    let page = page.replace("\r\n", "\n");
    let (mut found, mut open) = (Vec::new(), None);
    for (event, span) in Parser::new(&page).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let line = page[..span.start].matches('\n').count() + 1;
                open = Some(Fence { info: info.to_string(), text: String::new(), line });
            }
            Event::Text(text) => open.iter_mut().for_each(|fence| fence.text += &text),
            Event::End(TagEnd::CodeBlock) => found.extend(open.take()),
            _ => {}
        }
    }
    found
}
