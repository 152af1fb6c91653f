//! The ways of saving a host's own files. Those that count as refused are the ones that the real host refuses.

use serde_json::json;

use super::{doctor, machine, statuses};
use crate::files::encodings::{Save, VARIANTS, latin_1};
use crate::support::Project;

const UTF16: [&str; 2] = ["UTF-16 from Windows", "UTF-16 big-endian"];

/// Each variant gives the clean file's result, or else it is among `refused` and the report says what to do.
#[track_caller]
fn assert_refuses_only(machine: &Project, host: &str, path: &str, text: &str, refused: &[&str]) {
    let clean = statuses(machine.write(path, text), host);
    for (variant, save) in VARIANTS.into_iter().chain([("Latin-1", latin_1 as Save)]) {
        let is_refused = refused.contains(&variant);
        assert_eq!(statuses(machine.write(path, save(text)), host) != clean, is_refused, "{path}: {variant}");
        let run = doctor(machine, &["--target", host]);
        assert_eq!((run.stdout + &run.stderr).contains("save it as UTF-8"), is_refused, "{path}: {variant}");
    }
    machine.write(path, text);
}

#[test]
fn claude_code_reads_its_settings_in_more_encodings_than_its_plugin_lists() {
    let (machine, host) = (machine(), "claude-code");
    machine.skill("market/kit/skills/notes", "", "");
    let known = json!({ "m": { "source": { "source": "directory" }, "installLocation": machine.path("market") } });
    let files = [
        (
            "home/.claude/settings.json",
            json!({ "env": { "A": "é" }, "enabledPlugins": { "kit@m": true } }),
            &UTF16[1..],
        ),
        ("home/.claude/plugins/known_marketplaces.json", known, &["BOM", UTF16[0], UTF16[1]]),
        (
            "market/.claude-plugin/marketplace.json",
            json!({ "owner": { "name": "Zoé" }, "plugins": [{ "name": "kit", "source": "./kit" }] }),
            &UTF16,
        ),
    ];
    for (path, json, _) in &files {
        machine.write(path, json.to_string());
    }
    assert_eq!(statuses(&machine, host), ["kit:notes plugin listed"]);
    for (path, json, refused) in files {
        assert_refuses_only(&machine, host, path, &format!("{json:#}\n"), refused);
    }
}

#[test]
fn codex_reads_only_utf8() {
    let (machine, root) = (machine(), "home/.codex/plugins/cache/m/kit/1.0.0");
    let (manifest, text) = (format!("{root}/.codex-plugin/plugin.json"), r#"{"name": "kit", "description": "é"}"#);
    machine.skill(&format!("{root}/skills/notes"), "", "").write(&manifest, text);
    let config = "# é\n[plugins.'kit@m']\nenabled = true\n";
    assert_refuses_only(&machine, "codex", "home/.codex/config.toml", config, &[UTF16[0], UTF16[1], "Latin-1"]);
    assert_refuses_only(&machine, "codex", &manifest, text, &["BOM", UTF16[0], UTF16[1], "Latin-1"]);
}
