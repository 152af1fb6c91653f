//! The hooks in a skill's frontmatter.

use std::path::Path;

use super::commands::project_roots;
use super::{manifests, shapes};
use crate::frontmatter::yaml::{MapEntry, Node, Type};
use crate::hosts::claude_code::{names, tools};
use crate::hosts::condition::{Plugin, Setting};
use crate::package::plugin::shape::ShapeProblem;
use crate::package::plugin::{Mistake, MistakeKind, ProgramProblem, programs, schema};
use crate::paths;
use crate::rules::rule::rule;
use crate::rules::{Check, Context, Finding, Fix, Rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, quote};

pub const INVALID_HOOK: Rule = rule!("invalid-hook", Check::Skill(invalid_hook));

fn invalid_hook(context: &Context) -> Vec<Finding> {
    let Some(hooks) = context.skill.frontmatter.get("hooks") else { return Vec::new() };
    if !matches!(hooks.kind(), Type::Map | Type::Null | Type::Unreadable) {
        let cause = format!("`hooks` is {}, not a map of events", hooks.kind().noun());
        let finding = Finding::on_hosts(Setting::InvalidHook { is_guard: true }, cause)
            .subject(["hooks"])
            .at(context.start_of(hooks), "");
        return vec![finding.help("write an event such as `PreToolUse:` below it, with a list of entries")];
    }
    let of_events = hooks.entries().iter().flat_map(|event| in_event(context, event));
    of_events.chain(tools::hook_handlers(hooks).flat_map(|(_, handler)| in_handler(context, handler))).collect()
}

fn in_event(context: &Context, event: &MapEntry) -> Vec<Finding> {
    let name = event.name();
    let invalid = Setting::InvalidHook { is_guard: names::GUARD_EVENTS.contains(&name) };
    if !names::hook_events().any(|known| known == name) {
        let near = words::nearest(name, names::hook_events());
        let cause = format!("{} is not a {}hook event", quote(name), if near.is_some() { "" } else { "known " });
        let finding = Finding::on_hosts(if near.is_some() { invalid } else { Setting::Undocumented }, cause);
        let help = near.map_or("use an event such as `PreToolUse`, `PostToolUse` or `Stop`".to_owned(), |near| {
            format!("write `{near}`")
        });
        let fix = near.map(|near| {
            Fix::unsafe_edits(format!("Rename to `{near}`"), [Edit::replace(event.key.span.clone(), near)])
        });
        return vec![finding.subject([name]).at(context.start_of(&event.key), "").help(help).fix(fix)];
    }
    if event.value.any(&mut |node| node.kind() == Type::Unreadable) || event.value.kind() == Type::Null {
        return Vec::new();
    }
    let json = shapes::to_json(&event.value);
    let findings = schema::HOOK_GROUPS.mismatches(&json).into_iter().map(|mismatch| {
        let span = lines::first_line_of(context.skill.text(), &shapes::locate(&event.value, &mismatch));
        let kind = mismatch.path.get(..3).and_then(|path| json.pointer(&format!("/{}/type", path.join("/")))?.as_str());
        let subject = match (mismatch.path.get(3), kind) {
            (None, _) => vec![name.to_owned()],
            (Some(key), Some(kind)) if mismatch.problem == ShapeProblem::Missing => vec![kind.to_owned(), key.clone()],
            (Some(key), _) => vec![key.clone()],
        };
        let (problem, help) = shapes::describe(&mismatch);
        let cause = format!("{} {problem}", quote(&mismatch.below(&["hooks", name]).place()));
        Finding::on_hosts(invalid, cause).subject(subject).at(span, "").help(help)
    });
    findings.collect()
}

fn in_handler(context: &Context, handler: &Node) -> Vec<Finding> {
    let (skill, location) = (context.skill, &context.skill.root.location);
    let arguments = handler.get("args").map_or(&[][..], Node::items);
    let span_of = |part: &str| {
        let node = handler
            .get("command")
            .into_iter()
            .chain(arguments)
            .find(|it| it.text().is_some_and(|text| text.contains(part)))?;
        Some(context.span_in(node, part))
    };
    if let Some(span) = [names::SKILL_DIR, "$CLAUDE_SKILL_DIR/"].into_iter().find_map(span_of) {
        let finding =
            Finding::on_hosts(Setting::VariableInHook, "a hook uses `${CLAUDE_SKILL_DIR}`").subject([names::SKILL_DIR]);
        return vec![
            finding
                .at(span, "")
                .help("use `${CLAUDE_PLUGIN_ROOT}`: in a hook it is the plugin's folder, or else the skill's"),
        ];
    }
    let plugin = location.plugin.as_deref().filter(|_| location.plugin_name.is_some());
    let root = plugin.map_or_else(|| skill.locate("."), Path::to_owned);
    let json = shapes::to_json(handler);
    let mut mistakes =
        skill.project().map(|project| programs::in_program(project, &root, &json, true)).unwrap_or_default();
    let relative = programs::relative_script(&programs::commands_of(&json, true));
    let mut help = None;
    if let Some(path) = relative.filter(|path| skill.files.get(path).is_some()) {
        help = Some(format!("write `\"{}/{}\"`", names::PLUGIN_ROOT, paths::relative(&skill.locate(&path), &root)));
        let kind = MistakeKind::Program {
            text: String::new(),
            path,
            problem: ProgramProblem::Relative,
            is_hook: true,
            has_shell: true,
        };
        mistakes = vec![Mistake { kind, condition: Plugin::RelativePathInHook, entry: None }];
    }
    let findings = mistakes.iter().filter_map(|mistake| {
        let MistakeKind::Program { path, problem, .. } = &mistake.kind else { return None };
        let is_right = match problem {
            ProgramProblem::Relative => project_roots(skill).any(|root| skill.project_has(&root.join(path))),
            // A skill that is in no plugin here may be put into one for its release.
            ProgramProblem::Missing => plugin.is_none(),
            ProgramProblem::NotExecutable | ProgramProblem::Unquoted => false,
        };
        let finding = manifests::describe(mistake).at(span_of(path).unwrap_or_else(|| context.start_of(handler)), "");
        (!is_right).then(|| match &help {
            Some(help) => finding.help(help),
            None => finding,
        })
    });
    findings.collect()
}
