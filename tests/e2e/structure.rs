//! The code keeps to the table of modules in the architecture page.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;

use crate::support::repository;

/// Each module, top first, with those that it may use.
fn documented() -> Vec<(String, BTreeSet<String>)> {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let section = page
        .split("## Modules")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let quoted = |cell: &str| Vec::from_iter(cell.split('`').skip(1).step_by(2).map(String::from));
    let row = |line: &str| {
        let cells: Vec<&str> = line.split('|').collect();
        let module = quoted(cells[1]).remove(0);
        let basics = ["model", "text"]
            .into_iter()
            .filter(|_| !["sandbox", "text"].contains(&module.as_str()));
        let allowed = quoted(cells[3])
            .into_iter()
            .chain(basics.map(String::from))
            .collect();
        (module, allowed)
    };
    section
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(row)
        .collect()
}

/// The text of each top-level module, without its unit tests.
fn sources() -> BTreeMap<String, String> {
    let root = repository().join("src");
    let mut modules = BTreeMap::<String, String>::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let relative = path.strip_prefix(&root).unwrap().to_str().unwrap();
        if relative.ends_with(".rs")
            && !relative.contains("tests")
            && !relative.contains("templates/")
        {
            let text = fs::read_to_string(&path).unwrap();
            let module = relative.split(['/', '.']).next().unwrap();
            *modules.entry(module.into()).or_default() +=
                text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        }
    }
    modules.retain(|name, _| !["lib", "main", "fuzzing"].contains(&name.as_str()));
    modules
}

#[test]
fn imports_go_one_way() {
    let (table, sources) = (documented(), sources());
    assert_eq!(
        BTreeSet::from_iter(table.iter().map(|(module, _)| module)),
        sources.keys().collect()
    );
    let import = Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap();
    for (row, (module, allowed)) in table.iter().enumerate() {
        let imports = import
            .captures_iter(&sources[module])
            .map(|found| found.get(1).unwrap().as_str());
        for used in imports.flat_map(|names| names.split(|c: char| !c.is_alphanumeric())) {
            if used != module && sources.contains_key(used) {
                assert!(allowed.contains(used), "{module} uses {used}");
                assert!(
                    table[row..].iter().any(|(below, _)| below == used),
                    "{used} is above {module}"
                );
            }
        }
    }
}

#[test]
fn only_the_sandbox_may_be_unsafe() {
    let lifting = sources()
        .into_iter()
        .filter(|(_, text)| text.contains("(unsafe_code"));
    assert_eq!(
        Vec::from_iter(lifting.map(|(module, _)| module)),
        ["sandbox"]
    );
}
