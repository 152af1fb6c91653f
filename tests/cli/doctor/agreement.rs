//! What `doctor` says does not load is an error in `lint`.

use serde_json::json;

use super::{command, machine, run, statuses, write_json};
use crate::support::{Project, Run, skill_text};

fn lint(machine: &Project) -> Run {
    run(&mut command(machine, &["lint", "--format", "json"]))
}

#[test]
fn a_skill_file_with_another_name() {
    for name in ["SKILL.markdown", "forms.md"] {
        let (machine, path) = (machine(), format!(".claude/skills/forms/{name}"));
        machine.write(
            "project/.claude/skills/tidy/SKILL.md",
            "---\ndescription: Use when the user says tidy.\n---\nGo.\n",
        );
        machine.write(&format!("project/{path}"), skill_text("forms", "", "Fill it in.\n"));
        assert_eq!(
            statuses(&machine, "claude-code"),
            ["forms project not-listed wrong-file-name", "tidy project listed"]
        );
        assert_eq!(lint(&machine).findings(), [format!("error skill-file-name {path}")]);
    }
}

#[test]
fn a_component_in_an_entry_that_is_not_strict() {
    for (key, path) in [("commands", "./more"), ("outputStyles", "./more"), ("mcpServers", "./servers.json")] {
        let machine = machine();
        machine.skill("project/kit/skills/report", "", "Write it.\n");
        machine.write("project/kit/more/short.md", "Be brief.\n").write("project/kit/servers.json", "{}");
        write_json(&machine, "project/kit/.claude-plugin/plugin.json", json!({"name": "kit"}));
        let entry = json!({"name": "kit", "source": "./kit", "strict": false, key: path});
        let marketplace = json!({"name": "shop", "owner": {"name": "A"}, "plugins": [entry]});
        write_json(&machine, "project/.claude-plugin/marketplace.json", marketplace);
        let source = json!({"source": "directory", "path": machine.path("project")});
        let settings =
            json!({"enabledPlugins": {"kit@shop": true}, "extraKnownMarketplaces": {"shop": {"source": source}}});
        write_json(&machine, "home/.claude/settings.json", settings);

        let expected: &[&str] = match statuses(&machine, "claude-code")[0].as_str() {
            "kit:report plugin listed" => &[],
            "kit:report plugin not-listed plugin-broken" => {
                &["error invalid-manifest .claude-plugin/marketplace.json:1"]
            }
            other => panic!("{key}: {other}"),
        };
        assert_eq!(lint(&machine).findings(), expected, "{key}");
    }
}
