//! The `description` field, which the model uses to pick a skill.

use super::when_to_use::{self, Trigger};
use crate::frontmatter::cut_by_comment;
use crate::hosts::claude_code::listing::first_line;
use crate::hosts::condition::{Field, Parsing, Yaml};
use crate::hosts::effect::TRUNCATED;
use crate::hosts::{Effects, Target, limits};
use crate::package::skill::entries;
use crate::package::skill::trigger_files::{self, TriggerFile};
use crate::paths;
use crate::rules::frontmatter::keys;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::words::{self, number, quote};

pub const MISSING_DESCRIPTION: Rule = rule!("missing-description", Check::Skill(missing_description)).about_loading();
pub const DESCRIPTION_TOO_LONG: Rule =
    rule!("description-too-long", Check::Skill(description_too_long)).about_loading();
pub const DESCRIPTION_CUT: Rule = rule!("description-cut", Check::Skill(description_cut));
pub const TAG_IN_DESCRIPTION: Rule = rule!("tag-in-description", Check::Skill(tag_in_description));
pub const DESCRIPTION_POINT_OF_VIEW: Rule = rule!("description-point-of-view", Check::Skill(point_of_view));
pub const MISSING_WHEN_TO_USE: Rule = rule!("missing-when-to-use", Check::Skill(missing_when_to_use));

const KEY: &str = "description";

fn missing_description(context: &Context) -> Vec<Finding> {
    let (skill, frontmatter) = (context.skill, &context.skill.frontmatter);
    let mut help = "say what the skill does and when to use it".to_owned();
    let finding = match frontmatter.entry(KEY) {
        None if frontmatter.is_complete() && keys::misspelling_of(frontmatter, KEY).is_none() => {
            help += &context.fallback_note(first_line(skill.body()));
            Finding::mistake(Parsing::NoDescription, "`description` is missing").subjects([KEY])
        }
        Some(entry)
            if entry.value.text().is_some()
                && frontmatter.text(KEY).is_none()
                && cut_by_comment(skill.text(), entry).is_none() =>
        {
            let effects = context.yaml(Yaml::Empty, entry.key.span.start);
            Finding::mistake(effects, "`description` is empty").subject([KEY])
        }
        _ => return Vec::new(),
    };
    vec![finding.at(context.value_span(KEY), "").help(help)]
}

fn description_too_long(context: &Context) -> Vec<Finding> {
    let Some(written) = context.skill.frontmatter.get(KEY).and_then(|node| node.text()) else { return Vec::new() };
    let (whole, length, limit) = (written.chars().count(), written.trim().chars().count(), limits::DESCRIPTION);
    let units = written.encode_utf16().count();
    if units <= limit {
        return Vec::new();
    }
    let finding = if whole <= limit {
        let cause = format!("the description is {} UTF-16 units, over the limit of {}", number(units), number(limit));
        Finding::on_hosts(Field::LongDescriptionInUtf16, cause).help("shorten it; most emoji count as two units")
    } else if length > limit {
        Finding::mistake(
            Field::LongDescription(written.trim()),
            format!("the description is {} characters, over the limit of {}", number(length), number(limit)),
        )
        .help(format!("remove {}; details belong in the body", words::counted(length - limit, "character")))
    } else {
        Finding::mistake(
            Field::PaddedDescription,
            format!(
                "the description is {} characters with its surrounding whitespace, over the limit of {}",
                number(whole),
                number(limit)
            ),
        )
        .help("remove the whitespace; write `>-` or `|-` to drop the final newline")
    };
    vec![finding.at(context.value_span(KEY), "")]
}

/// Reports the truncation that `description-too-long` does not already report.
fn description_cut(context: &Context) -> Vec<Finding> {
    let frontmatter = &context.skill.frontmatter;
    let (description, triggers) = (frontmatter.text(KEY).unwrap_or_default(), frontmatter.text("when_to_use"));
    if description.len() + triggers.map_or(0, str::len) <= limits::DESCRIPTION {
        return Vec::new();
    }
    let mut hosts = vec![Target::ClaudeCode];
    if description.chars().count() <= limits::DESCRIPTION {
        hosts.push(Target::VsCode);
    }
    let cut = hosts
        .into_iter()
        .map(|host| (host, entries::entry(context.skill, host)))
        .filter(|(_, entry)| !entry.is_manual_only && entry.truncated_chars > 0);
    let findings = cut.map(|(host, entry)| {
        let (what, limit) = match (host, triggers) {
            (Target::VsCode, _) => ("the description is", format!("{} UTF-16 units", number(limits::DESCRIPTION))),
            (_, Some(_)) => {
                ("`description` and `when_to_use` are", format!("{} characters", number(limits::CLAUDE_CODE_ENTRY)))
            }
            (_, None) => ("the description is", format!("{} characters", number(limits::CLAUDE_CODE_ENTRY))),
        };
        let subject: &[&str] =
            if host == Target::ClaudeCode && triggers.is_some() { &[KEY, "when_to_use"] } else { &[] };
        Finding::on_hosts(Effects::only(host, TRUNCATED), format!("{what} over the listing limit of {limit}"))
            .subject(subject)
            .at(context.value_span(KEY), "")
            .help(format!(
                "shorten it, and put the main trigger first; the model never sees the last {}",
                words::counted(entry.truncated_chars, "character")
            ))
    });
    findings.collect()
}

fn tag_in_description(context: &Context) -> Vec<Finding> {
    let Some(node) = context.skill.frontmatter.get(KEY) else { return Vec::new() };
    let text = node.text().unwrap_or_default();
    let looks_like_tag = |at: &usize| text[at + 1..].starts_with(|c: char| c.is_alphabetic() || c == '/');
    let tag = text
        .match_indices('<')
        .map(|(at, _)| at)
        .find(looks_like_tag)
        .and_then(|at| words::in_angle_brackets(&text[at..]));
    let (found, effects, noun) = match (tag, words::in_angle_brackets(text)) {
        (Some(tag), _) => (tag, Field::AngleBrackets { is_tag: true }, "the tag"),
        (None, Some(brackets)) => (brackets, Field::AngleBrackets { is_tag: false }, "angle brackets around"),
        (None, None) => return Vec::new(),
    };
    let finding = Finding::on_hosts(effects, format!("the description has {noun} {}", quote(found))).subject([found]);
    vec![finding.at(context.span_in(node, found), "").help("write it without angle brackets, such as `[name]` or NAME")]
}

/// Reports a skill that speaks about itself or to its user. "Use when you need to" speaks to the model, which is fine.
fn point_of_view(context: &Context) -> Vec<Finding> {
    const OPENINGS: [&str; 12] = [
        "I can ", "I will ", "I'll ", "I’ll ", "I help ", "I am a", "I'm a", "I’m a", "We help ", "You can use this",
        "You are a", "You're a",
    ];
    let Some(node) = context.skill.frontmatter.get(KEY) else { return Vec::new() };
    let text = node.text().unwrap_or_default().trim_start();
    // After a quotation mark or a colon, the words may be the user's.
    let unquoted = text.split(['"', '“', '「', ':', '‘']).next().unwrap_or(text).split(" '").next().unwrap_or(text);
    let found =
        unquoted.split(". ").find_map(|sentence| OPENINGS.into_iter().find(|opening| sentence.starts_with(opening)));
    // Any verb may follow at the very start, but in other languages `I` is an article or a preposition.
    let is_english = || text.split(' ').any(|word| ["the", "and", "when", "you", "your"].contains(&word));
    let opens = |pronoun: &&str| text.strip_prefix(pronoun).is_some_and(|rest| rest.starts_with(char::is_lowercase));
    let opening = match (found, ["I ", "We ", "We'", "Let me ", "You can "].into_iter().find(opens)) {
        (Some(opening), _) => opening,
        (None, Some(pronoun)) if is_english() => pronoun,
        _ => return Vec::new(),
    };
    if !model_may_pick(context) {
        return Vec::new();
    }

    let person = if opening.starts_with('Y') { "second" } else { "first" };
    vec![
        Finding::warning(format!("the description is in the {person} person"))
            .at(context.span_in(node, opening.trim_end()), "the model reads this in its own instructions")
            .help("write in the third person: \"Fills in PDF forms. Use when…\""),
    ]
}

/// Whether the model may pick the skill. If the author has turned that off, the description's wording does not matter.
fn model_may_pick(context: &Context) -> bool {
    let is_off = |host| entries::is_manual_only(context.skill, host);
    let is_off_for_codex =
        || context.targets.iter().all(|target| matches!(target, Target::Codex | Target::Spec)) && is_off(Target::Codex);
    !is_off(Target::ClaudeCode) && !is_off_for_codex()
}

/// Whether it tells the user to type a slash command, and so may not be meant for the model to pick.
fn mentions_slash_command(description: &str) -> bool {
    const WORDS_BEFORE_COMMAND: [&str; 12] =
        ["with", "via", "by", "run", "type", "com", "con", "avec", "mit", "ativação:", "invoke", "через"];
    let words: Vec<&str> =
        description.split(|c: char| c.is_whitespace() || "`\"'".contains(c)).filter(|word| !word.is_empty()).collect();
    let is_command = |word: &str| {
        word.strip_prefix('/').is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains('/'))
    };
    words.windows(2).any(|pair| is_command(pair[1]) && WORDS_BEFORE_COMMAND.contains(&pair[0].to_lowercase().as_str()))
}

fn missing_when_to_use(context: &Context) -> Vec<Finding> {
    let (skill, frontmatter) = (context.skill, &context.skill.frontmatter);
    let is_cut = || frontmatter.entry(KEY).is_some_and(|entry| cut_by_comment(skill.text(), entry).is_some());
    let Some(description) = frontmatter.text(KEY) else { return Vec::new() };
    let message = match when_to_use::classify(description) {
        Trigger::Stated | Trigger::UnsupportedLanguage => return Vec::new(),
        Trigger::Missing => "the description does not say when to use the skill".to_owned(),
        Trigger::Empty(trigger) => format!("{} names no situation", quote(trigger)),
    };
    // The `spec` target does not report a host's key that is used on purpose.
    let has_own_key = frontmatter.text("when_to_use").is_some()
        || frontmatter.get("when_to_use").is_some_and(|it| !it.items().is_empty());
    let all_read_it = context.targets.iter().all(|target| matches!(target, Target::ClaudeCode | Target::Spec));
    if mentions_slash_command(description) || is_cut() || !model_may_pick(context) || (has_own_key && all_read_it) {
        return Vec::new();
    }
    let help = if has_own_key {
        "move the triggers into the description; only Claude Code reads `when_to_use`"
    } else {
        "say which requests need the skill, such as \"Use when the user asks to…\""
    };
    let finding = Finding::warning(message);
    vec![finding.at(context.value_span(KEY), "the model picks a skill by this text").help(help)]
}

pub const INVALID_TRIGGER_FILE: Rule = rule!("invalid-trigger-file", Check::Skill(invalid_trigger_file));

fn invalid_trigger_file(context: &Context) -> Vec<Finding> {
    let report = |file: TriggerFile| {
        let broken = file.cases.err()?;
        let path = paths::relative(&file.path, context.skill.folder()?);
        let finding = Finding::warning(format!("the trigger tests cannot be read: {}", broken.message));
        let help = r#"correct the file; the usual form is `[{"query": "…", "should_trigger": true}]`"#;
        Some(finding.in_file(&path).at(broken.span, "").help(help))
    };
    trigger_files::read(context.skill).into_iter().filter_map(report).collect()
}
