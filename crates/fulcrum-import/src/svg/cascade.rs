//! Which CSS declarations apply to an element, and in what order.

use simplecss::{AttributeOperator, DeclarationTokenizer, Element, PseudoClass, Selector, StyleSheet};
use usvg::roxmltree::Node;

use super::plain::{attribute, respelled};

#[derive(Default)]
pub(super) struct Styles<'a>(StyleSheet<'a>);

impl<'a> Styles<'a> {
    /// Adds a style sheet, and returns a warning for each rule of it that is not read.
    pub fn add(&mut self, sheet: &'a str) -> Vec<String> {
        self.0.parse_more(sheet);
        let mut parts = sheet.split("/*");
        let start = parts.next().unwrap_or_default();
        let bare: String = [start].into_iter().chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect();
        let (mut depth, mut losses) = (0_usize, Vec::new());
        for piece in bare.split_inclusive(['{', '}', ';']) {
            let head = piece.trim_end_matches(['{', '}', ';']).trim();
            let is_read = || head.split(',').all(|selector| Selector::parse(selector.trim()).is_some());
            let is_idle =
                head.is_empty() || ["@font-face", "@charset", "@namespace"].iter().any(|it| head.starts_with(it));
            if depth == 0 && !is_idle && (head.starts_with('@') || !is_read()) {
                losses.push(format!("skipped the CSS rule `{head:.40}`"));
            }
            depth = (depth + usize::from(piece.ends_with('{'))).saturating_sub(piece.ends_with('}').into());
        }
        losses
    }

    /// The names, in lowercase, and the values that an element is given. A later one outweighs an earlier.
    pub fn of(&self, node: Node<'a, '_>) -> Vec<(String, &'a str)> {
        let rules = self.0.rules.iter().filter(|rule| rule.selector.matches(&Selected(node)));
        let own = DeclarationTokenizer::from(attribute(node, "style").unwrap_or_default());
        let mut all: Vec<_> = rules.flat_map(|rule| rule.declarations.iter().copied()).chain(own).collect();
        all.sort_by_key(|declaration| declaration.important);
        all.into_iter().map(|declaration| (declaration.name.to_ascii_lowercase(), declaration.value)).collect()
    }
}

struct Selected<'a, 'text>(Node<'a, 'text>);

impl Element for Selected<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        respelled(self.0.tag_name().name()) == respelled(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        attribute(self.0, name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
