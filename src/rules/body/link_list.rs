//! The fix that links documents from SKILL.md, all in one list.

use foldhash::HashSet;

use super::similar_paths::SimilarPaths;
use crate::package::skill::{File, Skill, outline};
use crate::paths;
use crate::rules::name_description::when_to_use;
use crate::rules::{Fix, FixAction};
use crate::text::edit::Edit;
use crate::text::{lines, words};

/// A longer list helps no model. Its author must choose what to link.
const MAX_DOCUMENTS: usize = 40;
/// Each finding adds to the list in a round of its own, and the rounds are limited.
const MAX_FINDINGS: usize = 12;
const MAX_TITLE_CHARS: usize = 100;

/// For each language, a heading and the line below it.
const OPENINGS: [(&str, &str, &str); 9] = [
    ("en", "References", "Read these when the task needs them:"),
    ("ko", "참고 문서", "작업에 필요할 때 다음 문서를 읽으세요."),
    ("ja", "参考資料", "必要に応じて次の資料を読んでください。"),
    ("zh", "参考资料", "需要时阅读以下文档："),
    ("ru", "Справочные материалы", "Прочитайте эти файлы, когда они нужны для задачи:"),
    ("es", "Referencias", "Lee estos archivos cuando la tarea lo requiera:"),
    ("pt", "Referências", "Leia estes arquivos quando a tarefa exigir:"),
    ("fr", "Références", "Lire ces fichiers lorsque la tâche le demande :"),
    ("de", "Referenzen", "Lies diese Dateien, wenn die Aufgabe es erfordert:"),
];
const OTHER_HEADINGS: [&str; 7] = [
    "Reference files", "Reference documents", "Reference documentation", "Resources", "Additional resources",
    "Further reading", "参考文档",
];

/// Offers the fix. Its text is slow to make, so [`edit`] makes that only when the fix is applied.
pub struct LinkList<'a> {
    /// The documents that SKILL.md names by a wrong path. That path is corrected instead.
    mistyped: HashSet<&'a str>,
}

impl<'a> LinkList<'a> {
    /// For a rule that has these numbers of findings and documents. `None` if no list should be written.
    pub fn new(skill: &'a Skill, findings: usize, documents: usize) -> Option<Self> {
        if !(1..=MAX_FINDINGS).contains(&findings) || documents > MAX_DOCUMENTS {
            return None;
        }
        let main = skill.main();
        let is_closed = skill.frontmatter.block.as_ref().is_some_and(|block| block.closing.is_some());
        let is_symlink = main.is_link || skill.project()?.is_symlink(&main.origin);
        let ends_in_code = main.markdown().fences.unclosed.is_some();
        (is_closed && !is_symlink && !ends_in_code).then(|| Self { mistyped: mistyped_documents(skill) })
    }

    pub fn add<'f>(&self, documents: impl IntoIterator<Item = &'f File>) -> Option<Fix> {
        let paths = documents.into_iter().map(|file| file.path.clone());
        let paths: Vec<String> = paths.filter(|path| !self.mistyped.contains(&**path)).collect();
        let can_be_linked = |path: &String| is_plain(path) && !path.contains(['#', '?', '%', ':']);
        let is_possible = !paths.is_empty() && paths.iter().all(can_be_linked);
        is_possible.then(|| Fix::new("Link from SKILL.md", false, FixAction::LinkDocuments(paths)))
    }
}

/// The edit of SKILL.md that links the documents at `paths`.
pub fn edit(skill: &Skill, paths: &[String]) -> Edit {
    let (offset, mut added, marker) = end_of_list(skill);
    for document in paths.iter().filter_map(|path| skill.files.get(path)) {
        added += &format!("\n{marker}{}", link(document));
    }
    Edit::insert(offset, added.replace('\n', lines::ending(skill.text())))
}

/// Where new items go, what comes before them, and their marker.
fn end_of_list(skill: &Skill) -> (usize, String, &'static str) {
    let text = skill.text();
    let headings = outline::headings(text, skill.main().markdown());
    let Some(index) = headings.iter().rposition(|heading| is_list_heading(heading.title)) else {
        let language = when_to_use::main_language(&prose_sample(skill));
        let (_, heading, line) = OPENINGS.iter().find(|(code, ..)| *code == language).unwrap_or(&OPENINGS[0]);
        return (end_of_last_line(text), format!("\n\n## {heading}\n\n{line}\n"), "- ");
    };
    let mut section = &text[..headings.get(index + 1).map_or(text.len(), |next| next.start)];
    // A horizontal rule closes the section, so the list goes above it.
    if let Some(above) = section.trim_end().strip_suffix("\n---").filter(|above| above.ends_with(['\n', '\r'])) {
        section = above;
    }
    let offset = end_of_last_line(section);
    let last_line = text[..offset].lines().next_back().unwrap_or_default();
    let marker = ["- ", "* ", "+ "].into_iter().find(|marker| last_line.starts_with(marker));
    (offset, if marker.is_some() { "" } else { "\n" }.to_owned(), marker.unwrap_or("- "))
}

fn mistyped_documents(skill: &Skill) -> HashSet<&str> {
    const MAX_PATHS: usize = 100;
    let similar_paths = SimilarPaths::from_skill(skill);
    let named = skill.body_mentions().map(|mention| paths::join("", mention.text));
    let missing = named.filter(|path| paths::has_extension(path, &["md"]) && skill.files.get(path).is_none());
    missing.take(MAX_PATHS).filter_map(|path| similar_paths.nearest(&path)).collect()
}

fn is_list_heading(title: &str) -> bool {
    let title = title.trim_matches(|c: char| !c.is_alphabetic());
    OPENINGS.iter().map(|(_, heading, _)| heading).chain(&OTHER_HEADINGS).any(|known| known.eq_ignore_ascii_case(title))
}

/// The end of the last line that is not blank, before its line ending.
fn end_of_last_line(text: &str) -> usize {
    let end = text.trim_end().len();
    text[end..].find(['\r', '\n']).map_or(text.len(), |at| end + at)
}

/// The start of the body, without its code blocks, which are English in any skill.
fn prose_sample(skill: &Skill) -> String {
    let (start, markdown) = (skill.frontmatter.body_start(), skill.main().markdown());
    let sample = lines::with_offsets(words::head(skill.body(), 3_000));
    sample.filter(|(at, _)| markdown.fence_at(start + at).is_none()).flat_map(|(_, line)| [line, "\n"]).collect()
}

/// In SKILL.md, these could start a link, a tag, an argument, an import or a load-time command.
fn is_plain(text: &str) -> bool {
    !text.contains(|c| "[]<>$@`\\".contains(c) || words::is_unprintable(c))
}

/// A link that shows the document's title.
fn link(document: &File) -> String {
    let path = &document.path;
    let headings = outline::headings(document.text(), document.markdown());
    // A first heading that is below others, or that has equals, names only its own section.
    let title = headings.split_first().filter(|(first, rest)| rest.iter().all(|other| other.level > first.level));
    let title = title.map(|(first, _)| first.title.replace('`', ""));
    let title = title.filter(|title| is_plain(title) && title.chars().count() <= MAX_TITLE_CHARS);
    let text = title.as_ref().unwrap_or(path);
    if path.contains([' ', '(', ')']) { format!("[{text}](<{path}>)") } else { format!("[{text}]({path})") }
}
