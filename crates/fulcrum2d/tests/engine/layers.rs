//! The source keeps to its layers. These tests read it as text, without its comments.

use std::path::Path;

/// Each imports only those before it.
const LAYERS: [&str; 8] = ["base", "geometry", "model", "broad_phase", "graph", "solver", "stages", "world"];

/// The same for the modules of `stages`. The first six are shared by the rest.
const STAGES: [&str; 19] = [
    "screen",
    "route",
    "review",
    "paths",
    "query",
    "seams",
    "presence",
    "drives",
    "drag",
    "limits",
    "pairs",
    "contacts",
    "structures",
    "areas",
    "reports",
    "impacts",
    "characters",
    "sensors",
    "sleep",
];

/// The types that own a world's state, and the one layer that may give each methods.
const OWNERS: [(&str, &str); 6] = [
    ("Model", "model"),
    ("BroadPhase", "broad_phase"),
    ("Graph", "graph"),
    ("Links", "graph"),
    ("Edit", "graph"),
    ("Solver", "solver"),
];

struct Source {
    /// The path of its module, from the crate's root.
    module: Vec<String>,
    /// Its words, and each other character but white space.
    tokens: Vec<String>,
}

impl Source {
    fn new(module: &str, text: &str) -> Self {
        let code = text.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n");
        let spaced: String = (code.chars())
            .flat_map(|it| if it.is_alphanumeric() || it == '_' { vec![it] } else { vec![' ', it, ' '] })
            .collect();
        Self {
            module: module.split('/').filter(|&name| name != "mod").map(Into::into).collect(),
            tokens: spaced.split_whitespace().map(Into::into).collect(),
        }
    }

    /// Each path that begins with `crate` or `super`, from the crate's root and up to its first brace.
    fn paths(&self) -> impl Iterator<Item = Vec<&str>> {
        let tokens = &self.tokens;
        (0..tokens.len() - 1).filter_map(move |start| {
            let begins = tokens[start + 1] == ":" && (start == 0 || tokens[start - 1] != ":");
            let mut path: Vec<&str> = match tokens[start].as_str() {
                "crate" if begins => Vec::new(),
                "super" if begins => self.module[..self.module.len() - 1].iter().map(String::as_str).collect(),
                _ => return None,
            };
            for step in tokens[start + 1..].chunks(3).take_while(|step| step[0] == ":" && step[1] == ":") {
                if step[2] == "super" { _ = path.pop() } else { path.push(&step[2]) }
            }
            Some(path)
        })
    }

    fn faults(&self) -> Vec<String> {
        let rank = |names: &[&str], name: &str| names.iter().position(|&it| it == name);
        let (layer, mut faults) = (self.module[0].as_str(), Vec::new());
        let own = rank(&LAYERS, layer).expect("every folder is a listed layer");
        // What is not named by its layer, such as a re-export at the root, could come from any.
        for path in self.paths().filter(|_| layer != "world") {
            let mut in_order = rank(&LAYERS, path[0]).is_some_and(|it| it <= own);
            if let ([_, stage, ..], ["stages", other, ..]) = (&self.module[..], &path[..]) {
                in_order &= rank(&STAGES, other).is_some_and(|it| Some(it) <= rank(&STAGES, stage));
            }
            faults.extend((!in_order).then(|| format!("imports {}", path.join("::"))));
        }
        if layer != "world" && self.tokens.iter().any(|it| it == "World") {
            faults.push("names World".into());
        }
        for header in self.tokens.split(|it| it == "impl").skip(1) {
            let header = header.split(|it| ["{", "(", ")", ";"].contains(&it.as_str())).next().unwrap();
            let foreign = OWNERS.iter().find(|&&(owner, home)| home != layer && header.iter().any(|it| it == owner));
            faults.extend(foreign.map(|(owner, _)| format!("adds methods to {owner}")));
        }
        faults
    }
}

fn sources(root: &Path, folder: &Path) -> Vec<Source> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    (paths.filter(|path| !path.ends_with("lib.rs")))
        .flat_map(|path| {
            if path.is_dir() {
                return sources(root, &path);
            }
            let module = path.strip_prefix(root).unwrap().with_extension("").to_str().unwrap().replace('\\', "/");
            vec![Source::new(&module, &std::fs::read_to_string(&path).unwrap())]
        })
        .collect()
}

#[test]
fn each_layer_keeps_to_itself_and_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let sources = sources(&root, &root);
    assert!(LAYERS.iter().all(|layer| sources.iter().any(|source| source.module[0] == *layer)));
    let faults = sources.iter().map(|source| (source.module.join("::"), source.faults()));
    assert_eq!(faults.filter(|(_, faults)| !faults.is_empty()).collect::<Vec<_>>(), []);
}

#[test]
fn each_way_out_of_a_layer_is_noticed() {
    for (module, text, faults) in [
        ("graph/pairs", "use crate::model::Model; use super::Links; // crate::solver::Solver, World", 0),
        ("graph/pairs", "use crate::solver::Solver;", 1),
        ("graph/pairs", "use crate::{model::Model, solver::Solver};", 1),
        ("graph/pairs", "fn f() { super::super::solver::solve(); }", 1),
        ("graph/mod", "use super::solver::Solver;", 1),
        ("graph/pairs", "use crate::Snapshot;", 1),
        ("stages/impacts/sweep", "use crate::stages::route::Route; use super::Scope;", 0),
        ("stages/route", "use super::impacts::Impacts;", 1),
        ("stages/route", "fn f(world: &World) {}", 1),
        ("stages/route", "impl Edit<'_> {}", 1),
        ("world/step", "impl<'a> crate::graph::Edit<'a> {}", 1),
    ] {
        assert_eq!(Source::new(module, text).faults().len(), faults, "{text}");
    }
}
