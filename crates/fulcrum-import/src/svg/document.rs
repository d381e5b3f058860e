//! From an SVG file's text to the SVG library's tree, within limits.

use std::collections::{BTreeMap, HashMap};

use fulcrum_scene::{Diagnostic, Source};
use usvg::roxmltree::{Error, Node, NodeId};
use usvg::{ImageHrefResolver, Resolvers, Tree};

use super::plain::{self, MAX_BYTES, MAX_DEPTH, link, too_deep, too_large};
use crate::xml;

const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

/// The drawing with its styles, units and references resolved, and Inkscape's label for each id.
pub(super) fn parse(
    source: &Source,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Tree, BTreeMap<String, String>), Diagnostic> {
    let original = xml(source, source.text())?;
    let (text, losses) = plain::restate(&original).map_err(|cause| source.diagnostic(cause))?;
    for (loss, (offset, count)) in losses {
        warnings.push(source.diagnostic_at(offset, if count == 1 { loss } else { format!("{loss} ({count} in all)") }));
    }
    warnings.sort_by_key(|warning| warning.position);

    let document = xml(source, &text)?;
    let ids = document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    match (Scale { ids, weights: HashMap::new() }).weigh(document.root_element(), 0) {
        None => return Err(source.diagnostic(too_deep())),
        Some(bytes) if bytes >= MAX_BYTES => return Err(source.diagnostic(too_large())),
        Some(_) => {}
    }

    // The default resolvers would open the files that images name.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let tree = Tree::from_xmltree(&document, &usvg::Options::default(), &Resolvers { image_href });
    let tree = tree.map_err(|error| {
        source.diagnostic(match error {
            usvg::Error::InvalidSize => "the drawing's width and height must be more than zero".into(),
            usvg::Error::ParsingFailed(Error::NodesLimitReached) => "the drawing has over a million elements".into(),

            other => other.to_string(),
        })
    })?;
    let label = |node: Node| Some((node.attribute("id")?.into(), node.attribute((INKSCAPE, "label"))?.into()));
    Ok((tree, original.descendants().filter_map(label).collect()))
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
