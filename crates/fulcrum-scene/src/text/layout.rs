//! Writes YAML as a person would: whatever fits goes on one line, and each item of a list of
//! maps starts a line of its own. YAML libraries choose a style by type, and not by width.

use std::borrow::Cow;
use std::fmt::Write;

use serde::Serialize;

use super::node::Node;
use super::source::MAX_FILE_MIB;
use super::yaml::MAX_DEPTH;

/// Lines are kept to this many bytes, unless one value is longer.
const WIDTH: usize = 100;
/// YAML needs a `?` before a key of more than 1,024 characters.
const LONG_KEY: usize = 1000;

/// The text of a value that is a map, or why it has none.
pub(crate) fn to_yaml(value: &impl Serialize) -> Result<String, String> {
    let node = Node::new(value).map_err(|error| error.to_string())?;
    if node.depth() > MAX_DEPTH {
        return Err(format!("its values nest more than {MAX_DEPTH} levels deep"));
    }
    let mut writer = Writer(String::new());
    writer.block(&node, 0);
    if writer.0.len() as u64 >= MAX_FILE_MIB << 20 {
        return Err(format!("it would be larger than the limit of {MAX_FILE_MIB} MiB"));
    }
    Ok(writer.0 + "\n")
}

struct Writer(String);

impl Writer {
    fn new_line(&mut self, indent: usize) {
        self.0.push('\n');
        self.0.extend(std::iter::repeat_n(' ', indent));
    }

    /// Writes a list or a map over several lines, the first of which has been started.
    fn block(&mut self, node: &Node, indent: usize) {
        match node {
            Node::Map(entries) => {
                for (i, (key, value)) in entries.iter().enumerate() {
                    if i > 0 {
                        self.new_line(indent);
                    }
                    self.entry(key, value, indent);
                }
            }
            Node::List(items) => {
                for (i, item) in items.iter().enumerate() {
                    if i > 0 {
                        // A blank line sets the scene's own entities apart.
                        self.0.extend((indent == 2).then_some('\n'));
                        self.new_line(indent);
                    }
                    self.0.push('-');
                    if is_filled_map(item) || !self.one_line(item, indent + 1, indent + 2) {
                        self.0.push(' ');
                        self.block(item, indent + 2);
                    }
                }
            }
            Node::Plain(_) | Node::Text(_) => _ = flow(node, &mut self.0, usize::MAX),
        }
    }

    fn entry(&mut self, key: &str, value: &Node, indent: usize) {
        let key = scalar(key);
        if key.len() > LONG_KEY {
            self.0 += "? ";
            self.0 += &key;
            self.new_line(indent);
        } else {
            self.0 += &key;
        }
        self.0.push(':');
        if !self.one_line(value, indent + key.len() + 1, indent + 2) {
            self.new_line(indent + 2);
            self.block(value, indent + 2);
        }
    }

    /// Writes a value that starts on this line, at `column`, unless it is better as a block.
    fn one_line(&mut self, node: &Node, column: usize, indent: usize) -> bool {
        let start = self.0.len();
        self.0.push(' ');
        match node {
            Node::Text(text) if suits_literal(text) => self.literal(text, indent),
            Node::Plain(_) | Node::Text(_) => self.block(node, indent),
            // However deep, a point or an empty value stays on its line.
            _ if flow(node, &mut self.0, start + WIDTH.saturating_sub(column).max(40)) => {}
            Node::List(items) if items.iter().all(|item| matches!(item, Node::Plain(_))) => {
                self.0.truncate(start + 1);
                self.rows(items, indent);
            }
            _ => {
                self.0.truncate(start);
                return false;
            }
        }
        true
    }

    /// A long list of numbers, as many to a line as fit.
    fn rows(&mut self, items: &[Node], indent: usize) {
        self.0.push('[');
        let mut column = WIDTH;
        for item in items {
            let Node::Plain(number) = item else { continue };
            if column + number.len() + 2 > WIDTH {
                self.new_line(indent);
                column = indent;
            } else {
                self.0.push(' ');
            }
            self.0 += number;
            self.0.push(',');
            column += number.len() + 2;
        }
        self.0.pop();
        self.0.push(']');
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.0 += if text.ends_with('\n') { "|" } else { "|-" };
        for line in text.lines() {
            self.new_line(if line.is_empty() { 0 } else { indent });
            self.0 += line;
        }
    }
}

fn is_filled_map(node: &Node) -> bool {
    matches!(node, Node::Map(entries) if !entries.is_empty())
}

/// Appends a value on one line. Gives up once `out` is longer than `limit`, or at a part that needs lines.
fn flow(node: &Node, out: &mut String, limit: usize) -> bool {
    let part = |i: usize, key: Option<&str>, value: &Node, out: &mut String| {
        *out += if i > 0 { ", " } else { "" };
        if let Some(key) = key {
            *out += &scalar(key);
            *out += ": ";
        }
        !matches!(value, Node::Text(text) if suits_literal(text)) && flow(value, out, limit)
    };
    match node {
        Node::Plain(text) => *out += text,
        Node::Text(text) => *out += &scalar(text),
        Node::List(items) => {
            out.push('[');
            if !items.iter().enumerate().all(|(i, item)| !is_filled_map(item) && part(i, None, item, out)) {
                return false;
            }
            out.push(']');
        }
        Node::Map(entries) => {
            out.push('{');
            if !entries.iter().enumerate().all(|(i, (key, value))| part(i, Some(key), value, out)) {
                return false;
            }
            out.push('}');
        }
    }
    out.len() <= limit
}

/// Whether a character would be lost, changed or invisible if it were written as it is.
fn needs_escape(c: char) -> bool {
    c.is_control() || (c.is_whitespace() && c != ' ') || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether text of several lines reads back the same from a `|` block, even after an editor has
/// trimmed the ends of its lines.
fn suits_literal(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && text.split('\n').all(|line| !line.ends_with([' ', '\t']) && !line.contains(|c| c != '\t' && needs_escape(c)))
}

/// Text, in quotes unless every version of YAML reads it as the same text without them.
fn scalar(text: &str) -> Cow<'_, str> {
    const WORDS: [&str; 12] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf", "infinity"];
    let is_plain = (text.starts_with(|c: char| c.is_alphabetic() || c == '_') || text.starts_with("../"))
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " _-./()".contains(c))
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain {
        return text.into();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\t' | '\r' => quoted.extend(c.escape_default()),
            _ if needs_escape(c) => _ = write!(quoted, "\\u{:04x}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    (quoted + "\"").into()
}
