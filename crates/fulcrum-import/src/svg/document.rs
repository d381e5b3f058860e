//! An SVG file's XML: read leniently, and searched for what the SVG library would drop without a word.

use std::collections::{BTreeMap, HashMap};
use std::str::FromStr;

use fulcrum_scene::{Diagnostic, Source};
use usvg::roxmltree::{Document, Error, Node, NodeId};
use usvg::{ImageHrefResolver, Resolvers, Tree};

use crate::xml;

const SVG: &str = "http://www.w3.org/2000/svg";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
const MAX_DEPTH: u32 = 200;
/// The most that a drawing may weigh with every `use` written out.
const MAX_EXPANDED_MIB: usize = 256;

/// The elements and attributes that give shapes their form.
const NAMES: &str = "svg g defs use symbol style path rect circle ellipse line polyline polygon \
    viewBox width height x y cx cy r rx ry x1 y1 x2 y2 d points transform id class fill fill-rule stroke display";
const LENGTHS: [&str; 13] = ["width", "height", "x", "y", "cx", "cy", "r", "rx", "ry", "x1", "y1", "x2", "y2"];

/// The drawing with its styles, units and references resolved, and Inkscape's label for each id.
pub(super) fn parse(
    source: &Source,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Tree, BTreeMap<String, String>), Diagnostic> {
    let text = respelled(&xml(source, source.text())?);
    let document = xml(source, &text)?;
    let elements = || document.descendants().filter(is_svg);
    let ids = elements().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let weight = Scale { ids, weights: HashMap::new() }.weigh(document.root_element(), 0);
    match weight {
        None => return Err(source.diagnostic(format!("elements nest deeper than the limit of {MAX_DEPTH}"))),
        Some(bytes) if bytes >> 20 >= MAX_EXPANDED_MIB => {
            let message =
                format!("with each `use` written out, the drawing is over the limit of {MAX_EXPANDED_MIB} MiB");
            return Err(source.diagnostic(message));
        }
        Some(_) => {}
    }

    let mut losses = BTreeMap::new();
    for node in elements() {
        if let Some(loss) = loss(node) {
            losses.entry(loss).or_insert((node, 0)).1 += 1;
        }
    }
    for (loss, (first, count)) in losses {
        let at = document.text_pos_at(first.range().start);
        let message = if count == 1 { loss } else { format!("{loss} ({count} in all)") };
        warnings.push(source.diagnostic(message).at(at.row as usize, at.col as usize));
    }
    warnings.sort_by_key(|warning| warning.position);

    // The default resolvers would open the files that images name.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let tree = Tree::from_xmltree(&document, &usvg::Options::default(), &Resolvers { image_href });
    let tree = tree.map_err(|error| {
        source.diagnostic(match error {
            usvg::Error::InvalidSize => "the drawing's width and height must be more than zero".into(),
            usvg::Error::ParsingFailed(Error::NodesLimitReached) => "the drawing has over a million elements".into(),
            usvg::Error::ParsingFailed(Error::NoRootNode) => format!("the root element's `xmlns` must be {SVG}"),
            other => other.to_string(),
        })
    })?;
    let label = |node: Node| Some((node.attribute("id")?.into(), node.attribute((INKSCAPE, "label"))?.into()));
    Ok((tree, elements().filter_map(label).collect()))
}

fn is_svg(node: &Node) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG))
}

/// The text, with [`NAMES`] in the letter case that SVG asks for. Every position stays as it was.
fn respelled(document: &Document) -> String {
    let original = document.input_text();
    let mut text = original.to_string();
    let mut respell = |name: &str, start: usize| {
        let range = start..start + name.len();
        let proper = NAMES.split(' ').find(|proper| proper.eq_ignore_ascii_case(name));
        if let Some(proper) = proper.filter(|&proper| proper != name && original.get(range.clone()) == Some(name)) {
            text.replace_range(range, proper);
        }
    };
    for node in document.descendants().filter(is_svg) {
        let (name, range) = (node.tag_name().name(), node.range());
        respell(name, range.start + 1);
        if let Some(end_tag) = original[range.clone()].rfind("</") {
            respell(name, range.start + end_tag + 2);
        }
        node.attributes().for_each(|attribute| respell(attribute.name(), attribute.range().start));
    }
    text
}

fn link<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == "href").map(|attribute| attribute.value())
}

/// What is lost of an element, if anything.
fn loss(node: Node) -> Option<String> {
    let element = node.tag_name().name();
    match element {
        "text" | "flowRoot" => return Some("skipped text; convert it to paths to keep it".into()),
        "image" | "foreignObject" => return Some(format!("skipped `{element}`")),
        "use" if link(node).is_some_and(|link| !link.trim().starts_with('#')) => {
            return Some("skipped a `use` of another file".into());
        }
        _ => {}
    }
    node.attributes().filter(|attribute| attribute.namespace().is_none()).find_map(|attribute| {
        let (name, value) = (attribute.name(), attribute.value().trim());
        let is_sound = match name {
            _ if matches!(value, "" | "auto" | "none") => true,
            "d" => svgtypes::PathParser::from(value).all(|segment| segment.is_ok()),
            "points" => svgtypes::NumberListParser::from(value).all(|number| number.is_ok()),
            "transform" => svgtypes::Transform::from_str(value).is_ok(),
            "viewBox" => svgtypes::ViewBox::from_str(value).is_ok(),
            _ => element == "tspan" || !LENGTHS.contains(&name) || svgtypes::Length::from_str(value).is_ok(),
        };
        let what = if matches!(name, "d" | "points") { "was read only up to its fault" } else { "was ignored" };
        (!is_sound).then(|| format!("an invalid `{name}` of a `{element}` {what}"))
    })
}

/// Weighs elements, since a few nested `use`s can stand for more shapes than fit in memory.
struct Scale<'a, 'text> {
    ids: HashMap<&'a str, Node<'a, 'text>>,
    weights: HashMap<NodeId, usize>,
}

impl<'a, 'text> Scale<'a, 'text> {
    /// In bytes, or `None` if it nests too deeply.
    fn weigh(&mut self, node: Node<'a, 'text>, depth: u32) -> Option<usize> {
        if let Some(&weight) = self.weights.get(&node.id()) {
            return Some(weight);
        }
        if depth > MAX_DEPTH {
            return None;
        }
        // An element that uses itself is not drawn again.
        self.weights.insert(node.id(), 0);
        let used = link(node).and_then(|link| self.ids.get(link.trim().strip_prefix('#')?)).copied();
        let mut weight = node.attributes().map(|attribute| attribute.value().len()).sum::<usize>() + 16;
        for part in node.children().filter(Node::is_element).chain(used) {
            weight = weight.saturating_add(self.weigh(part, depth + 1)?);
        }
        self.weights.insert(node.id(), weight);
        Some(weight)
    }
}
