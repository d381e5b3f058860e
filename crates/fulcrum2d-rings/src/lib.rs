//! Exact filling, splitting and triangulation of rings of integer points, for `fulcrum2d`. Nothing here is promised to other crates.
//!
//! `i_overlay` and `i_triangle` are generic, and so are compiled by whoever calls them. Here that is done once, beside
//! the engine, and not again whenever the engine changes.

pub use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::core::solver::Solver;
use i_overlay::string::overlay::StringOverlay;
use i_overlay::string::rule::StringRule;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;

/// A point of a grid.
pub type Point = i_overlay::i_float::int::point::IntPoint<i64>;

/// Points that are joined in order, and the last to the first.
pub type Ring = Vec<Point>;

/// Where a ring touches the middle of an edge, that edge needs a vertex. The rest are kept if `straight` says so.
fn options(straight: bool) -> IntOverlayOptions<u128> {
    IntOverlayOptions {
        preserve_input_collinear: straight,
        preserve_output_collinear: true,
        ogc: true,
        ..Default::default()
    }
}

/// The connected parts of the region that a rule fills, each with its outer ring first. `straight` keeps the points at
/// which a ring goes straight on.
pub fn fill(rings: &[Ring], rule: FillRule, straight: bool) -> Vec<Vec<Ring>> {
    Overlay::from_subj_custom(rings, options(straight), Solver::default()).overlay(OverlayRule::Subject, rule)
}

/// The faces into which some segments divide the region on the left of some rings, each with its outer ring first.
pub fn split(rings: &[Ring], segments: &[[Point; 2]]) -> Vec<Vec<Ring>> {
    let mut overlay = StringOverlay::with_options(segments.len(), options(true));
    rings.iter().for_each(|ring| overlay.add_shape_contour(ring));
    overlay.add_string_lines(segments);
    let graph = overlay.build_graph_view(FillRule::Positive);
    graph.map_or_else(Vec::new, |graph| graph.extract_shapes_custom(StringRule::Slice, options(true)))
}

/// One of a list of triangles.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// Counter-clockwise.
    pub corners: [Point; 3],
    /// For the edge that leaves each corner: the triangle beyond it, and the corner of that which the edge leaves.
    pub twins: [Option<(usize, usize)>; 3],
}

/// The constrained Delaunay triangulation of one part that [`fill`] gave.
pub fn triangulate(part: Vec<Ring>) -> Vec<Triangle> {
    let triangles = part.uncheck_triangulate().into_delaunay().triangles;
    // A triangle's neighbor `k` lies opposite its corner `k`.
    let twin = |index: usize, corner: usize| {
        let neighbor = triangles[index].neighbors[(corner + 2) % 3];
        triangles.get(neighbor).map(|other| (neighbor, (other.opposite(index) + 1) % 3))
    };
    let convert = |index: usize| Triangle {
        corners: triangles[index].vertices.map(|vertex| vertex.point),
        twins: [0, 1, 2].map(|corner| twin(index, corner)),
    };
    (0..triangles.len()).map(convert).collect()
}
