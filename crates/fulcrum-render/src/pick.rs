//! Finds what is drawn at a point.

use fulcrum_scene::Entity;
use glam::Vec2;

use crate::bounds::Bounds;

use crate::{DrawList, Figure, Item};

impl DrawList {
    /// The frontmost entity that is drawn at `point`, or within `tolerance` of it, in the world's units.
    /// An image counts with all of its rectangle, unless it is clipped.
    pub fn pick(&self, point: Vec2, tolerance: f32) -> Option<Entity> {
        self.pick_all(point, tolerance).next()
    }

    /// Like [`DrawList::pick`], but the entity of every item there, from front to back.
    pub fn pick_all(&self, point: Vec2, tolerance: f32) -> impl Iterator<Item = Entity> {
        self.items
            .iter()
            .rev()
            .filter_map(move |item| item.entity.filter(|_| item.touches(&item.figure, point, tolerance)))
    }
}

impl Item {
    fn touches(&self, figure: &Figure, point: Vec2, tolerance: f32) -> bool {
        if !self.bounds().grown(tolerance).contains(Bounds::point(point)) {
            return false;
        }
        let offset = |corner: Vec2| self.pose.transform_point2(corner) - point;
        let (chains, closed, solid): (Vec<&[Vec2]>, _, _) = match figure {
            Figure::Dot { .. } => return true,
            Figure::Circle { center, radius } => {
                let inside = (self.pose.inverse().transform_point2(point) - center).clamp_length_max(radius.abs());
                return inside.length() < radius * 0.999 || offset(center + inside).length() <= tolerance;
            }
            Figure::Area(rings) => (rings.iter().map(Vec::as_slice).collect(), true, true),
            Figure::Line { points, closed } => (vec![points], *closed, false),
            Figure::Quad(quad) => return self.touches(quad.shape(), point, tolerance),
        };
        let mut is_inside = false;
        for chain in chains {
            let ends = chain.iter().skip(1).chain(chain.first().filter(|_| closed));
            for (a, b) in chain.iter().zip(ends).map(|(&a, &b)| (offset(a), offset(b))) {
                let share = (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0);
                if a.lerp(b, share).length() <= tolerance {
                    return true;
                }
                is_inside ^= (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(b) > 0.0) == (b.y > a.y);
            }
        }
        solid && is_inside
    }
}
