//! Making the changes that a plan lists.

use glam::Vec2;

use super::plan::{PiecePlan, Plan};
use crate::base::arena::ColliderId;
use crate::base::twist::Twist;
use crate::geometry::shape::{MassProperties, Moments, Shape};
use crate::model::body::{BodyType, Drive, check_mass};
use crate::model::collider::ColliderDef;
use crate::model::cut::{Piece, Remains};
use crate::stages::drives::drive;
use crate::stages::presence::{Reshaping, reshape_collider};
use crate::stages::query::{ClosestPoint, QueryFilter, closest_point};
use crate::world::{Body, Collider, World};

/// A dynamic body's mass and motion before a cut.
#[derive(Clone, Copy)]
struct Motion {
    center: Vec2,
    velocity: Twist,
    mass: MassProperties,
    /// If it was given a mass: whether its colliders weigh nothing, and its mass over what they weigh, or over their area.
    given: Option<(bool, f64)>,
}

impl World {
    pub(super) fn commit(&mut self, plan: Plan) -> Remains {
        let Plan { body, outcomes, pieces, bounds, lost_area, is_fill, digs } = plan;
        let (id, user_data) = (self.model.bodies.id(body), self.model.bodies.data[body].user_data);
        let colliders = outcomes.iter().map(|outcome| self.model.collider_id(outcome.0)).collect();
        let mut remains =
            Remains { body: id, user_data, is_removed: false, colliders, pieces: Vec::new(), lost_area, hit: None };
        let (motion, holds) = (self.motion_of(body), self.holds_on(body, pieces.is_empty().then_some(bounds)));

        self.model.bodies.revise(body);
        self.edit().wake(body);
        remains.pieces = pieces.into_iter().filter_map(|piece| self.create_piece(body, piece)).collect();
        let mut has_lost_collider = false;
        for (collider, outcome) in outcomes {
            if digs {
                self.edit().wake_within(collider, bounds);
            }
            match outcome {
                Some((shape, parts)) => {
                    reshape_collider(&mut self.edit(), collider, Reshaping { shape, parts, cut: bounds })
                }
                None => has_lost_collider |= self.remove_collider(self.model.collider_id(collider)).is_ok(),
            }
        }
        let has_solid = || self.model.bodies.colliders_of(body).any(|it| self.model.colliders[it].is_solid());
        remains.is_removed = has_lost_collider && !has_solid();
        self.edit().update_mass(body);
        if !remains.pieces.is_empty() {
            self.hand_on_fittings(body, &mut remains);
        }
        let heirs = remains.pieces.iter().map(|piece| piece.body.0.index).chain((!remains.is_removed).then_some(body));
        self.resume_motion(
            &heirs.filter(|&heir| self.model.bodies.is_dynamic(heir)).collect::<Vec<_>>(),
            motion,
            is_fill,
        );
        self.hand_on_joints(body, holds, &remains.pieces);
        if remains.is_removed {
            _ = self.remove_body(id);
        }
        self.upcoming.cuts.push(remains.clone());
        remains
    }

    /// What a body's colliders weigh, or with `bare` the area of those that are solid.
    fn moments_of(&self, body: u32, bare: bool) -> Moments {
        let colliders = self.model.bodies.colliders_of(body).map(|collider| &self.model.colliders[collider]);
        let weighed = colliders
            .map(|it| it.shape.moments().times(if bare { f32::from(it.is_solid()) } else { it.weight() }.into()));
        weighed.fold(Moments::ZERO, std::ops::Add::add)
    }

    fn motion_of(&self, body: u32) -> Motion {
        let (bodies, data) = (&self.model.bodies, &self.model.bodies.data[body]);
        let given = data.mass_override.filter(|_| data.kind == BodyType::Dynamic).map(|given| {
            let bare = self.moments_of(body, false).area() <= 0.0;
            (bare, f64::from(given.mass) / self.moments_of(body, bare).area())
        });
        Motion { center: bodies.poses[body].position, velocity: bodies.velocities[body], mass: data.mass, given }
    }

    /// Gives the dynamic bodies that one has become their shares of a mass that it was given, and the velocity that it had at
    /// their centers. If it has grown, it keeps its momentum instead.
    fn resume_motion(&mut self, heirs: &[u32], old: Motion, has_grown: bool) {
        let mut inertia = 0.0;
        for &body in heirs {
            if let Some((bare, scale)) = old.given {
                let share = self.moments_of(body, bare).times(scale).properties();
                self.model.bodies.data[body].mass_override = check_mass(share).is_ok().then_some(share);
                self.edit().update_mass(body);
            }
            let (mass, center) = (self.model.bodies.data[body].mass, self.model.bodies.poses[body].position);
            inertia += mass.inertia + mass.mass * center.distance_squared(old.center);
        }
        // The edges that stand for arcs, or a mass that was given, may leave more inertia than there was. That must add no energy.
        let has_more = old.mass.mass > 0.0 && inertia > old.mass.inertia * (1.0 + 1e-5);
        let spin = old.velocity.angular * if has_more { old.mass.inertia / inertia } else { 1.0 };
        for &body in heirs {
            let (arm, own) = (self.model.bodies.poses[body].position - old.center, self.model.bodies.inertias[body]);
            let mut velocity = Twist::new(Twist::new(old.velocity.linear, spin).at(arm), spin);
            if has_grown {
                let momentum = old.velocity.linear * old.mass.mass;
                let angular = old.velocity.angular * old.mass.inertia - arm.perp_dot(momentum);
                velocity = Twist::new(momentum * own.inverse_mass, angular * own.inverse_inertia);
            }
            let velocity = self.model.permitted(body, velocity);
            self.edit().set_dynamic_velocity(body, velocity);
        }
    }

    /// The description of a collider, for another shape.
    fn def_for(&self, collider: u32, shape: Shape) -> ColliderDef {
        let def = Collider { world: self, index: collider }.def();
        if shape.polyline_def().is_some() { def.shape(shape) } else { def.shape(shape).without_segment_materials() }
    }

    fn create_piece(&mut self, parent: u32, PiecePlan { def, offset, shapes, is_shard }: PiecePlan) -> Option<Piece> {
        let (body, mut colliders, mut sources) = (self.create_body(def).ok()?, Vec::new(), Vec::new());
        // An angle does not give back quite the rotation that it came from.
        let frame = self.model.bodies.frame(parent).at(offset);
        self.model.bodies.place(body.0.index, frame, Vec2::ZERO);
        if let Some(own) =
            self.model.bodies.data[parent].drive.clone().filter(|_| !self.model.bodies.is_dynamic(body.0.index))
        {
            let edit = &mut self.edit();
            let new = drive(edit, body.0.index);
            *new = Drive { place: new.place, ..*own };
        }
        for (source, shape) in shapes {
            let def = self.def_for(source, shape);
            if let Ok(new) = self.create_collider(body, if is_shard { def.without_breakable() } else { def }) {
                colliders.push(new);
                sources.push(self.model.collider_id(source));
            }
        }
        Some(Piece { body, offset, colliders, sources })
    }

    /// The nearest solid of a body or of some pieces of it.
    pub(super) fn nearest_solid(&self, point: Vec2, body: u32, pieces: &[Piece]) -> Option<ClosestPoint> {
        let is_kin = |other: u32| other == body || pieces.iter().any(|piece| piece.body.0.index == other);
        let accepts = |it: u32| self.model.colliders[it].is_solid() && is_kin(self.model.colliders[it].body);
        closest_point(self.view(), point, f32::MAX, &QueryFilter::default(), &accepts as &dyn Fn(u32) -> bool)
    }

    /// Moves each of a body's colliders that cannot be cut to the piece that is nearest to it.
    fn hand_on_fittings(&mut self, body: u32, remains: &mut Remains) {
        let is_fitting = |it: &Collider<'_>| !it.is_enabled() || !self.model.colliders[it.index].is_solid();
        let fittings: Vec<ColliderId> =
            Body { world: self, index: body }.colliders().filter(is_fitting).map(Collider::id).collect();
        for id in fittings {
            let shape = self.model.colliders[id.0.index].shape.clone();
            let center = self.model.bodies.frame(body).apply(shape.bounds().center());
            let nearest = self.nearest_solid(center, body, &remains.pieces).map(|nearest| nearest.body);
            if let Some(piece) = remains.pieces.iter_mut().find(|piece| Some(piece.body) == nearest)
                && let Ok(shape) = shape.placed(-piece.offset, 0.0)
                && let Ok(new) = self.create_collider(piece.body, self.def_for(id.0.index, shape))
            {
                piece.colliders.push(new);
                piece.sources.push(id);
                remains.colliders.push(id);
                _ = self.remove_collider(id);
            }
        }
    }
}
