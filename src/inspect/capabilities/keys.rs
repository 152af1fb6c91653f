//! The keys of manifests, hooks, servers and settings that are known to be harmless. Any other key is a capability, so
//! that a host's next feature is not missed.

use super::CapabilityKind;

use super::scan::Scan;
use crate::frontmatter::yaml::{self, Node, Type};
use crate::text::words;

/// These only describe a plugin, or choose among its own files, which are examined anyway.
const IN_MANIFEST: &str = "$schema name displayName description version author owner homepage repository license keywords \
    category tags strict metadata interface logo icon skills outputStyles themes rules renames";
/// These change how the host looks or writes, or only restrict it.
const IN_SETTINGS: &str = "model effortLevel outputStyle language theme attribution includeCoAuthoredBy cleanupPeriodDays \
    alwaysThinkingEnabled spinnerTipsEnabled spinnerVerbs companyAnnouncements respectGitignore disabledMcpjsonServers";
const IN_PERMISSIONS: &str = "allow deny ask disableBypassPermissionsMode";
const IN_HOOKS_FILE: &str = "$schema description version hooks";
/// What a hook or a server runs is a capability already.
const IN_HOOK: &str = "matcher hooks type command args url prompt timeout statusMessage description once async id";
const IN_SERVER: &str = "type command args url httpUrl headersHelper name description title note timeout \
    extensionToLanguage startupTimeout";

/// What an agent's file can widen, besides tools and hooks.
pub const RISKY_IN_FRONTMATTER: [&str; 2] = ["permissionMode", "mcpServers"];
/// npm runs these when the package is installed.
const INSTALL_SCRIPTS: [&str; 4] = ["preinstall", "install", "postinstall", "prepare"];

fn is_among(known: &str, key: &str) -> bool {
    known.split_ascii_whitespace().any(|it| it == key)
}

fn add_unknown(scan: &mut Scan, prefix: &str, map: &Node, known: &str) {
    for entry in map.entries().iter().filter(|entry| !is_among(known, entry.name())) {
        add_value(scan, &format!("{prefix}{}", entry.name()), &entry.value);
    }
}

/// A key of a manifest, of a marketplace's entry or of settings, that is not a component.
pub fn add_of_manifest(scan: &mut Scan, prefix: &str, key: &str, value: &Node) {
    if key == "permissions" && value.kind() == Type::Map {
        value.get("allow").into_iter().for_each(|allowed| scan.add_tools(allowed));
        add_unknown(scan, &format!("{prefix}permissions."), value, IN_PERMISSIONS);
    } else if !is_among(IN_MANIFEST, key) && !is_among(IN_SETTINGS, key) {
        add_value(scan, &format!("{prefix}{key}"), value);
    }
}

pub fn add_of_hooks_file(scan: &mut Scan, file: &Node) {
    add_unknown(scan, "", file, IN_HOOKS_FILE);
}

pub fn add_of_hooks(scan: &mut Scan, events: &Node) {
    for event in events.entries() {
        let groups = event.value.one_or_many().iter();
        for node in groups.flat_map(|group| group.get("hooks").into_iter().flat_map(Node::one_or_many).chain([group])) {
            add_unknown(scan, &format!("{} hook, ", words::head(event.name(), 100)), node, IN_HOOK);
        }
    }
}

pub fn add_of_server(scan: &mut Scan, label: &str, server: &Node) {
    add_unknown(scan, &format!("{label}, "), server, IN_SERVER);
}

/// One capability for each scalar in `node`, so that removing one of them gains nothing.
pub fn add_value(scan: &mut Scan, key: &str, node: &Node) {
    let key = words::head(key, 300);
    if let Some(text) = node.text().filter(|text| !text.is_empty()) {
        // A value such as a password has no form by which it could be recognised later.
        let (lower, is_variable) = (key.to_lowercase(), key.contains("env.") || key.contains("headers."));
        let names_it = |word: &&str| if is_variable { lower.contains(word) } else { lower.ends_with(word) };
        let is_credential = ["key", "token", "secret", "pass", "password", "auth"].iter().any(names_it);
        let text = if is_credential && !text.contains("${") { "(hidden)" } else { text };
        scan.add_action(CapabilityKind::Setting, &format!("{key}: {text}"), text, node.span.start);
    }
    node.items().iter().for_each(|item| add_value(scan, key, item));
    for entry in node.entries().iter().filter(|entry| !matches!(entry.name(), "description" | "title")) {
        add_value(scan, &format!("{key}.{}", entry.name()), &entry.value);
    }
}

/// `source` is a map in a marketplace's entry.
pub fn add_source(scan: &mut Scan, name: &str, source: &Node) {
    let field = |key: &str| source.get(key).and_then(Node::text);
    if field("source") == Some("local") {
        return;
    }
    let (pins, moving) = (["sha", "sha256", "version"], "ref");
    let place = source.entries().iter().filter(|entry| !pins.contains(&entry.name()) && entry.name() != moving);
    let place: Vec<&str> = place.filter_map(|entry| entry.value.text()).collect();
    let pin = match (pins.into_iter().find_map(field), field(moving)) {
        (Some(pin), _) => format!("pinned to {pin}"),
        (None, Some(branch)) => format!("at {branch}, which can move"),
        (None, None) => "not pinned".to_owned(),
    };
    let value = format!("{name} from {}, {pin}; its content was not examined", place.join(" "));
    scan.add_setting(CapabilityKind::RemotePlugin, &value, source.span.start);
}

pub fn add_install_scripts(scan: &mut Scan, package_json: &str) {
    let Ok(Some(root)) = yaml::parse(package_json, 0..package_json.len()) else { return };
    for script in root.get("scripts").into_iter().flat_map(Node::entries) {
        if let Some(command) = script.value.text().filter(|_| INSTALL_SCRIPTS.contains(&script.name())) {
            let value = format!("npm's {} script: {command}", script.name());
            scan.add_action(CapabilityKind::Hook, &value, command, script.value.span.start);
        }
    }
}
