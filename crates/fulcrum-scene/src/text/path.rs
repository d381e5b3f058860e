//! Finds values in YAML text by the keys that lead to them. Scenes carry no line
//! numbers; the text is walked again only when there is an error to report.

use std::fmt;

use serde_saphyr::granit_parser::{Event, Parser};

use super::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Step {
    Key(String),
    Index(usize),
}

/// The way from the root of a document to one value: `entities[2].body.mass`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct KeyPath(Vec<Step>);

impl KeyPath {
    pub fn key(mut self, key: &str) -> Self {
        self.0.push(Step::Key(key.into()));
        self
    }

    pub fn index(mut self, index: usize) -> Self {
        self.0.push(Step::Index(index));
        self
    }

    pub fn join(mut self, tail: Self) -> Self {
        self.0.extend(tail.0);
        self
    }

    /// The line and column of the value or, if the text leaves it out or reaches it
    /// through an alias, of the nearest value around it.
    pub fn position(&self, source: &Source) -> Option<(usize, usize)> {
        let mut found = None;
        let mut depth = 0;
        walk(source.text(), |path, position| {
            if path.len() > depth && self.0.starts_with(path) {
                (found, depth) = (Some(position), path.len());
            }
            depth < self.0.len()
        });
        found
    }

    /// The innermost key of each node that starts at a line and column, outermost
    /// node first. A mapping and its first key start at the same place.
    pub fn keys_at(text: &str, position: (usize, usize)) -> Vec<String> {
        let mut keys = Vec::new();
        walk(text, |path, here| {
            if here == position {
                keys.extend(path.iter().rev().find_map(|step| match step {
                    Step::Key(key) => Some(key.clone()),
                    Step::Index(_) => None,
                }));
            }
            here <= position
        });
        keys
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(i, step)| {
            let slash = if i == 0 { "" } else { "/" };
            match step {
                Step::Key(key) => write!(f, "{slash}{key}"),
                Step::Index(index) => write!(f, "{slash}{index}"),
            }
        })
    }
}

impl Source {
    /// Whether the text has a YAML alias, which a save would write out in full.
    #[doc(hidden)]
    pub fn has_aliases(&self) -> bool {
        Parser::new_from_str(self.text()).map_while(Result::ok).any(|(event, _)| matches!(event, Event::Alias { .. }))
    }

    /// Offers the keys at the top level of a YAML or JSON document to `pick`, in
    /// order, and returns its first answer. It stops quietly at a syntax error.
    #[doc(hidden)]
    pub fn find_top_level_key<T>(&self, mut pick: impl FnMut(&str) -> Option<T>) -> Option<T> {
        let mut found = None;
        walk(self.text(), |path, _| {
            if let [Step::Key(key)] = path {
                found = pick(key);
            }
            found.is_none()
        });
        found
    }
}

/// Calls `visit` with the path and position of each key and each value, until it
/// returns false or the text stops making sense.
fn walk(text: &str, mut visit: impl FnMut(&[Step], (usize, usize)) -> bool) {
    struct Open {
        is_map: bool,
        nodes_seen: usize,
    }
    let mut open: Vec<Open> = Vec::new();
    let mut path = Vec::new();
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        if matches!(event, Event::MappingEnd { .. } | Event::SequenceEnd { .. }) {
            open.pop();
            path.truncate(open.len());
        }
        if !event.is_node() {
            continue;
        }
        let depth = open.len();
        if let Some(parent) = open.last_mut() {
            if !parent.is_map {
                path.truncate(depth - 1);
                path.push(Step::Index(parent.nodes_seen));
            } else if parent.nodes_seen.is_multiple_of(2) {
                path.truncate(depth - 1);
                path.push(Step::Key(event.scalar().map_or("", |(key, _)| key).into()));
            }
            parent.nodes_seen += 1;
        }
        if !visit(&path, (span.start.line(), span.start.col() + 1)) {
            return;
        }
        let is_map = matches!(event, Event::MappingStart { .. });
        if is_map || matches!(event, Event::SequenceStart { .. }) {
            open.push(Open { is_map, nodes_seen: 0 });
        }
    }
}
