//! The commands agree with each other, and with git, on generated repositories.
//!
//! The cases are few and fixed, so that the tests are quick. For a wider search, raise `PROPTEST_CASES` and change
//! `PROPTEST_RNG_SEED`. For a smaller failing case, raise `PROPTEST_MAX_SHRINK_ITERS`.

/// `prop_assert!` with a message that may name variables.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        proptest::prop_assert!($condition, "{}", format!($($message)+))
    };
}

mod archives;
mod checkouts;
mod diff;
mod loading;
mod parts;
mod repository;
mod shipped_files;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestCaseResult, TestRunner};
use serde_json::Value;

use crate::support::{Project, Run};

const CHANNELS: [&str; 3] = ["claude-ai", "plugin", "index"];

#[track_caller]
fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value) -> TestCaseResult) {
    let setting = |name, default: u32| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let config = ProptestConfig {
        cases: setting("PROPTEST_CASES", cases),
        rng_seed: RngSeed::Fixed(setting("PROPTEST_RNG_SEED", 12).into()),
        max_shrink_iters: setting("PROPTEST_MAX_SHRINK_ITERS", 30),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    if let Err(error) = TestRunner::new(config).run(&strategy, test) {
        panic!("{error}");
    }
}

/// Runs the binary in `folder`, with the project's root as the home folder.
fn run(project: &Project, folder: &str, args: &[&str]) -> Run {
    let mut command = project.command(args);
    command.current_dir(project.path(folder)).env("HOME", project.root());
    command.env("SKILLCHECK_SYSTEM_DIR", project.path("system")).output().unwrap().into()
}

fn report(project: &Project, folder: &str, args: &[&str]) -> Value {
    run(project, folder, &[args, &["--format", "json"]].concat()).json()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// A string of a report; empty for null.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// What is left of `items` when each of `others` has removed one equal item.
fn without(items: &[String], others: &[String]) -> Vec<String> {
    let mut rest = items.to_vec();
    for other in others {
        if let Some(index) = rest.iter().position(|item| item == other) {
            rest.remove(index);
        }
    }
    rest
}

/// Fails unless the two lists have the same items, and shows only those that differ.
fn same(what: &str, [left_name, right_name]: [&str; 2], left: &[String], right: &[String]) -> TestCaseResult {
    let (left, right) = (without(left, right), without(right, left));
    ensure!(left.is_empty() && right.is_empty(), "{what}: only {left_name}: {left:?}; only {right_name}: {right:?}");
    Ok(())
}
