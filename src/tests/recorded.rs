//! Replays what the real hosts did with generated files. `scripts/loaders` records the rows.
//!
//! `LOADER_ROWS=FILE` replays another recording, `LOADER_HOSTS=a,b` only these hosts, and `--nocapture` shows each miss.

use serde_json::Value;

use crate::engine::outcomes::{self, OnHost};
use crate::engine::{Checker, Options};
use crate::fs::{FileTree, Memory};
use crate::hosts::effect::{GARBLED, MISREAD, TRUNCATED};
use crate::hosts::{ListingEntry, Loader, Outcome, Target, Targets};
use crate::package::skill::entries;
use crate::paths;
use crate::text::words::one_line;

/// A line for each wrong prediction: the host, the row's number, and the kind of miss.
const KNOWN_MISSES: &str = "testdata/loaders/misses.txt";

fn rows(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn content(row: &Value) -> Vec<u8> {
    let hex = row["hex"].as_str().unwrap_or_default();
    let from_hex = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
    row["text"].as_str().map_or_else(|| from_hex.collect(), Vec::from)
}

/// How the prediction differs from what the host did. Runs of whitespace count as one space.
fn miss(row: &Value, predicted: &OnHost, entry: &ListingEntry) -> Option<&'static str> {
    let recorded = &row[predicted.host.id()];
    let read = if recorded == true { &row["meant"] } else { recorded };
    let text = |key: &str| read[key].as_str().map(one_line);
    let description = entry.is_listed().then(|| one_line(&entry.description));
    if predicted.outcome == Outcome::Unknown {
        Some("unknown")
    } else if (predicted.outcome == Outcome::Rejected) != read.is_null() {
        Some("loading")
    } else if read.is_null() {
        None
    } else if description.filter(|text| !text.is_empty()) != text("description").filter(|text| !text.is_empty()) {
        Some("description")
    } else if entry.is_listed() && Some(one_line(&entry.label())) != text("name") {
        Some("name")
    } else if read["has_body"] == false && predicted.outcome == Outcome::Loads && has_body(row) {
        Some("body")
    } else if !row["meant"].is_null() && entry.is_listed() && is_outcome_wrong(row, predicted, entry) {
        Some("outcome")
    } else {
        None
    }
}

/// Whether a changed description counts as loaded, or a file that was read as meant counts as changed.
fn is_outcome_wrong(row: &Value, predicted: &OnHost, entry: &ListingEntry) -> bool {
    let visible = |text: &str| text.replace(|c: char| c.is_whitespace() || c.is_control(), "");
    let meant = visible(row["meant"]["description"].as_str().unwrap());
    match predicted.reasons.first() {
        // `when_to_use` may follow the description.
        None => entry.truncated_chars == 0 && !visible(entry.plain_description()).starts_with(&meant),
        Some(reason) => row[predicted.host.id()] == true && [TRUNCATED, MISREAD, GARBLED].contains(&reason.effect),
    }
}

/// Each body that the generator writes has these words.
fn has_body(row: &Value) -> bool {
    row["text"].as_str().is_some_and(|text| text.contains("Do it"))
}

#[test]
#[expect(clippy::print_stderr, reason = "the counts are the figures in docs/measurements.md")]
fn each_simulated_host_agrees_with_the_real_one() {
    let other_rows = std::env::var("LOADER_ROWS").ok();
    let only_hosts = std::env::var("LOADER_HOSTS").ok();
    let rows = match &other_rows {
        Some(file) => rows(&std::fs::read_to_string(file).unwrap()),
        None => rows(include_str!("../../testdata/loaders/outcomes.jsonl")),
    };
    let is_chosen = |id: &str| only_hosts.as_ref().is_none_or(|ids| ids.split(',').any(|chosen| chosen == id));
    let hosts = Targets::matching(|it| matches!(it.host().loader, Loader::Simulated { .. }) && is_chosen(it.id()));
    let mut misses: Vec<(Target, usize, &str)> = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        let folder = paths::absolute("skills".as_ref()).join(row["folder"].as_str().unwrap());
        let files = Memory::from_iter([(folder.join("SKILL.md"), content(row))]);
        let mut checker = Checker::new(FileTree::new(files), Options::default()).unwrap();
        let found = checker.discover(&[folder]).unwrap();
        let skill = checker.load(&found.roots[0]);
        for predicted in outcomes::for_hosts(&skill, hosts) {
            let (id, entry) = (predicted.host.id(), entries::entry(&skill, predicted.host));
            if let Some(kind) = miss(row, &predicted, &entry) {
                let (text, outcome) = (skill.text(), predicted.outcome.name());
                eprintln!("{id} {number} {kind}: {text:?}\n  real: {}\n  ours: {outcome}, {entry:?}", row[id]);
                misses.push((predicted.host, number, kind));
            }
        }
    }
    misses.sort();
    for host in hosts.iter() {
        let count = |kind: &str| misses.iter().filter(|miss| miss.0 == host && miss.2 == kind).count();
        let counts = ["unknown", "loading", "name", "description", "body", "outcome"]
            .map(|kind| format!("{} {kind}", count(kind)));
        eprintln!("total for {}: {} rows; misses: {}", host.id(), rows.len(), counts.join(", "));
    }
    // These bounds hold even when the list of known misses is written again.
    for host in hosts.iter() {
        let count = |kinds: &[&str]| misses.iter().filter(|miss| miss.0 == host && kinds.contains(&miss.2)).count();
        assert_eq!(count(&["unknown"]), 0, "{}", host.id());
        assert!(count(&["loading"]) * 1_000 <= rows.len(), "{}", host.id());
        assert!(count(&["loading", "name", "description"]) * 200 <= rows.len(), "{}", host.id());
        // Hermes strips the quotes around a description, which often hides whether it was read as meant.
        let one_in = if host == Target::Hermes { 20 } else { 40 };
        let all = count(&["loading", "name", "description", "body", "outcome"]);
        assert!(all * one_in <= rows.len(), "{}", host.id());
    }
    if other_rows.is_none() && only_hosts.is_none() {
        let lines = misses.iter().map(|(host, number, kind)| format!("{} {number} {kind}\n", host.id()));
        crate::tests::generated::assert_current(KNOWN_MISSES, &lines.collect::<String>());
    }
}
