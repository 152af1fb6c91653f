//! `doctor`, `hosts` and `lint` agree on whether Claude Code loads a skill.

use std::cell::Cell;

use proptest::strategy::Strategy;
use proptest::test_runner::TestCaseResult;
use serde_json::{Value, json};

use super::repository::{Format, PROJECT_SKILLS, Repository, Skill, TOP, below, build, repository};
use super::{check, list, report, text};
use crate::support::Project;

/// An error of these rules always means that the skill is not found.
const NOT_FOUND: [&str; 3] = ["skill-file-name", "loose-skill-file", "undiscoverable-skill"];

/// Also counts the skills that do not load, and those that do.
fn agree(project: &Project, repository: &Repository, skills: &[&Skill], counts: &[Cell<u32>; 2]) -> TestCaseResult {
    let [doctor, hosts, lint] =
        ["doctor", "hosts", "lint"].map(|command| report(project, TOP, &[command, "--target", "claude-code"]));
    for skill in skills {
        let folder = &skill.folder;
        let is_about = |item: &&Value| below(folder, &repository.real_path(text(&item["path"]))).is_some();
        // A skill that is manual only, or has no description, is not listed. The user can still start it.
        let is_loaded = |row: &Value| {
            row["status"] != "not-listed" || matches!(text(&row["problems"][0]["cause"]), "manual-only" | "frontmatter")
        };
        let loads = list(&doctor["skills"]).iter().filter(is_about).any(is_loaded);
        counts[usize::from(loads)].update(|count| count + 1);

        let outcome =
            list(&hosts["skills"]).iter().find(is_about).map(|row| text(&row["hosts"]["claude-code"]["outcome"]));
        let agrees = match outcome {
            Some("loads" | "altered") => loads,
            Some("rejected") => !loads,
            Some(_) => false,
            None => !loads && skill.file_name() != "SKILL.md",
        };
        ensure!(agrees, "{folder}: doctor says loads = {loads}, and hosts says {outcome:?}");

        let errors = list(&lint["diagnostics"]).iter().filter(|found| found["severity"] == "error");
        let rules: Vec<&str> = errors.clone().filter(is_about).map(|found| text(&found["rule"])).collect();
        let is_not_found = rules.iter().any(|rule| NOT_FOUND.contains(rule));
        let is_refused =
            errors.clone().any(|found| found["rule"] == "invalid-manifest") && skill.file_name() == "SKILL.md";
        let agrees = if loads { !is_not_found } else { is_not_found || is_refused };
        ensure!(agrees, "{folder}: doctor says loads = {loads}, and lint has the errors {rules:?}");
    }
    Ok(())
}

#[test]
fn on_a_projects_skills() {
    let counts = Default::default();
    check(24, repository(), |mut repository| {
        // Through the symlink, the skills of a plugin at the top would have two ways to load.
        repository.plugins.retain(|plugin| !(repository.links_project_skills && plugin.folder.is_empty()));
        let folder = repository.real_path(PROJECT_SKILLS);
        let skills: Vec<&Skill> =
            repository.skills.iter().filter(|skill| below(&folder, &skill.folder).is_some()).collect();
        agree(&build(&repository.files()), &repository, &skills, &counts)
    });
    assert!(counts.iter().all(|count| count.get() > 0), "{counts:?}");
}

#[test]
fn on_the_skills_of_an_enabled_plugin() {
    let counts = Default::default();
    let with_marketplace = repository().prop_filter("nothing to enable", |repository| {
        repository.marketplace.is_some() && !repository.plugins.is_empty() && !repository.links_project_skills
    });
    check(24, with_marketplace, |repository| {
        let project = build(&repository.files());
        let plugins = repository.plugins.iter().filter(|plugin| plugin.format != Format::Codex);
        let enabled: Value = plugins.clone().map(|plugin| (format!("{}@shop", plugin.name), true)).collect();
        let source = json!({"source": "directory", "path": project.path(TOP).canonicalize().unwrap()});
        let settings = json!({"extraKnownMarketplaces": {"shop": {"source": source}}, "enabledPlugins": enabled});
        project.write(".claude/settings.json", settings.to_string());
        agree(&project, &repository, &plugins.flat_map(|plugin| &plugin.skills).collect::<Vec<_>>(), &counts)
    });
    assert!(counts.iter().all(|count| count.get() > 0), "{counts:?}");
}
