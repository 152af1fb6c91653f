use clap::ValueEnum;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::Tokenizer;

const CLAUDE: [Tokenizer; 2] = [Tokenizer::Claude47, Tokenizer::Claude3];

fn recorded_cases() -> Vec<Value> {
    serde_json::from_str(include_str!("../../testdata/tokens/recorded.json")).unwrap()
}

fn assert_limit_agrees_with_count(tokenizer: Tokenizer, text: &str) {
    let count = tokenizer.count(text);
    assert_eq!(tokenizer.count_if_over(text, count), None, "{text:?}");
    if count > 0 {
        assert_eq!(tokenizer.count_if_over(text, count - 1), Some(count), "{text:?}");
    }
}

#[test]
fn claude_counts_equal_those_recorded_from_ctok() {
    for case in recorded_cases() {
        for tokenizer in CLAUDE {
            let count = tokenizer.count(case["text"].as_str().unwrap());
            assert_eq!(case[tokenizer.name()], count, "{} in {}", case["name"], tokenizer.name());
        }
    }
}

#[test]
fn names_are_the_same_everywhere() {
    for &tokenizer in Tokenizer::value_variants() {
        assert_eq!(Tokenizer::from_str(tokenizer.name(), false), Ok(tokenizer));
        assert_eq!(serde_json::to_value(tokenizer).unwrap(), tokenizer.name());
    }
}

#[test]
fn empty_text_is_free() {
    for &tokenizer in Tokenizer::value_variants() {
        assert_eq!(tokenizer.count(""), 0);
    }
}

#[test]
fn openai_counts_equal_those_of_tiktoken() {
    let text: String = recorded_cases().iter().filter_map(|case| case["text"].as_str()).collect();
    assert_eq!(Tokenizer::O200k.count(&text), tiktoken_rs::o200k_base_singleton().encode_ordinary(&text).len());
    assert_eq!(Tokenizer::Cl100k.count(&text), tiktoken_rs::cl100k_base_singleton().encode_ordinary(&text).len());
}

#[test]
fn endless_runs_are_counted() {
    for unit in ["a", " ", "-", "\u{301}", "/\n"] {
        let text = unit.repeat(30_000);
        for tokenizer in CLAUDE {
            assert!(tokenizer.count(&text) > 200, "{unit:?}");
        }
    }
}

#[test]
fn characters_that_grow_when_normalised_stay_under_the_upper_bound() {
    for unit in ["\u{344}", "\u{958}", "\u{FB2C}", "\u{1D160}", "\u{2ADC}", "Ⱥ.", "Q\u{301}", "Q1", "1 ~ ", "q\rq,"] {
        for tokenizer in CLAUDE {
            assert_limit_agrees_with_count(tokenizer, &unit.repeat(20));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(47),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn count_if_over_agrees_with_count(
        text in prop_oneof!["[ -~]{0,4}", "[ -~\n\r\t\0]{0,60}", "[aQs' .1\né\u{301}\u{a0}’漢🚀]{0,40}", "(?s).{0,40}", "([a-cQ .é]{1,6}\n){0,20}"],
    ) {
        for &tokenizer in Tokenizer::value_variants() {
            assert_limit_agrees_with_count(tokenizer, &text);
        }
    }
}
