//! The straight edges that stand for a collider's shape in an area. They are kept, since arcs are slow to trace.

use glam::Vec2;

use crate::base::arena::Table;
use crate::base::math::Aabb;
use crate::base::settings::Settings;
use crate::base::thresholds::ARC_TOLERANCE;
use crate::geometry::shape::Shape;
use crate::geometry::wetted::Edge;

#[derive(Clone)]
pub(super) struct Traced {
    /// The shape that it was traced from, which is kept so that no other can come to have its address.
    source: Shape,
    /// The length of a meter then, on which its arcs depend.
    unit: f32,
    /// That shape without a radius.
    pub flat: Shape,
    /// Its rings, end to end.
    pub edges: Vec<Edge>,
    pub bounds: Aabb,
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
    pub fn new(source: &Shape, settings: &Settings) -> Self {
        let flat = flat_of(source, settings);
        let (mass, mut edges) = (flat.mass_properties(1.0), Vec::new());
        flat.rings().iter().filter(|_| flat.is_solid()).for_each(|ring| edges.extend(Edge::around(ring)));
        Self {
            source: source.clone(),
            unit: settings.unit,
            bounds: flat.bounds(),
            flat,
            edges,
            area: mass.mass,
            center: mass.center,
        }
    }
}

/// By collider. What it holds follows from the shapes alone.
#[derive(Default)]
pub(super) struct Figures(Table<Option<Box<Traced>>>);

impl Figures {
    /// Makes sure that a collider's is that of its present shape.
    #[inline]
    pub fn trace(&mut self, collider: u32, shape: &Shape, settings: &Settings) -> &Traced {
        if self.0.0.len() <= collider as usize {
            self.0.put(collider, None);
        }
        let slot = &mut self.0[collider];
        slot.take_if(|known| {
            !known.source.shares_points_with(shape)
                || (known.source.radius, known.unit) != (shape.radius, settings.unit)
        });
        slot.get_or_insert_with(|| Box::new(Traced::new(shape, settings)))
    }

    /// One that has been traced in this step.
    #[inline]
    pub fn get(&self, collider: u32) -> &Traced {
        self.0[collider].as_ref().expect("the collider has been traced")
    }
}
