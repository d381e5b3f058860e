//! Figures as triangles and edges, in their own frame.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use fulcrum_render::Figure;
use glam::Vec2;
use i_triangle::float::custom::CustomTriangulatable;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::int::validation::Validation;
use rustc_hash::FxHashSet;

/// The farthest that a drawn edge may lie from the true one, in pixels.
const TOLERANCE: f32 = 0.3;
/// A figure with no more vertices than this is never simplified.
const FEW_VERTICES: usize = 8;
/// How many levels of detail are kept of one figure. A glyph is drawn at several sizes at once.
const LEVELS_KEPT: usize = 6;

#[derive(Default)]
pub struct Flat {
    pub points: Vec<Vec2>,
    pub triangles: Vec<u32>,
    /// The boundary, with the solid on the left of each edge.
    pub edges: Vec<[u32; 2]>,
    /// The edges that arrive at and leave each point. The end of a chain has its one edge twice.
    pub corners: Vec<[u32; 2]>,
}

impl Flat {
    fn new(points: Vec<Vec2>, triangles: Vec<u32>, edges: Vec<[u32; 2]>) -> Self {
        if edges.is_empty() {
            return Self::default();
        }
        let mut corners = vec![[None; 2]; points.len()];
        for (edge, &[from, to]) in (0..).zip(&edges) {
            corners[to as usize][0] = Some(edge);
            corners[from as usize][1] = Some(edge);
        }
        let corners = corners.into_iter().map(|[a, b]| [a.or(b).unwrap_or(0), b.or(a).unwrap_or(0)]).collect();
        Self { points, triangles, edges, corners }
    }

    fn chain(points: Vec<Vec2>, closed: bool) -> Self {
        let count = points.len() as u32;
        let edges = (0..count.saturating_sub(u32::from(!closed))).map(|i| [i, (i + 1) % count]).collect();
        Self::new(points, Vec::new(), edges)
    }

    /// `ring` runs counter-clockwise.
    fn convex(ring: Vec<Vec2>) -> Self {
        let triangles = (2..ring.len() as u32).flat_map(|i| [0, i - 1, i]).collect();
        Self { triangles, ..Self::chain(ring, true) }
    }

    fn area(mut rings: Vec<Vec<Vec2>>) -> Self {
        if let [ring] = &rings[..]
            && turns_left_once(ring)
        {
            return Self::convex(rings.remove(0));
        }
        let rings: Vec<Vec<[f64; 2]>> =
            rings.iter().map(|ring| ring.iter().map(|point| point.as_dvec2().into()).collect()).collect();
        let mesh = rings.custom_triangulate(Validation::with_fill_rule(FillRule::EvenOdd)).to_triangulation::<u32>();
        // The triangles run counter-clockwise, so a side that no other triangle has in reverse is boundary.
        let sides = || mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let all: FxHashSet<[u32; 2]> = sides().collect();
        let edges = sides().filter(|&[a, b]| !all.contains(&[b, a])).collect();
        Self::new(mesh.points.iter().map(|&[x, y]| Vec2::new(x as f32, y as f32)).collect(), mesh.indices, edges)
    }
}

/// Whether a ring is convex and counter-clockwise. A pentagram also turns only left, but twice around.
fn turns_left_once(ring: &[Vec2]) -> bool {
    let side = |i: usize| ring[(i + 1) % ring.len()] - ring[i % ring.len()];
    let turns = || (0..ring.len()).map(|i| (side(i), side(i + 1)));
    turns().all(|(a, b)| a.perp_dot(b) > 0.0) && turns().filter(|(a, b)| a.y < 0.0 && b.y >= 0.0).count() == 1
}

/// An area or a line, at the levels of detail at which it was last drawn.
pub struct Detailed {
    /// Held so that no other figure can take its address.
    figure: Arc<Figure>,
    pub center: Vec2,
    pub half_size: Vec2,
    is_simple: bool,
    levels: Vec<(i32, Flat)>,
}

impl Detailed {
    pub fn new(figure: &Arc<Figure>) -> Self {
        let points = || chains(figure).iter().flatten().copied();
        let (min, max) = (points().fold(Vec2::MAX, Vec2::min), points().fold(Vec2::MIN, Vec2::max));
        let is_drawable = points().all(|point| point.abs().cmplt(Vec2::splat(1e18)).all());
        Self {
            figure: Arc::clone(figure),
            center: if is_drawable { min.midpoint(max) } else { Vec2::NAN },
            half_size: (max - min) / 2.0,
            is_simple: points().count() <= FEW_VERTICES,
            levels: Vec::new(),
        }
    }

    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.figure) > 1
    }

    pub fn at_scale(&mut self, pixels_per_unit: f32) -> &Flat {
        // Each level serves scales up to four times those of the one before.
        let level = if self.is_simple { i32::MAX } else { (pixels_per_unit.log2() / 2.0).ceil() as i32 };
        let index = self.levels.iter().position(|&(known, _)| known == level).unwrap_or_else(|| {
            let tolerance = TOLERANCE / 4f32.powi(level);
            let mut chains: Vec<_> = chains(&self.figure).iter().map(|chain| simplified(chain, tolerance)).collect();
            let flat = match *self.figure {
                Figure::Line { closed, .. } => Flat::chain(chains.remove(0), closed),
                _ => Flat::area(chains),
            };
            self.levels.truncate(LEVELS_KEPT - 1);
            self.levels.insert(0, (level, flat));
            0
        });
        &self.levels[index].1
    }
}

fn chains(figure: &Figure) -> &[Vec<Vec2>] {
    match figure {
        Figure::Area(rings) => rings,
        Figure::Line { points, .. } => std::slice::from_ref(points),
        _ => &[],
    }
}

/// Douglas and Peucker's method. The first two splits are always made, so that a ring too small
/// or too thin to matter still leaves a speck or a line.
fn simplified(chain: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    if chain.len() <= FEW_VERTICES {
        return chain.to_vec();
    }
    let mut kept = vec![chain[0]];
    let mut spans = vec![(0, chain.len() - 1, 0)];
    while let Some((from, to, depth)) = spans.pop() {
        let along = chain[to] - chain[from];
        let distance = |i: usize| {
            let offset = chain[i] - chain[from];
            let share = (offset.dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            offset.distance(share * along)
        };
        match (from + 1..to).map(|i| (i, distance(i))).max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((split, far)) if far > tolerance || depth < 2 => {
                spans.extend([(split, to, depth + 1), (from, split, depth + 1)]);
            }
            _ => kept.push(chain[to]),
        }
    }
    kept
}

/// Figures of unit size, which a pose makes into any other of their kind.
pub struct Units {
    /// From the origin to (1, 0).
    pub segment: Flat,
    /// Centered, with sides of 1.
    pub square: Flat,
    /// Of radius 1, each with twice the sides of the one before.
    discs: [Flat; 8],
}

impl Default for Units {
    fn default() -> Self {
        let disc = |sides: usize| (0..sides).map(|i| Vec2::from_angle(TAU * i as f32 / sides as f32)).collect();
        Self {
            segment: Flat::chain(vec![Vec2::ZERO, Vec2::X], false),
            square: Flat::convex([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(Vec2::from).into()),
            discs: std::array::from_fn(|level| Flat::convex(disc(8 << level))),
        }
    }
}

impl Units {
    /// The coarsest disc that looks round at a radius of so many pixels.
    pub fn disc(&self, radius: f32) -> &Flat {
        // A side of an n-gon lies about r (π / n)² / 2 inside its circle.
        let sides = PI * (radius / (2.0 * TOLERANCE)).sqrt();
        let [coarser @ .., finest] = &self.discs;
        coarser.iter().find(|disc| disc.points.len() as f32 >= sides).unwrap_or(finest)
    }
}
