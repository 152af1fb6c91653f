//! What each host is known to do with one mistake at a time, and what is not known.

use crate::support::{Project, assert_snapshot};

const HOSTS: [&str; 8] = ["claude-code", "codex", "gemini", "opencode", "vscode", "copilot-cli", "npx-skills", "spec"];

/// Whole files, with a letter for each of [`HOSTS`]: loads, altered, rejected, or `?` for unknown.
const FILES: [(&str, &[u8]); 6] = [
    ("arrrarrr", b"Do it.\n"),
    ("arrrarrr", b"\n---\nname: x\ndescription: Use when asked\n---\nDo it.\n"),
    ("lrrlallr", b"\xef\xbb\xbf---\nname: x\ndescription: Use when asked\n---\nDo it.\n"),
    ("llllllll", b"---\r\nname: x\r\ndescription: Use when asked\r\n---\r\nDo it.\r\n"),
    ("llrlllrl", b"--- \nname: x\ndescription: Use when asked\n---\nDo it.\n"),
    ("lrlllllr", b"---\nname: x\ndescription: Use when asked\n---\nVoil\xe0.\n"),
];

/// The folder and the frontmatter. `D` stands for a valid description, and `N` for a name of 65 characters.
const FIELDS: [(&str, &str, &str); 22] = [
    ("llrrllrr", "x", "D"),
    ("arraaarr", "x", "name: x"),
    ("araaaarr", "x", "name: x\ndescription: \"\""),
    ("llllallr", "x", "name: y\nD"),
    ("lllllllr", "Big", "name: Big\nD"),
    ("lllllral", "café", "name: café\nD"),
    ("lllrlrrl", "123", "name: 123\nD"),
    ("lrlllrlr", "N", "name: N\nD"),
    ("lallarlr", "x", "name: x\ndescription: LONG"),
    ("lllllrrr", "x", "name: x\ndescription: Use when: asked"),
    ("arlllrrr", "x", "name: x\ndescription: Use when: asked\n  or told"),
    ("arlrarrr", "x", "name: x\ndescription: \"Hi\" then more"),
    ("aaaaaaaa", "x", "name: x\ndescription: Fixes issue #12 fast"),
    ("alllllla", "x", "name: x\ndescription: Before --- after"),
    ("arlrarrr", "x", "name: x\ndescription: [a, b]"),
    ("lrlrlrrr", "x", "name: x\nD\nD"),
    ("lllrlrrr", "x", "name: x\nD\nargument-hint: [a] [b]"),
    ("lllllllr", "x", "name: x\nD\nallowed-tools: [Read, Grep]"),
    ("arllllll", "x", "name: x\nD\nmetadata: text"),
    // skills-ref refuses the next three for their keys, which the spec's text does not forbid.
    ("llllllll", "x", "name: x\nD\nversion: one"),
    ("laaallll", "x", "name: x\nD\ndisable-model-invocation: true"),
    ("lllllrll", "x", "name: x\nD\nargument-hint: [a]"),
];

fn outcomes(project: &Project, root: &str, path: &str) -> String {
    let report = project.run(&["hosts", "--format", "json", root]).json();
    let skill = report["skills"].as_array().unwrap().iter().find(|skill| skill["path"] == path).unwrap();
    HOSTS.map(|host| skill["hosts"][host]["outcome"].as_str().unwrap()[..1].replace('u', "?")).concat()
}

#[test]
fn each_mistake_has_its_known_outcomes() {
    let field_cases = FIELDS.map(|(expected, folder, fields)| {
        let fields = fields.replace("LONG", &"a".repeat(1_025)).replace('D', "description: Use when asked");
        let [folder, fields] = [folder, &fields].map(|text| text.replace('N', &"n".repeat(65)));
        (expected, folder, format!("---\n{fields}\n---\nDo it.\n").into_bytes())
    });
    let file_cases = FILES.map(|(expected, bytes)| (expected, "x".to_owned(), bytes.to_vec()));
    let wrong = file_cases.into_iter().chain(field_cases).filter_map(|(expected, folder, bytes)| {
        let found = outcomes(Project::new().write(&format!("{folder}/SKILL.md"), &bytes), ".", &folder);
        (found != expected).then(|| format!("{found}, not {expected}: {:?}", String::from_utf8_lossy(&bytes)))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_location_has_its_known_outcomes() {
    let project = Project::new();
    let text = |name| crate::support::skill_text(name, "", "Do it.\n");
    project.write(".agents/skills/low/skill.md", text("low")).write(".agents/skills/.dot/SKILL.md", text(".dot"));
    for folder in ["group/deep", "outer", "outer/inner"] {
        project.skill(&format!(".agents/skills/{folder}"), "", "Do it.\n");
    }
    let found = ["low", "group/deep", "outer/inner", ".dot"]
        .map(|folder| outcomes(&project, ".", &format!(".agents/skills/{folder}")));
    assert_eq!(found, ["rrrrrrrr", "rlrlrlll", "rlrlrrrl", "lrrllrlr"]);
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn each_symlink_has_its_known_outcomes() {
    use std::os::unix::fs::symlink;
    let project = Project::new();
    project.skill("store/folder", "", "Do it.\n");
    project.write(".agents/skills/file/real.md", crate::support::skill_text("file", "", "Do it.\n"));
    symlink("../../store/folder", project.path(".agents/skills/folder")).unwrap();
    symlink("real.md", project.path(".agents/skills/file/SKILL.md")).unwrap();
    let found = ["folder", "file"].map(|folder| outcomes(&project, ".agents", &format!(".agents/skills/{folder}")));
    assert_eq!(found, ["llllllrl", "lrllllll"]);
}

#[test]
fn one_skill_is_a_list_and_many_are_a_grid() {
    let project = Project::new();
    project.skill("skills/clean", "", "Do it.\n").skill(
        "skills/manual",
        "disable-model-invocation: true\n",
        "Do it.\n",
    );
    project.write("skills/colon/SKILL.md", "---\nname: colon\ndescription: Use when: asked\n  or told\n---\nDo it.\n");
    assert_snapshot("hosts_one", &project.run(&["hosts", "skills/colon"]).stdout);
    assert_snapshot("hosts_many", &project.run(&["hosts"]).stdout);
}

#[test]
fn a_hosts_own_keys_and_metadata_are_silent_where_it_is_meant_to_load() {
    let project = Project::new();
    project.skill(".hermes/skills/a", "version: 1.0.0\nplatforms: [macos]\n", "Do it.\n");
    project.skill("skills/b", "metadata:\n  openclaw:\n    primaryEnv: TOKEN\n", "Do it.\n");
    assert_eq!(project.findings(&["--ignore", "similar-descriptions"]), [""; 0]);
    let strict = project.findings(&["--target", "spec", "--select", "unknown-key,invalid-metadata"]);
    assert_eq!(
        strict,
        ["warning unknown-key .hermes/skills/a/SKILL.md:4", "warning invalid-metadata skills/b/SKILL.md:5"]
    );
}

#[test]
fn each_upload_host_has_its_own_limit_on_files() {
    let project = Project::new();
    project.skill("report", "", "Use assets/.\n");
    for (files, refusing) in [(0..200, &["claude-ai"][..]), (200..500, &["claude-ai", "openai-api"])] {
        for number in files {
            project.write(&format!("report/assets/{number}.bin"), "");
        }
        for target in ["claude-ai", "openai-api"] {
            assert_eq!(project.run(&["lint", "--target", target]).code == 1, refusing.contains(&target), "{target}");
        }
    }
}
