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
        if ["lib", "main", "generated", "fuzzing"].contains(&module) {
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
