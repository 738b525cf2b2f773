//! Checks that the crate's top-level modules have no import cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// Maps each top-level module to the names that it imports from the crate root.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Returns the first segment of each path that follows `prefix` in `source`, outside comment lines.
fn find_imports(source: &str, prefix: &str) -> BTreeSet<String> {
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    let code: String = source.lines().filter(is_code).collect();
    let mut names = BTreeSet::new();
    let mut add_name = |path: &str| {
        let mut segments = path
            .trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        names.extend(
            segments
                .next()
                .filter(|name| !name.is_empty())
                .map(str::to_owned),
        );
    };
    for path in code.split(prefix).skip(1) {
        add_name(path);
        let mut depth = 0;
        for (index, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (..=0, _) => break,
                (1, '{' | ',') => add_name(&path[index + 1..]),
                _ => {}
            }
        }
    }
    names
}

fn read_graph() -> Graph {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut graph = Graph::new();
    for entry in WalkDir::new(&root) {
        let entry = entry.unwrap();
        let path = entry.path().strip_prefix(&root).unwrap();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let module = path.iter().next().unwrap().to_str().unwrap();
        let module = module.trim_end_matches(".rs");
        let depth = entry.depth() - usize::from(path.ends_with("mod.rs"));
        let source = fs::read_to_string(entry.path()).unwrap();
        let imports = graph.entry(module.to_owned()).or_default();
        imports.extend(find_imports(&source, "crate::"));
        imports.extend(find_imports(&source, &"super::".repeat(depth)));
        imports.remove(module);
    }
    graph
}

/// Returns a cycle that extends `path`, as module names with the first repeated at the end.
fn find_cycle<'a>(graph: &'a Graph, path: &[&'a str]) -> Option<Vec<&'a str>> {
    graph.get(*path.last()?)?.iter().find_map(|import| {
        let extended = [path, &[import]].concat();
        match path.iter().position(|module| module == import) {
            Some(index) => Some(extended[index..].to_vec()),
            None => find_cycle(graph, &extended),
        }
    })
}

#[test]
fn top_level_modules_have_no_import_cycle() {
    let graph = read_graph();
    assert!(graph["api"].contains("turn"), "no imports were found");
    if let Some(cycle) = graph
        .keys()
        .find_map(|module| find_cycle(&graph, &[module]))
    {
        panic!("import cycle: {}", cycle.join(" -> "));
    }
}

#[test]
fn finds_plain_grouped_and_inline_paths_outside_comments() {
    let source = "use crate::a::X;\nuse crate::{\n b,\n c::{x, y},\n d,\n};\n// crate::z\ncrate::e::f(g, h);";
    assert_eq!(
        Vec::from_iter(find_imports(source, "crate::")),
        ["a", "b", "c", "d", "e"]
    );
}
