//! The straight edges that stand for a collider's shape in an area. They are kept, since arcs are slow to trace.

use std::ops::Range;

use glam::Vec2;

use crate::base::arena::Table;
use crate::base::settings::Settings;
use crate::base::thresholds::ARC_TOLERANCE;
use crate::base::wide::prefetch;
use crate::geometry::shape::Shape;
use crate::geometry::wetted::Edge;

#[derive(Clone)]
pub(super) struct Traced {
    /// The shape that it was traced from, which is kept so that no other can come to have its address.
    source: Shape,
    /// The length of a meter then, on which its arcs depend.
    unit: f32,
    /// That shape without a radius.
    pub flat: Box<Shape>,
    /// Where its rings are, end to end, in the list that it was traced into.
    pub edges: Range<u32>,
    /// The center, if it is a disc.
    pub disc: Option<Vec2>,
    /// How far it reaches from its center.
    pub radius: f32,
    pub area: f32,
    pub center: Vec2,
}

/// A shape without a radius. A line is given the least thickness, so that wind and fields have something to act on.
pub(super) fn flat_of(shape: &Shape, settings: &Settings) -> Shape {
    let solid =
        Shape { radius: if shape.is_solid() { shape.radius } else { 0.5 * settings.least_size }, ..shape.clone() };
    solid.straightened(ARC_TOLERANCE * settings.slop).unwrap_or(Shape { radius: 0.0, ..solid })
}

impl Traced {
    pub fn new(source: &Shape, settings: &Settings, edges: &mut Vec<Edge>) -> Self {
        let flat = flat_of(source, settings);
        let (mass, start) = (flat.mass_properties(1.0), edges.len());
        flat.rings().iter().filter(|_| flat.is_solid()).for_each(|ring| edges.extend(Edge::around(ring)));
        Self {
            source: source.clone(),
            unit: settings.unit,
            disc: (source.corners.len() == 1).then(|| source.corners[0].point),
            radius: flat.all_corners().map(|it| it.point.distance(mass.center)).fold(0.0, f32::max),
            flat: Box::new(flat),
            edges: start as u32..edges.len() as u32,
            area: mass.mass,
            center: mass.center,
        }
    }
}

/// What it holds follows from the shapes alone.
#[derive(Default)]
pub(super) struct Figures {
    /// By collider.
    known: Table<Option<Traced>>,
    /// The edges of them all. The first is [nothing](Edge::NOTHING).
    pub edges: Vec<Edge>,
    /// How many of those were of shapes that have since been replaced.
    outdated: usize,
}

impl Figures {
    /// Forgets them all, if most of the edges are of no more use.
    pub fn tidy(&mut self) {
        if 2 * self.outdated >= self.edges.len() {
            *self = Self { edges: vec![Edge::NOTHING], ..Self::default() };
        }
    }

    /// Makes sure that a collider's is that of its present shape.
    #[inline(always)]
    pub fn trace(&mut self, collider: u32, shape: &Shape, settings: &Settings) -> &Traced {
        let is_current = self.known.0.get(collider as usize).and_then(Option::as_ref).is_some_and(|known| {
            known.source.shares_points_with(shape) && (known.source.radius, known.unit) == (shape.radius, settings.unit)
        });
        if !is_current {
            self.retrace(collider, shape, settings);
        }
        self.get(collider)
    }

    #[cold]
    fn retrace(&mut self, collider: u32, shape: &Shape, settings: &Settings) {
        self.outdated += self.known.0.get(collider as usize).and_then(Option::as_ref).map_or(0, |old| old.edges.len());
        self.known.0.resize(self.known.0.len().max(collider as usize + 1), None);
        self.known[collider] = Some(Traced::new(shape, settings, &mut self.edges));
    }

    #[inline(always)]
    pub fn prefetch(&self, collider: u32) {
        self.known.0.get(collider as usize).map(prefetch);
    }

    /// One that has been traced in this step.
    #[inline]
    pub fn get(&self, collider: u32) -> &Traced {
        self.known[collider].as_ref().expect("the collider has been traced")
    }
}
