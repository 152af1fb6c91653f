//! The comment for a pull request.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;

const MARKUP: &str = "` EVIL `` [EVIL](https://evil.example) ![EVIL](x) <img src=EVIL> @EVIL #1 | EVIL ** ~~ \\";

fn comment(project: &Project) -> String {
    let comment = project.run(&["diff", "main", "--format", "markdown"]).stdout;
    assert!(comment.starts_with("<!-- skillcheck diff -->\n"), "{comment}");
    comment
}

#[test]
fn text_from_a_skill_is_only_in_code_spans() {
    let project = with_one_skill();
    let backticks = "`".repeat(200);
    let text = format!(
        "---\nname: '{MARKUP}'\ndescription: 'Writes {backticks} {MARKUP}'\n'{MARKUP}': \"a\\n\\n# EVIL\"\n---\n"
    );
    project.write("skills/report/SKILL.md", text + "<!-- EVIL\n\n@EVIL -->\n[a](<@EVIL`.md>)\n");
    project.write("skills/report/@EVIL`.sh", "").write("skills/.skillignore", MARKUP.replace('\\', ""));

    let (comment, mut in_code) = (comment(&project), 0);
    for event in Parser::new_ext(comment.split_once('\n').unwrap().1, Options::all()) {
        match event {
            Event::Code(code) => in_code += usize::from(code.contains("EVIL")),
            Event::Text(text) => assert!(!text.contains("EVIL") && !text.contains(['@', '#', '*', '~', '`']), "{text}"),
            Event::Start(
                Tag::Heading { .. } | Tag::Paragraph | Tag::List(_) | Tag::Item | Tag::Strong | Tag::Strikethrough,
            ) => {}
            Event::End(_) => {}
            other => panic!("{other:?} in {comment}"),
        }
    }
    assert!(in_code > 5, "{comment}");
}

#[test]
fn a_secret_in_a_description_is_masked_before_it_is_split() {
    let project = Project::new();
    let text = |end| format!("---\nname: report\ndescription: Use ghp_{end}.\n---\nGo.\n");
    commit(project.write("report/SKILL.md", text("none")));
    project.write("report/SKILL.md", text("R7kQ2mXv9LpT4wZc8NbY3hJd6FsA1uGe5KoW"));
    assert!(!(comment(&project) + &diff(&project, &["main"]).stdout).contains("R7kQ2m"));
}

#[test]
fn a_long_comment_is_cut_and_keeps_what_matters() {
    let project = with_one_skill();
    for index in 0..80 {
        let text = format!("---\nname: a{index}\ndescription: {}\n---\nGo.\n", "Use when asked. ".repeat(60));
        project.write(&format!("skills/a{index}/SKILL.md"), text);
    }
    let comment = comment(project.skill("skills/report", "allowed-tools: Bash(*)\n", "Write it.\n"));
    assert!(comment.len() < 65_536 && comment.contains("`Bash(*)`") && comment.contains("more lines do not fit"));
}
