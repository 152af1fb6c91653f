//! Names for the new files. They are ASCII, because some hosts refuse other letters in a path.

use unicode_normalization::char::is_combining_mark;

use super::phrases::{Phrases, short_title};
use super::sections::Section;
use super::{Body, topics};
use crate::package::skill::{self, Skill};

const MAX_LEN: usize = 40;
/// Files that hosts load automatically, and devices on Windows.
const RESERVED: [&str; 9] = ["skill", "readme", "claude", "agents", "gemini", "con", "prn", "aux", "nul"];

/// `references`, or the name that the skill already has for that folder.
pub fn folder(skill: &Skill) -> &str {
    let mut references = skill.files.kept.iter().filter(|file| skill::is_reference(&file.path));
    references.next_back().and_then(|file| file.path.split('/').next()).unwrap_or("references")
}

/// A path inside the skill for each section, which no file has in any letter case.
pub fn paths(body: &Body, sections: &[&Section]) -> Vec<String> {
    let folder = folder(body.skill);
    let existing = body.tree.list(&body.skill.locate(folder), usize::MAX).unwrap_or_default();
    let mut taken: Vec<String> = existing.iter().map(|(name, _)| name.to_string_lossy().to_lowercase()).collect();
    // A name that the text or another folder already has would then mean two files.
    taken.extend(body.skill.files.kept.iter().map(|file| crate::paths::file_name(&file.path).to_lowercase()));
    let text = body.text.to_lowercase();
    let starts_name = |at: usize| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c));
    let mut paths: Vec<String> = Vec::new();
    for section in sections {
        let stem = stem(&section.title, paths.iter().filter(|path| path.contains("/section-")).count(), body.phrases);
        let mut name = format!("{stem}.md");
        for number in 2.. {
            if !taken.contains(&name) && !text.match_indices(&name).any(|(at, _)| starts_name(at)) {
                break;
            }
            name = format!("{stem}-{number}.md");
        }
        paths.push(format!("{folder}/{name}"));
        taken.push(name);
    }
    paths
}

/// A name without `.md`. `index` numbers a section whose title gives no name.
pub fn stem(title: &str, index: usize, phrases: &Phrases) -> String {
    let title = short_title(title);
    let is_cjk = |c: char| c >= '\u{2e80}';
    // A known topic is clearer in English.
    let english = topics::english_name(title).filter(|_| title.contains(is_cjk));
    // So is a term that the author wrote in Latin letters.
    let has_term = title.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word.len() > 3);
    let is_dropped =
        |c: char| !(c.is_alphanumeric() || is_combining_mark(c)) || (is_cjk(c) && (english.is_some() || has_term));
    let title = title.replace(is_dropped, " ");
    let title = if phrases.language == "ja" { with_japanese_readings(&title) } else { title };
    let latin = deunicode::deunicode_with_tofu(&title, " ").to_lowercase().replace('\'', "");
    let mut words: Vec<&str> = latin.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(name) = english.filter(|name| !words.contains(name)) {
        words.insert(0, name);
    }
    if words.iter().all(is_number) {
        let number = if words.is_empty() { (index + 1).to_string() } else { words.join("-") };
        return format!("section-{}", &number[..number.len().min(MAX_LEN)]);
    }
    let mut stem = String::new();
    for word in words.into_iter().skip_while(is_number) {
        if !stem.is_empty() && stem.len() + word.len() >= MAX_LEN {
            // A name that is cut must not end in a word such as "the".
            while let Some((start, _)) = stem.rsplit_once('-').filter(|(_, last)| last.len() < 4) {
                stem.truncate(start.len());
            }
            break;
        }
        stem.extend([if stem.is_empty() { "" } else { "-" }, &word[..word.len().min(MAX_LEN)]]);
    }
    let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    if is_port || RESERVED.contains(&stem.as_str()) { stem + "-notes" } else { stem }
}

/// Spells each compound of kanji as Japanese reads it, where a transliteration would give the Chinese reading.
/// A kanji by itself has another reading, and hiragana are mostly particles and endings, so both are dropped.
fn with_japanese_readings(title: &str) -> String {
    const READINGS: &str = include_str!("kanji/readings.txt");
    let is_kanji = |c: &char| matches!(c, '\u{3400}'..='\u{9fff}');
    let reading = |c: &char| READINGS.lines().find(|line| line.contains(*c))?.split(' ').next();
    let characters: Vec<char> = title.replace(|c| matches!(c, '\u{3041}'..='\u{309f}'), " ").chars().collect();
    let spell = |run: &[char]| match run {
        [only] if is_kanji(only) => String::new(),
        [first, ..] if is_kanji(first) => run.iter().filter_map(reading).collect(),
        _ => run.iter().collect(),
    };
    characters.chunk_by(|a, b| is_kanji(a) == is_kanji(b)).map(spell).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_readable_and_valid_everywhere() {
        for (title, name) in [
            ("3. API reference (v2)", "api-reference"),
            ("Étape 2 : cœur du modèle", "etape-2-coeur-du-modele"),
            ("Примеры запросов", "primery-zaprosov"),
            ("ステップ3: 計算", "step-3"),
            ("JSON 예시", "examples-json"),
            ("结论", "jie-lun"),
            ("문서 정합성", "munseo-jeonghabseong"),
            ("控除の書類", "koujo-shorui"),
            ("Severity の割り当て方針", "severity"),
            ("Step 1: Classify the task using the decision tree", "step-1-classify-the-task-using"),
            ("???", "section-1"),
            ("AUX", "aux-notes"),
            ("Skill", "skill-notes"),
        ] {
            assert_eq!(super::stem(title, 0, super::Phrases::for_prose(title)), name);
        }
    }
}
