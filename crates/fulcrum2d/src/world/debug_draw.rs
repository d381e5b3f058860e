//! Drawing what the engine sees, through any renderer.

use std::ops::{BitOr, BitOrAssign};

use glam::Vec2;

use crate::base::each::Each;
use crate::base::math::Aabb;
use crate::model::body::{BodyType, State};
use crate::model::joint::{JointKind, PinSlot, Prismatic, Revolute, Wheel};
use crate::world::{Joint, World};

/// What [`World::debug_draw`] draws. Combine flags with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DebugFlags(u32);

impl DebugFlags {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// The shapes of colliders.
    pub const SHAPES: Self = Self(1);
    /// Joints, with their anchors, axes and limits.
    pub const JOINTS: Self = Self(1 << 1);
    /// The padded bounds that the broad phase keeps.
    pub const BOUNDS: Self = Self(1 << 2);
    /// Centers of mass.
    pub const CENTERS: Self = Self(1 << 3);
    /// Contact points and normals.
    pub const CONTACTS: Self = Self(1 << 4);
    /// Everything.
    pub const ALL: Self = Self((1 << 5) - 1);

    /// Whether all of `other`'s flags are set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for DebugFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for DebugFlags {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// What a drawn thing stands for. Choose a color for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugRole {
    /// A collider of a static body.
    Static,
    /// A collider of a kinematic body.
    Kinematic,
    /// A collider of a dynamic body that is awake.
    Awake,
    /// A collider of a dynamic body that is asleep.
    Asleep,
    /// A sensor.
    Sensor,
    /// A joint.
    Joint,
    /// Bounds in the broad phase.
    Bounds,
    /// A center of mass.
    Center,
    /// A contact point or its normal.
    Contact,
}

/// A renderer for [`World::debug_draw`]. All coordinates are the world's.
pub trait DebugDraw {
    /// A closed ring of two points or more, grown outward by `radius`. Two points make a capsule or
    /// a segment. The rings of an outline may be concave, and its holes run clockwise.
    fn polygon(&mut self, points: &[Vec2], radius: f32, role: DebugRole);
    /// A circle.
    fn circle(&mut self, center: Vec2, radius: f32, role: DebugRole);
    /// A thin line.
    fn line(&mut self, a: Vec2, b: Vec2, role: DebugRole);
    /// A dot of a size that suits the screen.
    fn point(&mut self, point: Vec2, role: DebugRole);
}

impl World {
    /// Draws the bodies, colliders and joints that are enabled.
    pub fn debug_draw(&self, flags: DebugFlags, out: &mut (impl DebugDraw + ?Sized)) {
        let enabled = |body: u32| self.model.bodies.status[body].state != State::Disabled;
        let mut points = Vec::new();
        for collider in self.model.colliders.indices().filter(|&collider| self.model.is_in_play(collider)) {
            if flags.contains(DebugFlags::SHAPES) {
                self.draw_collider(collider, &mut points, out);
            }
            if flags.contains(DebugFlags::BOUNDS) {
                let Aabb { min, max } = self.broad.bounds(collider);
                out.polygon(&[min, min.with_x(max.x), max, min.with_y(max.y)], 0.0, DebugRole::Bounds);
            }
        }
        if flags.contains(DebugFlags::JOINTS) {
            let joints = self
                .joints()
                .filter(|joint| joint.is_enabled() && self.model.joints[joint.index].bodies.into_iter().all(enabled));
            joints.for_each(|joint| self.draw_joint(joint, out));
        }
        for body in self.model.bodies.indices().filter(|&body| self.model.bodies.is_dynamic(body)) {
            if flags.contains(DebugFlags::CENTERS) {
                out.point(self.model.bodies.poses[body].position, DebugRole::Center);
            }
            if flags.contains(DebugFlags::CONTACTS) {
                let length = (0.5 * self.model.bodies.extents[body].reach).min(0.3 * self.model.settings.unit);
                for contact in self
                    .graph
                    .links()
                    .edges_of(&self.model, body)
                    .filter(|&(_, side)| side == 1)
                    .filter_map(|(pair, _)| self.graph.contact_of(&self.model, pair, 0))
                {
                    for point in contact.points().iter().map(|point| point.point) {
                        out.point(point, DebugRole::Contact);
                        out.line(point, point + contact.normal * length, DebugRole::Contact);
                    }
                }
            }
        }
    }

    fn draw_collider(&self, index: u32, points: &mut Vec<Vec2>, out: &mut (impl DebugDraw + ?Sized)) {
        let collider = &self.model.colliders[index];
        let (shape, frame) = (&collider.shape, self.model.bodies.frame(collider.body));
        let role = match (self.model.bodies.data[collider.body].kind, self.model.bodies.status[collider.body].state) {
            _ if collider.is_sensor() => DebugRole::Sensor,
            (BodyType::Static, _) => DebugRole::Static,
            (BodyType::Kinematic, _) => DebugRole::Kinematic,
            (_, State::Asleep) => DebugRole::Asleep,
            _ => DebugRole::Awake,
        };
        let mut draw = |ring: &mut dyn Iterator<Item = Vec2>| {
            points.clear();
            points.extend(ring.map(|point| frame.apply(point)));
            if let [center] = points[..] {
                out.circle(center, shape.radius, role);
                out.line(center, center + frame.rotation * shape.radius, role);
            } else {
                out.polygon(points, shape.radius, role);
            }
        };
        match shape.mesh() {
            Some(mesh) => mesh.rings().iter().for_each(|ring| draw(&mut ring.iter().copied())),
            None => {
                shape.parts().for_each(|part| draw(&mut shape.part(part).corners.iter().map(|corner| corner.point)))
            }
        }
    }

    fn draw_joint(&self, joint: Joint<'_>, out: &mut (impl DebugDraw + ?Sized)) {
        let ([a, b], bodies) = (joint.anchors(), self.model.joints[joint.index].bodies);
        let mut path =
            |points: &[Vec2]| points.windows(2).for_each(|ends| out.line(ends[0], ends[1], DebugRole::Joint));
        let center = |i: usize| {
            if self.model.bodies.is_dynamic(bodies[i]) {
                self.model.bodies.poses[bodies[i]].position
            } else {
                [a, b][i]
            }
        };
        let size = 0.25 * self.model.settings.unit;
        match joint.kind() {
            JointKind::Distance(_) | JointKind::Drag(_) => path(&[a, b]),
            JointKind::Pulley(pulley) => path(&[a, pulley.grounds[0], pulley.grounds[1], b]),
            JointKind::Ignore(_) => return,
            JointKind::Gear(_) => path(&[center(0), center(1)]),
            JointKind::Prismatic(Prismatic { limits, .. })
            | JointKind::PinSlot(PinSlot { limits, .. })
            | JointKind::Wheel(Wheel { limits, .. }) => {
                let ends = limits
                    .unwrap_or([joint.translation().min(0.0) - size, joint.translation().max(0.0) + size])
                    .each(|at| a + joint.axis() * at);
                path(&ends);
                let tick = joint.axis().perp() * (0.4 * size);
                ends.iter().filter(|_| limits.is_some()).for_each(|&end| path(&[end - tick, end + tick]));
            }
            kind => {
                path(&[center(0), a, b, center(1)]);
                if let JointKind::Revolute(Revolute { limits: Some(limits), .. }) = kind {
                    // The limits are drawn as the directions between which the second body's center swings.
                    let arm = (center(1) - b).try_normalize().unwrap_or(self.model.bodies.poses[bodies[1]].rotation)
                        * (2.0 * size);
                    let [lower, upper] = limits
                        .each(|limit| b + crate::base::math::rotation_of((limit - joint.angle()).into()).rotate(arm));
                    path(&[lower, b, upper]);
                }
            }
        }
        out.point(a, DebugRole::Joint);
        out.point(b, DebugRole::Joint);
    }
}
