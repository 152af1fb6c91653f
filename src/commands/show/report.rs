//! The report of `show`. A skill's own lines are printed behind a margin, so that they cannot be mistaken for ours.

use std::collections::BTreeSet;

use serde::Serialize;

use super::view::{HostEntry, TreeNode, View};
use crate::commands::tokens::report::Method;
use crate::commands::tokens::sets::{self, Listing};
use crate::hosts::{Outcome, Target};
use crate::inspect::capabilities::{Capabilities, Hook, NetworkHost};
use crate::output::safe_json::SafeJson;
use crate::output::style::{BOLD, DIM, RED, YELLOW, pad, paint};
use crate::output::width::Width;
use crate::text::lines;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number};
use crate::tokens::Tokenizer;

/// With more skills than this, bodies are left out, because they would hide the rest of the report.
const MAX_BODIES: usize = 20;

pub fn text(views: &[View], tokenizer: Tokenizer, has_arguments: bool, width: Width) -> SafeText {
    if views.is_empty() {
        return SafeText::default();
    }
    let hosts: Vec<Target> =
        Target::ALL.into_iter().filter(|host| views.iter().any(|view| view.host_entry.host == *host)).collect();
    let mut parts = Vec::new();
    for host in hosts {
        let host_views: Vec<&View> = views.iter().filter(|view| view.host_entry.host == host).collect();
        let listings = listings(&host_views);
        parts.push(entries(host, &host_views, &name_only(&listings), width));
        parts.push(sets::text(&listings, |budget| budget == host));
    }
    let shows_bodies = views.len() <= MAX_BODIES || has_arguments;
    for view in views {
        if shows_bodies {
            parts.extend([body(view, has_arguments, width), tree(view)]);
        }
        parts.push(capabilities(&view.cost.path, &view.capabilities));
    }
    if !shows_bodies {
        parts.push(safe!(
            "Bodies and references are not shown for over {} skills; run `skillcheck show PATH`.\n",
            MAX_BODIES
        ));
    }
    parts.push(Method::Offline(tokenizer).footnote());
    parts.retain(|part| !part.is_empty());
    width.wrap(&SafeText::join(parts, "\n"))
}

fn listings<'a>(views: &[&'a View]) -> Vec<Listing<'a>> {
    Listing::all(views.iter().filter(|view| view.host_entry.outcome != Outcome::Rejected).map(|view| &view.cost))
}

/// The paths of the skills whose descriptions a host drops to stay within its budget.
type NameOnly<'a> = BTreeSet<(Target, &'a str)>;

fn name_only<'a>(listings: &[Listing<'a>]) -> NameOnly<'a> {
    let reports = listings.iter().flat_map(|listing| &listing.budgets).filter(|it| it.usage.drops_descriptions);
    reports.flat_map(|report| report.truncated.iter().map(|skill| (report.host, skill.path))).collect()
}

/// The skill's line as the model gets it.
fn line(view: &View, name_only: &NameOnly) -> String {
    let HostEntry { host, entry, .. } = &view.host_entry;
    if name_only.contains(&(*host, &view.cost.path)) { entry.line_without_description() } else { entry.line() }
}

fn heading(title: &str, detail: &str) -> SafeText {
    safe!("{} {}\n", paint(BOLD, title), paint(DIM, safe!("({})", detail)))
}

fn in_margin(line: &str, width: Width) -> SafeText {
    let margin = safe!("  {}{}", paint(DIM, "│"), if line.is_empty() { "" } else { " " });
    safe!("{}\n", width.wrap_behind(&margin, &SafeText::lines(line)))
}

fn entries(host: Target, views: &[&View], name_only: &NameOnly, width: Width) -> SafeText {
    let tokens =
        views.iter().filter(|view| view.host_entry.unlisted_reason.is_none()).map(|view| view.cost.metadata).sum();
    let detail = format!("in every conversation; {}", counted(tokens, "token"));
    let mut text = heading(&format!("Listing in {}", host.title()), &detail);
    for view in views {
        let HostEntry { entry, unlisted_reason, notes, .. } = &view.host_entry;
        text += match unlisted_reason {
            Some(why) => safe!("  {} {}: {}\n", paint(RED, "not listed:"), entry.name, why),
            None => {
                let entry = SafeText::lines(&line(view, name_only));
                entry.as_str().replace('\n', "\n  ").lines().map(|line| in_margin(line, width)).collect()
            }
        };
        for note in notes {
            text += safe!("    {}\n", paint(YELLOW, note));
        }
    }
    if host == Target::Codex {
        text += safe!(
            "  Codex lists only names and paths while `omit_skill_descriptions` is on, which is the default in 0.177.3.\n"
        );
    }
    text
}

fn body(view: &View, has_arguments: bool, width: Width) -> SafeText {
    let mut detail = format!("when the skill is used; {}", counted(view.cost.body, "token"));
    let is_claude_code = view.host_entry.host == Target::ClaudeCode;
    if has_arguments && !is_claude_code {
        detail += "; arguments as Claude Code fills them in";
    }
    let mut text = heading(&format!("Body of {}", view.cost.path), &detail);
    let note = if is_claude_code {
        "← runs when the skill loads; not run here"
    } else {
        "← Claude Code would run this when the skill loads"
    };
    let mut commands = view.commands.iter().peekable();
    for (start, line) in lines::with_offsets(&view.body) {
        while commands.next_if(|span| span.end <= start).is_some() {}
        text += match commands.peek().filter(|span| span.start <= start + line.len()) {
            Some(span) => {
                let note = if span.start >= start { format!("  {note}") } else { String::new() };
                let command = safe!("{}{}", SafeText::lines(line), note);
                safe!("{}\n", paint(YELLOW, width.wrap_behind(&safe!("  ! "), &command)))
            }
            None => in_margin(line, width),
        };
    }
    text
}

fn tree(view: &View) -> SafeText {
    // Indentation stops here, so that a long chain of references does not make every line long.
    const MAX_DEPTH: usize = 8;
    if view.files.len() < 2 {
        return SafeText::default();
    }
    let mut text = heading(&format!("References of {}", view.cost.path), "on demand");
    text += safe!("{}\n", paint(DIM, "      tokens  hops  file"));
    let (mut guides, mut is_in_unreachable): (Vec<&str>, bool) = (Vec::new(), false);
    for TreeNode { file, kind, tokens, hops, is_last, .. } in &view.files {
        let mut indent = String::new();
        match hops {
            Some(0) => {}
            Some(hops) => {
                guides.truncate((*hops).min(MAX_DEPTH) - 1);
                indent = guides.concat() + if *is_last { "└─ " } else { "├─ " };
                guides.push(if *is_last { "   " } else { "│  " });
            }
            None if is_in_unreachable => {}
            None => {
                is_in_unreachable = true;
                text += safe!("{:20}{}\n", "", paint(DIM, "Not reachable from SKILL.md:"));
            }
        }
        let (size, hops) = (tokens.map_or((*kind).to_owned(), number), hops.map_or("-".to_owned(), number));
        text += safe!("  {:>10}  {:>4}  {}{}\n", size, hops, paint(DIM, indent), file.in_skill);
    }
    text
}

fn capabilities(path: &str, capabilities: &Capabilities) -> SafeText {
    const LABEL_WIDTH: usize = 22;
    let hook = |Hook { event, matcher, kind, action, .. }: &Hook| {
        let matcher = matcher.as_ref().map(|matcher| format!(" on {matcher}")).unwrap_or_default();
        format!("{event}{matcher}, {}: {action}", kind.as_deref().unwrap_or("as written"))
    };
    let host = |NetworkHost { host, files }: &NetworkHost| {
        let names = match &files[..] {
            [first, rest @ ..] if rest.len() > 1 => {
                vec![first.in_skill.clone(), format!("{} more", number(rest.len()))]
            }
            _ => files.iter().map(|file| file.in_skill.clone()).collect(),
        };
        format!("{host} ({})", words::list(names))
    };
    let mut facts: Vec<(&str, Vec<String>)> = vec![
        ("pre-approved tools", capabilities.allowed_tools.clone()),
        (
            "commands run at load",
            capabilities.commands.iter().map(|it| format!("line {}: {}", it.line, it.command)).collect(),
        ),
        ("hooks", capabilities.hooks.iter().map(hook).collect()),
        ("scripts", capabilities.scripts.iter().map(|file| file.in_skill.clone()).collect()),
        ("network hosts named", capabilities.network_hosts.iter().map(host).collect()),
    ];
    if !capabilities.not_examined.is_empty() {
        facts.push((
            "not examined",
            capabilities.not_examined.iter().map(|part| format!("{}: {}", part.what, part.why)).collect(),
        ));
    }
    let mut text = safe!("{}\n", paint(BOLD, safe!("What {} may do", path)));
    for (label, items) in facts {
        let mut lines = SafeText::default();
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                lines += safe!("\n  {}", pad("", LABEL_WIDTH));
            }
            // Only a command or a prompt has several lines. They are printed behind the margin.
            lines += SafeText::lines(item).map(|item| item.replace('\n', &format!("\n  {:LABEL_WIDTH$}│ ", "")));
        }
        text += safe!("  {}{}\n", pad(label, LABEL_WIDTH), if lines.is_empty() { paint(DIM, "none") } else { lines });
    }
    text
}

pub fn json(views: &[View], tokenizer: Tokenizer) -> SafeJson {
    #[derive(Serialize)]
    struct JsonShownSkill<'a> {
        path: &'a str,
        host: Target,
        outcome: Outcome,
        name: &'a str,
        description: &'a str,
        /// The whole line in the listing, after the budget is applied.
        entry: Option<String>,
        /// Characters of the description that the host cuts off.
        cut: usize,
        listed: bool,
        notes: Vec<&'a String>,
        body: &'a str,
        files: &'a [TreeNode],
        #[serde(flatten)]
        capabilities: &'a Capabilities,
    }
    #[derive(Serialize)]
    struct Show<'a> {
        tokenizer: Tokenizer,
        skills: Vec<JsonShownSkill<'a>>,
        listings: Vec<Listing<'a>>,
    }
    let listings = listings(&views.iter().collect::<Vec<_>>());
    let name_only = name_only(&listings);
    let skills = views.iter().map(|view @ View { host_entry, cost, body, files, capabilities, .. }| JsonShownSkill {
        path: &cost.path,
        host: host_entry.host,
        outcome: host_entry.outcome,
        name: &host_entry.entry.name,
        description: &host_entry.entry.description,
        entry: host_entry.unlisted_reason.is_none().then(|| line(view, &name_only)),
        cut: host_entry.entry.truncated_chars,
        listed: host_entry.unlisted_reason.is_none(),
        notes: host_entry.unlisted_reason.iter().chain(&host_entry.notes).collect(),
        body,
        files,
        capabilities,
    });
    crate::output::json::versioned(&Show { tokenizer, skills: skills.collect(), listings })
}
