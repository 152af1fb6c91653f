//! Holds the code to the order of modules that `docs/architecture.md` gives.

use std::fs;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::repository;

#[test]
fn no_import_points_backward() {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split("` |").next());
    let order: Vec<&str> = cells.flat_map(|cell| cell.split("`, `")).collect();
    let rank = |module: &str| order.iter().position(|known| *known == module);
    let import = Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap();
    let mut backward = Vec::new();
    for entry in WalkDir::new(repository("src")).into_iter().flatten() {
        let Some(path) = entry.path().strip_prefix(repository("src")).unwrap().to_str().unwrap().strip_suffix(".rs")
        else {
            continue;
        };
        let module = path.split(['/', '\\']).next().unwrap();
        if ["lib", "main", "tests", "fuzzing"].contains(&module) {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("the page does not list `{module}`"));
        let text = fs::read_to_string(entry.path()).unwrap();
        for found in import.captures_iter(text.split("#[cfg(test)]\nmod tests {").next().unwrap()) {
            let later = found[1].split([' ', ',', '{', '}']).filter(|name| rank(name) > Some(own));
            backward.extend(later.map(|name| format!("{path} imports {name}")));
        }
    }

    assert_eq!(backward, [""; 0]);
}

/// Clippy keeps the standard library's file functions out of the rules. This keeps our own out.
#[test]
fn rules_reach_files_only_through_the_skill() {
    let import = Regex::new(r"\bfs::(\w+|\{)").unwrap();
    let mut others = Vec::new();
    for folder in ["src/rules", "src/hosts"] {
        for entry in WalkDir::new(repository(folder)).into_iter().flatten().filter(|entry| entry.file_type().is_file())
        {
            let text = fs::read_to_string(entry.path()).unwrap();
            let product = text.split("#[cfg(test)]").next().unwrap();
            let names = import.captures_iter(product).filter(|found| !["FileSource", "ReadError"].contains(&&found[1]));
            others.extend(names.map(|found| format!("{}: {}", entry.path().display(), &found[0])));
        }
    }
    assert_eq!(others, [""; 0]);
}
