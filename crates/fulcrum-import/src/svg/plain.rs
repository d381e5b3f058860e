//! Restates a drawing with no style sheets, and with every name and value in the one form that the SVG library reads.
//! That library knows less CSS than a browser, and drops what it does not know without a word.

use std::collections::{BTreeMap, BTreeSet};

use html_escape::encode_double_quoted_attribute;
use usvg::roxmltree::{Document, Node};

use super::cascade::Styles;
use super::values;

const SVG: &str = "http://www.w3.org/2000/svg";
pub(super) const MAX_DEPTH: u32 = 200;
/// The most that a drawing may weigh with every style and every `use` written out.
pub(super) const MAX_BYTES: usize = 256 << 20;
/// The elements and attributes that give shapes their form. They are read in any letter case.
const NAMES: &str = "svg g defs use symbol style path rect circle ellipse line polyline polygon \
    viewBox width height x y cx cy r rx ry x1 y1 x2 y2 d points transform id class fill fill-rule stroke display";
/// More kinds of loss than this are not told apart.
const MAX_LOSSES: usize = 100;

/// What is lost, each with the offset of its first cause and the number of causes.
pub(super) type Losses = BTreeMap<String, (usize, usize)>;

pub(super) fn too_deep() -> String {
    format!("elements nest deeper than the limit of {MAX_DEPTH}")
}

pub(super) fn too_large() -> String {
    format!("with each style and `use` written out, the drawing is over the limit of {} MiB", MAX_BYTES >> 20)
}

fn is_svg(node: &Node) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG))
}

pub(super) fn respelled(name: &str) -> &str {
    NAMES.split(' ').find(|proper| proper.eq_ignore_ascii_case(name)).unwrap_or(name)
}

pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|it| it.namespace().is_none() && respelled(it.name()) == name).map(|it| it.value())
}

pub(super) fn link<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attribute("href").or_else(|| Some(node.attributes().find(|attribute| attribute.name() == "href")?.value()))
}

pub(super) fn restate(document: &Document) -> Result<(String, Losses), String> {
    if !is_svg(&document.root_element()) {
        return Err(format!("the root element's `xmlns` must be {SVG}"));
    }
    let elements = || document.descendants().filter(is_svg);
    let text_of =
        |node: Node| node.children().filter(Node::is_text).filter_map(|child| child.text()).collect::<String>();
    let is_sheet = |node: &Node| {
        respelled(node.tag_name().name()) == "style" && matches!(node.attribute("type"), None | Some("" | "text/css"))
    };
    let sheets: Vec<(Node, String)> = elements().filter(is_sheet).map(|node| (node, text_of(node))).collect();
    let mut writer = Writer {
        styles: Styles::default(),
        ids: elements().filter_map(|node| attribute(node, "id")).collect(),
        text: String::new(),
        losses: Losses::new(),
    };
    for (node, sheet) in &sheets {
        writer.styles.add(sheet).into_iter().for_each(|loss| writer.lose(*node, loss));
    }
    writer.element(document.root_element(), 0)?;
    Ok((writer.text, writer.losses))
}

struct Writer<'a> {
    styles: Styles<'a>,
    ids: BTreeSet<&'a str>,
    text: String,
    losses: Losses,
}

impl<'a> Writer<'a> {
    fn lose(&mut self, node: Node, loss: impl Into<String>) {
        let mut loss = loss.into();
        if self.losses.len() >= MAX_LOSSES && !self.losses.contains_key(&loss) {
            loss = "further warnings are left out".into();
        }
        self.losses.entry(loss).or_insert((node.range().start, 0)).1 += 1;
    }

    /// Why an element is left out, if it is.
    fn reason_to_skip(&self, node: Node, tag: &str) -> Option<String> {
        Some(match (tag, link(node).map(|link| link.trim().strip_prefix('#'))) {
            ("text" | "flowRoot", _) => "skipped text; convert it to paths to keep it".into(),
            ("image" | "foreignObject", _) => format!("skipped `{tag}`"),
            ("animate" | "animateMotion" | "animateTransform" | "set", _) => "skipped animation".into(),
            ("use", None) => "skipped a `use` that has no `href`".into(),
            ("use", Some(None)) => "skipped a `use` of another file".into(),
            ("use", Some(Some(id))) if !self.ids.contains(id) => {
                format!("skipped a `use` of `#{id:.40}`, which is not there")
            }
            _ => return None,
        })
    }

    fn element(&mut self, node: Node<'a, '_>, depth: u32) -> Result<(), String> {
        let tag = respelled(node.tag_name().name());
        if let Some(reason) = self.reason_to_skip(node, tag) {
            self.lose(node, reason);
            return Ok(());
        } else if depth > MAX_DEPTH {
            return Err(too_deep());
        } else if self.text.len() > MAX_BYTES {
            return Err(too_large());
        }
        self.text += &format!("<{tag}");
        for (name, value) in self.properties(node, tag) {
            self.text += &format!(" {name}=\"{}\"", encode_double_quoted_attribute(&value));
        }
        self.text.push('>');
        node.children().filter(is_svg).try_for_each(|child| self.element(child, depth + 1))?;
        self.text += &format!("</{tag}>");
        Ok(())
    }

    /// An element's attributes, and over those what CSS gives it. As in a browser, a value that is invalid is passed over.
    fn properties(&mut self, node: Node<'a, '_>, tag: &str) -> BTreeMap<String, String> {
        let own = node
            .attributes()
            .filter(|it| it.namespace().is_none() && !matches!(respelled(it.name()), "style" | "class"));
        let own = own.map(|it| (respelled(it.name()).to_string(), it.value(), false));
        let styled = self.styles.of(node).into_iter().map(|(name, value)| (name, value, true));
        let styled = styled.filter(|(name, value, _)| values::is_property(tag, name, value));

        let mut all = BTreeMap::from_iter(link(node).map(|link| ("href".to_string(), link.to_string())));
        for (name, value, is_css) in own.chain(styled) {
            let (value, fault) = values::read(&name, value.trim(), is_css);
            fault
                .into_iter()
                .for_each(|fault| self.lose(node, format!("{} `{name}` of a `{tag}` {}", fault[0], fault[1])));
            let name = if is_css { values::key_of(name) } else { name };
            all.extend(value.map(|value| (name, value)));
        }
        values::compose(&mut all).into_iter().for_each(|loss| self.lose(node, loss));
        all
    }
}
