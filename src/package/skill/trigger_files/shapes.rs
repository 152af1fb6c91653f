//! The shapes in which authors and their tools label requests. `docs/triggers.md` lists them.

use serde_json::Value;

use super::Case;
use crate::package::plugin::strings;

const QUERY_KEYS: [&str; 6] = ["query", "q", "question", "prompt", "intent", "text"];
/// Keys of an object that wraps a list of labelled cases.
const WRAPPER_KEYS: [&str; 7] = ["evals", "queries", "cases", "tests", "trigger_evals", "scenarios", "stimuli"];
/// JSON pointers to lists whose name is the label.
const LABELLED_LISTS: [(&str, bool); 7] = [
    ("/should_trigger", true),
    ("/should_trigger_prompts", true),
    ("/trigger/positive", true),
    ("/should_not_trigger", false),
    ("/should_not_trigger_prompts", false),
    ("/near_neighbor", false),
    ("/trigger/negative", false),
];

pub struct BadCase {
    pub message: String,
    /// Text that the file has at or near the case.
    pub nearby_text: String,
}

/// A quick test, so that other files are not parsed and their syntax errors are not reported.
pub fn may_have_labels(text: &str) -> bool {
    const LABELS: [&str; 7] = [
        "should_trigger", "should_not_trigger", "expected_skill", "expect_activation", "skill-invocation",
        "no-trigger", "input_match",
    ];
    LABELS.iter().any(|label| text.contains(label))
        || (text.contains("\"trigger\"") && (text.contains("\"positive\"") || text.contains("\"expect\"")))
}

/// The cases for the skill with these `names`. `None` if the document has no labelled case and none `is_required`.
pub fn cases(document: &Value, names: [&str; 2], is_required: bool) -> Result<Option<Vec<Case>>, BadCase> {
    let lists = LABELLED_LISTS.iter().filter_map(|(key, label)| Some((document.pointer(key)?.as_array()?, *label)));
    let items: Vec<_> = lists.flat_map(|(list, label)| list.iter().map(move |item| (item, label))).collect();
    if !items.is_empty() {
        let numbered = items.into_iter().enumerate();
        return numbered.map(|(index, (item, label))| case(index, item, Ok(label)).map(Some)).collect();
    }
    let wrapped = || WRAPPER_KEYS.iter().find_map(|key| document[key].as_array());
    let items = match document.as_array().or_else(wrapped) {
        Some(items) => items.as_slice(),
        None if document["graders"].is_array() => std::slice::from_ref(document),
        None if is_required => {
            let message = "it is not a list of cases with `query` and `should_trigger`".to_owned();
            return Err(BadCase { message, nearby_text: String::new() });
        }
        None => return Ok(None),
    };
    labelled_items(items, names, is_required)
}

fn labelled_items(items: &[Value], names: [&str; 2], is_required: bool) -> Result<Option<Vec<Case>>, BadCase> {
    // Here a scenario is labelled only if it should not start the skill.
    let default = items.iter().any(|item| item["expect_activation"].is_boolean()).then_some(Ok(true));
    let has_any_label = items.iter().any(|item| item.get("should_trigger").is_some());
    let mut cases = Vec::new();
    for (index, item) in items.iter().enumerate() {
        // Elsewhere, tests of the output may be mixed with trigger tests.
        let needs_label = is_required || (has_any_label && item.get("query").is_some());
        let missing = needs_label.then_some(Err("has no `should_trigger`"));
        let is_ambiguous = includes(&item["ambiguous_with"], names);
        if let Some(label) = label(item, names).or(default).or(missing).filter(|_| !is_ambiguous) {
            cases.push(case(index, item, label)?);
        }
    }
    Ok((is_required || !cases.is_empty()).then_some(cases))
}

/// Whether the item should start the skill, or what is wrong with its label. `None` if it has no label.
fn label(item: &Value, names: [&str; 2]) -> Option<Result<bool, &'static str>> {
    let from_name = match item.get("expected_skill") {
        Some(Value::Null) => Some(false),
        Some(expected @ (Value::String(_) | Value::Array(_))) => Some(includes(expected, names)),
        _ => includes(&item["expected_not_skills"], names).then_some(false),
    };
    let from_word = match item["expect"].as_str() {
        Some("trigger") => Some(true),
        Some("no-trigger") => Some(false),
        _ => item["expect_activation"].as_bool(),
    };
    match item.get("should_trigger") {
        // A true label beside another skill's name is about that skill.
        Some(Value::Bool(label)) => Some(Ok(*label && from_name != Some(false))),
        Some(_) => Some(Err("has a `should_trigger` that is not `true` or `false`")),
        None => from_name.or(from_word).or_else(|| from_graders(item, names)).map(Ok),
    }
}

fn from_graders(item: &Value, names: [&str; 2]) -> Option<bool> {
    item["graders"].as_array()?.iter().find_map(|grader| match grader["type"].as_str()? {
        "skill-invocation" if includes(&grader["config"]["required"], names) => Some(true),
        "tool_used" if grader["tool"] == "Skill" => {
            let pattern = grader["input_match"].as_str()?;
            let is_forbidden = grader["max"] == 0 || grader["max"] == "0";
            names.iter().any(|name| pattern.contains(name)).then_some(!is_forbidden)
        }
        _ => None,
    })
}

/// Whether a name, or a list of names, has one of `names`, with or without a plugin's prefix.
fn includes(value: &Value, names: [&str; 2]) -> bool {
    strings(value).filter_map(|name| name.rsplit(':').next()).any(|name| names.contains(&name))
}

fn case(index: usize, item: &Value, label: Result<bool, &str>) -> Result<Case, BadCase> {
    let in_field = || QUERY_KEYS.iter().find_map(|key| item[key].as_str());
    let query = item.as_str().or_else(in_field).or_else(|| item["execution"]["prompt"].as_str());
    let query = query.unwrap_or_default().trim();
    let problem = match label {
        _ if query.is_empty() => "has no text in `query`",
        Ok(should_trigger) => return Ok(Case { query: query.to_owned(), should_trigger }),
        Err(problem) => problem,
    };
    Err(BadCase { message: format!("case {} {problem}", index + 1), nearby_text: query.to_owned() })
}
