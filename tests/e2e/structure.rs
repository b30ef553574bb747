//! The code keeps to the table of modules in the architecture page.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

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

/// Each module's file by its path, such as `exec::queue`, without its unit tests.
fn files() -> BTreeMap<String, String> {
    let root = repository().join("src");
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let relative = path.strip_prefix(&root).unwrap().to_str().unwrap();
        if let Some(module) = relative.strip_suffix(".rs")
            && !module
                .split('/')
                .any(|part| ["tests", "templates"].contains(&part))
        {
            let text = fs::read_to_string(&path).unwrap();
            let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            files.insert(
                module.trim_end_matches("/mod").replace('/', "::"),
                text.to_owned(),
            );
        }
    }
    files
}

/// The full paths that the lines of a module name which start with `keywords`, such as `pub use`.
fn used_paths(module: &str, text: &str, keywords: &str) -> Vec<String> {
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^((?:pub )?use) ([\w:]+)::([^;]+);").unwrap());
    let mut paths = Vec::new();
    for found in LINE
        .captures_iter(text)
        .filter(|found| &found[1] == keywords)
    {
        let mut path: Vec<&str> = module.split("::").collect();
        for part in found[2].split("::") {
            match part {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                part => path.push(part),
            }
        }
        let names = found[3]
            .split(['{', '}', ','])
            .map(str::trim)
            .filter(|name| !name.is_empty());
        let full = |name| Vec::from_iter(path.iter().copied().chain([name])).join("::");
        paths.extend(names.map(|name| full(name).replace("::self", "")));
    }
    paths
}

/// The module that defines the item at `path`, past any `pub use`.
fn home<'a>(files: &'a BTreeMap<String, String>, path: &str) -> Option<&'a String> {
    if let Some((module, _)) = files.get_key_value(path) {
        return Some(module);
    }
    let (module, name) = path.rsplit_once("::")?;
    let (module, text) = files.get_key_value(module)?;
    let defines = LazyLock::new(|| Regex::new(&format!(r"(?-u)pub \w+ {name}\b")).unwrap());
    let mut exports = used_paths(module, text, "pub use").into_iter();
    let origin = exports.find_map(|export| match export.rsplit_once("::")? {
        (inner, "*") => home(files, inner).filter(|inner| defines.is_match(&files[*inner])),
        (_, exported) if exported == name => home(files, &export),
        _ => None,
    });
    origin.or(Some(module))
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let files = files();
    let mut imports = BTreeMap::new();
    for (module, text) in &files {
        let paths = used_paths(module, text, "use");
        let mut used = BTreeSet::from_iter(paths.iter().filter_map(|path| home(&files, path)));
        // A module names its own children with no `use`.
        let code = text
            .lines()
            .filter(|line| !line.starts_with("pub use") && !line.trim().starts_with("//"));
        let code = String::from_iter(code.flat_map(|line| [line, " "]));
        used.extend(files.keys().filter(|other| {
            let child = other.strip_prefix(&format!("{module}::"));
            child.is_some_and(|child| {
                [' ', '(', '&']
                    .iter()
                    .any(|lead| code.contains(&format!("{lead}{child}::")))
            })
        }));
        used.remove(module);
        imports.insert(module, used);
    }
    assert!(imports[&"exec::local".to_owned()].contains(&"model::job".to_owned()));
    while let Some(leaf) = imports.keys().copied().find(|module| {
        imports[module]
            .iter()
            .all(|used| !imports.contains_key(used))
    }) {
        imports.remove(leaf);
    }
    assert!(
        imports.is_empty(),
        "these are in a circle, or import one: {:?}",
        imports.keys()
    );
}
