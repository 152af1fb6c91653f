//! `--as plugin`.

use serde_json::{Value, json};

use super::{entries, findings, pack, sha256, unzip};
use crate::support::git::commit;
use crate::support::{Project, assert_snapshot, each, skill_text};

const MANIFEST: &str = ".claude-plugin/plugin.json";
const AS_PLUGIN: [&str; 2] = ["--as", "plugin"];

fn manifest(project: &Project, archive: &str) -> Value {
    serde_json::from_str(&unzip(project, archive)[MANIFEST]).unwrap()
}

fn existing() -> Project {
    let project = Project::new();
    project.write(MANIFEST, r#"{"version": "1.2.0", "name": "kit", "skills": ["./extra/notes"], "commands": "./cmd"}"#);
    let entry = json!({"name": "kit", "source": "./", "category": "office"});
    let marketplace = json!({"name": "shop", "owner": {"name": "A"}, "plugins": [entry]});
    project.write(".claude-plugin/marketplace.json", marketplace.to_string());
    project.skill(
        "skills/report",
        "model: opus\n",
        "Read [it](../../lib/a.md). Run `sh ${CLAUDE_PLUGIN_ROOT}/lib/go.sh`.\n",
    );
    project.skill("extra/notes", "", "Take notes.\n").write("cmd/go.md", "Go.\n").write(".env", "A=1\n");
    project.write("lib/a.md", "A.\n").write("lib/go.sh", "true\n");
    project
}

#[test]
fn an_existing_plugin_ships_whole_with_its_own_manifest() {
    let project = existing();
    assert_snapshot("pack_plugin", &pack(&project, &["--as", "plugin", "--strict"], 0).stdout);
    let files = unzip(&project, "dist/kit.zip");
    let expected = [MANIFEST, "cmd/go.md", "extra/notes/SKILL.md", "lib/a.md", "lib/go.sh", "skills/report/SKILL.md"];
    assert_eq!(files.keys().collect::<Vec<_>>(), expected);
    assert!(files.iter().all(|(path, text)| project.read(path) == *text));
    let hash = sha256(&project, "dist/kit.zip");
    pack(&project, &["--as", "plugin", "--base-url", "https://example.com/p/"], 0);
    let source = json!({"source": "archive", "url": "https://example.com/p/kit.zip", "sha256": hash});
    let entry: Value = serde_json::from_str(&project.read("dist/kit.marketplace-entry.json")).unwrap();
    assert_eq!(entry, json!({"name": "kit", "version": "1.2.0", "category": "office", "source": source}));
    assert_eq!(project.read("dist/SHA256SUMS"), format!("{hash}  kit.zip\n"));
}

#[test]
fn a_skill_that_fails_or_was_not_given_leaves_the_archive_and_the_manifest() {
    let project = existing();
    project.skill("extra/notes", "", "[a](references/gone.md)\n");
    pack(&project, &["--as", "plugin", "--all-or-nothing"], 1);
    assert!(!project.path("dist").exists());
    for (path, code) in [(".", 1), ("skills/report", 0)] {
        let run = pack(&project, &["--as", "plugin", path], code);
        assert!(run.stdout.contains("removed `./extra/notes` from `skills`"), "{}", run.stdout);
        assert!(!entries(&project, "dist/kit.zip").iter().any(|path| path.starts_with("extra")));
        assert_eq!(manifest(&project, "dist/kit.zip"), json!({"name": "kit", "version": "1.2.0", "commands": "./cmd"}));
    }
}

#[test]
fn a_problem_outside_the_skills_stops_the_plugin() {
    let project = existing();
    project.write(".skillignore", "cmd\n");
    assert!(pack(&project, &AS_PLUGIN, 1).stdout.contains("the commands path `./cmd` does not exist"));
    project.write(".skillignore", "").write("lib/go.sh", "true\r\n");
    assert_eq!(findings(&project, &AS_PLUGIN), ["error line-endings lib/go.sh:1"]);
    pack(project.write("lib/go.sh", "true\n").write(MANIFEST, r#"{"name": "../kit"}"#), &AS_PLUGIN, 1);
    assert!(!project.path("dist").exists() && !project.path("kit.zip").exists());
}

#[test]
fn a_manifest_is_made_from_the_config_or_the_folder() {
    let project = Project::new();
    project.skill("My Tools/.claude/skills/report", "model: opus\n", "A.\n").write("My Tools/README.md", "");
    pack(&project, &["--as", "plugin", "My Tools/.claude/skills"], 0);
    assert_eq!(entries(&project, "dist/my-tools.zip"), [MANIFEST, "skills/report/SKILL.md"]);
    project
        .write("skillcheck.toml", "[pack.plugin]\nname = 'kit'\nversion = '2.0.0'\nauthor = 'A'\ndescription = 'B.'");
    pack(&project, &AS_PLUGIN, 0);
    let expected = json!({"name": "kit", "version": "2.0.0", "author": {"name": "A"}, "description": "B."});
    assert_eq!(manifest(&project, "dist/kit.zip"), expected);
    assert!(
        pack(project.write("skillcheck.toml", "pack.plugin.name = '../x'"), &AS_PLUGIN, 2)
            .stderr
            .contains("pack.plugin.name")
    );
}

#[test]
fn each_entry_of_a_marketplace_becomes_a_plugin() {
    let project = Project::new();
    let entry =
        |name: &str| json!({"name": name, "source": "./", "strict": false, "skills": [format!("./skills/{name}")]});
    let marketplace = json!({"name": "shop", "owner": {"name": "A"}, "plugins": [entry("one"), entry("two")]});
    project.write(".claude-plugin/marketplace.json", marketplace.to_string());
    pack(project.skill("skills/one", "", "A.\n").skill("skills/two", "", "B.\n"), &AS_PLUGIN, 0);
    let first = sha256(&project, "dist/one.zip");
    pack(&project, &AS_PLUGIN, 0);
    assert_eq!(sha256(&project, "dist/one.zip"), first);
    assert_eq!(entries(&project, "dist/two.zip"), [MANIFEST, "skills/two/SKILL.md"]);
    assert_eq!(manifest(&project, "dist/two.zip"), json!({"name": "two", "skills": ["./skills/two"]}));
}

#[test]
fn a_skill_that_is_its_own_plugin_stays_at_the_top() {
    let project = Project::new();
    project.write("SKILL.md", skill_text("report", "", "A.\n")).write(MANIFEST, r#"{"name": "kit"}"#);
    for _ in 0..2 {
        pack(&project, &AS_PLUGIN, 0);
        assert_eq!(entries(&project, "dist/kit.zip"), [MANIFEST, "SKILL.md"]);
    }
}

#[cfg(unix)] // Needs file modes and a shell.
#[test]
fn a_skill_keeps_its_executable_bits() {
    let project = Project::new();
    project.skill("kit/skills/report", "", "Run `./go.sh`.\n").write("kit/skills/report/go.sh", "#!/bin/sh\n");
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    std::fs::set_permissions(project.path("kit/skills/report/go.sh"), mode).unwrap();
    pack(&project, &["--as", "plugin", "kit"], 0);
    let mut archive = zip::ZipArchive::new(std::fs::File::open(project.path("dist/kit.zip")).unwrap()).unwrap();
    assert_eq!(archive.by_name("skills/report/go.sh").unwrap().unix_mode(), Some(0o100755));
}

#[test]
fn a_plugin_and_a_skill_of_one_name_do_not_replace_each_other() {
    let project = Project::new();
    project.skill("report/skills/report", "", "A.\n").skill("report/skills/notes", "", "B.\n");
    pack(&project, &["report"], 0);
    assert!(pack(&project, &["report", "--as", "plugin"], 2).stderr.contains("holds a skill of the same name"));
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md"]);
    pack(&project, &["report", "--as", "plugin", "--out", "other"], 0);
    assert!(pack(&project, &["report", "--out", "other"], 2).stderr.contains("holds a plugin of the same name"));
    project.write("report/skillcheck.toml", "pack.plugin.name = 'kit'");
    for channel in ["plugin", "claude-ai"] {
        assert_eq!(pack(&project, &["report", "--as", channel, "--format", "json"], 0).json()["stale"], json!([]));
    }
}

#[test]
fn what_claude_code_would_not_load_is_reported() {
    let project = Project::new();
    project.write(MANIFEST, r#"{"name": "kit"}"#).skill("skills/report", "", "A.\n");
    project.skill(".claude/skills/release", "", "B.\n").write("agents/a.md", "---\nname: a\nText\n---\nGo.\n");
    assert!(pack(&project, &AS_PLUGIN, 0).stdout.contains("skipped .claude/skills/release"));
    assert_eq!(findings(&project, &AS_PLUGIN), ["warning invalid-yaml agents/a.md:3"]);
    let run = pack(project.skill("skills/office/notes", "", "C.\n"), &AS_PLUGIN, 1);
    assert!(run.stdout.contains("not packed skills/office/notes: Claude Code will not find it"), "{}", run.stdout);
}

/// A plugin with one skill.
fn kit(body: &str) -> Project {
    let project = Project::new();
    project.write(MANIFEST, r#"{"name": "kit", "version": "1.0.0"}"#).skill("skills/report", "", body);
    project
}

#[test]
fn a_link_to_a_file_of_the_plugin_that_does_not_ship_is_an_error() {
    let project = kit("Read [it](../../docs/guide.md).\n");
    commit(project.write("docs/guide.md", "Text.\n").write(".gitignore", "docs/\n"));
    assert_eq!(findings(&project, &AS_PLUGIN), ["error broken-link skills/report/SKILL.md:5"]);
}

#[test]
fn a_skills_script_under_the_plugin_root_must_be_in_the_archive() {
    let project = kit("Run `python3 ${CLAUDE_PLUGIN_ROOT}/scripts/fill.py`.\n");
    let run = pack(&project, &["--as", "plugin", "--strict", "--format", "json"], 1);
    assert_eq!(run.findings(), project.findings(&[]));
}

#[test]
fn a_hooks_script_must_be_in_the_archive() {
    let project = kit("Write it.\n");
    let hook = json!({"type": "command", "command": "bash \"${CLAUDE_PLUGIN_ROOT}/scripts/end.sh\""});
    project.write("hooks/hooks.json", json!({"hooks": {"Stop": [{"hooks": [hook]}]}}).to_string());
    pack(project.write("scripts/end.sh", "true\n"), &["--as", "plugin", "--strict", "--list"], 0);
    let run = pack(project.write(".skillignore", "scripts/\n"), &["--as", "plugin", "--strict", "--format", "json"], 1);
    assert_eq!(each(&run.json()["diagnostics"], ["path"]), ["hooks/hooks.json"]);
    assert!(!project.path("dist/kit.zip").exists());
}

#[test]
fn lint_reports_the_missing_component_that_stops_a_plugin() {
    let project = kit("Write it.\n");
    pack(project.write(MANIFEST, r#"{"name": "kit", "lspServers": "./gone.json"}"#), &AS_PLUGIN, 1);
    assert!(!project.path("dist/kit.zip").exists());
    let report = project.run(&["lint", "--format", "json"]).json();
    assert_eq!(each(&report["diagnostics"], ["rule", "path"]), [format!("invalid-manifest {MANIFEST}")]);
}

#[test]
fn lint_checks_every_skill_in_a_plugins_archive() {
    let project = kit("Write it.\n");
    project
        .write("skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Use when the user says tidy.\n---\n```sh\nls\n");
    pack(&project, &AS_PLUGIN, 0);
    let run = project.run(&["lint", "dist/kit.zip", "--format", "json"]);
    assert_eq!(run.findings(), ["warning unclosed-fence dist/kit.zip/skills/tidy/SKILL.md:5"]);
    assert_eq!(each(&run.json()["skills"], ["name"]), ["report", "tidy"]);
}

#[test]
fn a_tracked_file_in_the_output_folder_ships_and_the_output_does_not() {
    let project = kit("Write it.\n");
    let servers = json!({"mcpServers": {"db": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/dist/server.js"]}}});
    commit(project.write(".mcp.json", servers.to_string()).write("dist/server.js", "serve();\n"));
    for _ in 0..2 {
        pack(&project, &["--as", "plugin", "--strict"], 0);
        assert_eq!(
            entries(&project, "dist/kit.zip"),
            [MANIFEST, ".mcp.json", "dist/server.js", "skills/report/SKILL.md"]
        );
    }
}

#[test]
fn untracked_hidden_and_local_files_stay_out_but_a_manifest_ships() {
    let project = Project::new();
    commit(project.skill("skills/report", "", "Write it.\n"));
    project.write(MANIFEST, r#"{"name": "kit"}"#);
    for path in
        [".dev.vars", ".env_local", ".env-prod", ".docker/config.json", "CLAUDE.local.md", ".claude/worktrees/x/a"]
    {
        project.write(path, "private\n");
    }
    pack(&project, &["--as", "plugin", "--strict"], 0);
    assert_eq!(entries(&project, "dist/kit.zip"), [MANIFEST, "skills/report/SKILL.md"]);
}

#[test]
fn a_whole_archive_is_not_replaced_by_one_that_lacks_a_skill() {
    let project = existing();
    pack(&project, &AS_PLUGIN, 0);
    let whole = sha256(&project, "dist/kit.zip");
    let run = pack(project.skill("extra/notes", "", "See [it](references/gone.md).\n"), &AS_PLUGIN, 1);
    assert!(run.stdout.contains("`notes` fails, and the earlier archive has it"), "{}", run.stdout);
    assert_eq!(sha256(&project, "dist/kit.zip"), whole);
}

#[test]
fn a_manifest_that_cannot_be_read_stops_the_run() {
    for manifest in [vec![b' '; 9 << 20], b"{\"name\": \"kit\", \"description\": \"caf\xe9\"}".to_vec()] {
        let project = existing();
        assert!(
            pack(project.write(MANIFEST, manifest), &AS_PLUGIN, 2)
                .stderr
                .contains("cannot read .claude-plugin/plugin.json")
        );
        assert!(!project.path("dist").exists());
    }
}
