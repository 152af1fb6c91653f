//! Searches every file of a skill for secrets: text, binary data and archives.

use foldhash::HashSet;

use crate::limits;
use crate::package::skill::data::SecretInData;
use crate::package::skill::{File, Skill};
use crate::rules::{Check, Context, Finding, Rule, Subject, rule};
use crate::text::secrets;
use crate::text::words::quote;

pub const EXPOSED_SECRET: Rule =
    rule!("exposed-secret", Check::Skill(exposed_secret)).for_plugins(|plugin| plugin.each_file(secrets_in));

fn exposed_secret(context: &Context) -> Vec<Finding> {
    let files = with_limit(context.skill).filter(|(_, fits)| *fits);
    files.flat_map(|(file, _)| secrets_in(file)).take(limits::FINDINGS_PER_RULE + 1).collect()
}

/// The skill's files, and whether each is within the limit on the data that is searched.
pub fn with_limit(skill: &Skill) -> impl Iterator<Item = (&File, bool)> {
    let mut bytes_left = limits::SKILL_BYTES;
    skill.own_files().map(move |(_, file)| {
        let left = bytes_left.checked_sub(if file.is_data() { file.size() } else { 0 });
        bytes_left = left.unwrap_or(bytes_left);
        (file, left.is_some())
    })
}

fn secrets_in(file: &File) -> Vec<Finding> {
    let finding = |cause: String, secret: &str| {
        Finding::error(cause)
            .with_subject(Subject::from_secret(secret))
            .in_file(&file.path)
            .help("revoke it, and have the skill read it from an environment variable")
    };
    let text = file.text();
    let in_text = secrets::find(text).into_iter().take(limits::FINDINGS_PER_RULE + 1).map(|secret| {
        finding(format!("this looks like {}", secret.kind), &text[secret.span.clone()])
            .at(secret.span, "anyone who has the skill can read this")
    });
    let mut findings: Vec<Finding> = in_text.collect();
    let in_text: HashSet<String> = findings.iter().map(|found| found.subjects[0].text.clone()).collect();
    // The content is not kept, so a finding has no span, and names its line instead.
    for SecretInData { secret, kind, line, entry } in &file.data_search().secrets {
        let of_entry = if entry.is_empty() { String::new() } else { format!(" of {}", quote(entry)) };
        let found = finding(format!("line {line}{of_entry} contains what looks like {kind}"), secret);
        if !in_text.contains(&found.subjects[0].text) {
            findings.push(found);
        }
    }
    findings
}

/// A finding of `nested-archive`, if the file is an archive that cannot be searched completely.
pub fn unsearched_archive(file: &File) -> Option<Finding> {
    let error = file.data_search().unsearched.as_ref()?;
    let finding = Finding::warning(format!("{} was not fully searched for secrets: {error}", quote(&file.path)));
    Some(finding.subject([&file.path]).in_file(&file.path).help("unpack it, or leave it out with .skillignore"))
}
