//! The few words that a split adds, in the body's language.

use super::sections::{Section, SectionRole};
use crate::rules;
use crate::text::words;

const MAX_TITLE_CHARS: usize = 60;
const MAX_SUBTITLES: usize = 6;

/// In each sentence, `{}` stands for a link or a list.
pub struct Phrases {
    pub language: &'static str,
    look_up: &'static str,
    read: &'static str,
    follow: &'static str,
    covers: &'static str,
    mentions: &'static str,
    separator: &'static str,
    pub contents: &'static str,
}

#[rustfmt::skip]
static PHRASES: [Phrases; 9] = [
    Phrases { language: "en", look_up: "See {}.", read: "Read {}.", follow: "Read and follow {}.",
        covers: " It covers: {}.", mentions: " It refers to {}.", separator: "; ", contents: "Contents:" },
    Phrases { language: "ko", look_up: "{} 문서를 참고하세요.", read: "{} 문서를 읽으세요.", follow: "{} 문서를 읽고 따르세요.",
        covers: " 내용: {}.", mentions: " 관련 파일: {}.", separator: "; ", contents: "목차:" },
    Phrases { language: "ja", look_up: "{} を参照する。", read: "{} を読む。", follow: "{} を読み、その内容に従う。",
        covers: "内容: {}。", mentions: "関連ファイル: {}。", separator: "、", contents: "目次:" },
    Phrases { language: "zh", look_up: "参见 {}。", read: "请阅读 {}。", follow: "请阅读并遵循 {}。",
        covers: "内容：{}。", mentions: "相关文件：{}。", separator: "；", contents: "目录：" },
    Phrases { language: "ru", look_up: "См. {}.", read: "Прочитай {}.", follow: "Прочитай и выполни: {}.",
        covers: " Содержит: {}.", mentions: " Связанные файлы: {}.", separator: "; ", contents: "Содержание:" },
    Phrases { language: "es", look_up: "Consulta {}.", read: "Lee {}.", follow: "Lee y sigue {}.",
        covers: " Contiene: {}.", mentions: " Archivos relacionados: {}.", separator: "; ", contents: "Contenido:" },
    Phrases { language: "pt", look_up: "Consulte {}.", read: "Leia {}.", follow: "Leia e siga {}.",
        covers: " Contém: {}.", mentions: " Arquivos relacionados: {}.", separator: "; ", contents: "Conteúdo:" },
    Phrases { language: "fr", look_up: "Voir {}.", read: "Lire {}.", follow: "Lire et suivre {}.",
        covers: " Contenu : {}.", mentions: " Fichiers liés : {}.", separator: " ; ", contents: "Sommaire :" },
    Phrases { language: "de", look_up: "Siehe {}.", read: "Lies {}.", follow: "Lies und befolge {}.",
        covers: " Inhalt: {}.", mentions: " Zugehörige Dateien: {}.", separator: "; ", contents: "Inhalt:" },
];

impl Phrases {
    pub fn for_prose(prose: &str) -> &'static Self {
        let language = rules::main_language(prose);
        PHRASES.iter().find(|phrases| phrases.language == language).unwrap_or(&PHRASES[0])
    }

    /// The line that takes the place of a section. `files` are links to what only that section mentions.
    pub fn pointer(&self, section: &Section, path: &str, files: &[String]) -> String {
        let sentence = match section.role {
            // The text around a passage may depend on it.
            _ if section.is_passage() => self.read,
            SectionRole::Reference => self.look_up,
            SectionRole::Other => self.read,
            SectionRole::Instructions => self.follow,
        };
        let title = if section.title.is_empty() { path.to_owned() } else { label(&section.title) };
        let mut line = sentence.replace("{}", &format!("[{title}]({path})"));
        if !section.subtitles.is_empty() {
            let more = (section.subtitles.len() > MAX_SUBTITLES).then(|| "…".to_owned());
            let titles: Vec<_> = section.subtitles.iter().take(MAX_SUBTITLES).map(|it| label(it)).chain(more).collect();
            line += &self
                .covers
                .replace("{}", &titles.join(self.separator))
                .replace("….", "…")
                .replace("…。", "…")
                .replace("?.", "?");
        }
        if !files.is_empty() {
            line += &self.mentions.replace("{}", &files.join(", "));
        }
        line
    }
}

/// A title without a remark in brackets at its end.
pub fn short_title(title: &str) -> &str {
    let remark = if title.ends_with([')', '）']) { title.find(" (").or_else(|| title.find('（')) } else { None };
    title[..remark.filter(|at| *at > 3).unwrap_or(title.len())].trim_end_matches([':', '.', ' ', '：'])
}

fn label(title: &str) -> String {
    let title = short_title(title);
    let head = words::head(title, MAX_TITLE_CHARS);
    if head.len() == title.len() {
        return escaped(title);
    }
    escaped(head.rsplit_once(' ').map_or(head, |(words, _)| words)) + "…"
}

/// Plain text as Markdown.
pub fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\\[]<*`".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
