//! A joint's limits, the rest of its spring and its axis, as they are drawn and dragged.

use fulcrum_scene::{EntityRef, Joint, JointKind, Scene};
use glam::{Mat2, Vec2};

use super::marks::{arc, reading};
use super::{Mark, Snap, Tone};
use crate::space::{degrees_between, frame_of, tidy, tidy_angle, tidy_point};

/// In points: the radii of a hinge's limits and of its rest, the length of an axis, and how far from it its handles stand.
const LIMIT_RADIUS: f32 = 52.0;
const REST_RADIUS: f32 = 32.0;
const AXIS_LENGTH: f32 = 44.0;
const STANDOFF: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    /// The least, or the greatest.
    Limit(usize),
    Rest,
    Axis,
}

/// Where a joint's values lie in the scene.
#[derive(Clone, Copy)]
enum Scale {
    /// `arm` points at the entity while the angle is `now`. `sense` is -1 in a mirrored frame.
    Turn { arm: Vec2, now: f32, sense: f32 },
    /// `unit` leads from a value to the one that is 1 greater. An axis is given in the frame that `to_other` leads to.
    Line { unit: Vec2, to_other: Option<Mat2> },
}

#[derive(Clone, Copy)]
pub struct Gauge {
    origin: Vec2,
    /// The entity's own anchor.
    end: Vec2,
    scale: Scale,
    limits: Option<[f32; 2]>,
    /// Of its spring, if it has one.
    rest: Option<f32>,
    pixel: f32,
}

impl Gauge {
    /// `None` for a joint that has no such values, and during play.
    pub fn of(scene: &Scene, entity: EntityRef, index: usize, pixel: f32) -> Option<Self> {
        let joint = entity.spelled_out_joint(index).filter(|_| !scene.is_playing())?;
        let [end, origin] =
            entity.joint_anchors(index)?.map(|anchor| scene.physics_to_world().transform_point2(anchor));
        let to = joint.to.as_ref().and_then(|id| scene.entity(scene.find(id)?));
        let (own, other) =
            (entity.world_transform(), frame_of(scene, to.map(EntityRef::handle).or(scene.physics_root())).matrix2);
        let size = other.determinant().abs().sqrt();
        let line = |axis: [f32; 2]| {
            Some(Scale::Line {
                unit: size * (other * Vec2::from(axis)).try_normalize()?,
                to_other: Some(other.inverse()),
            })
        };
        let (scale, limits, spring, rest) = match joint.kind {
            JointKind::Revolute(hinge) => {
                let sense = own.matrix2.determinant().signum();
                let now = sense * (entity.angle() - to.map_or(0.0, EntityRef::angle)) - joint.reference_angle?;
                let arm = Some(own.translation - origin)
                    .filter(|arm| arm.length() > pixel)
                    .unwrap_or(own.x_axis)
                    .try_normalize()?;
                (Scale::Turn { arm, now, sense }, hinge.limits, hinge.spring, hinge.rest)
            }
            JointKind::Prismatic(it) | JointKind::PinSlot(it) => (line(it.axis)?, it.limits, it.spring, it.rest),
            JointKind::Wheel(it) => (line(it.axis)?, it.limits, it.spring, it.rest),
            JointKind::Distance(it) => (
                Scale::Line { unit: size * (end - origin).try_normalize()?, to_other: None },
                it.limits,
                it.spring,
                it.length?,
            ),
            _ => return None,
        };
        Some(Self { origin, end, scale, limits, rest: spring.map(|_| rest), pixel })
    }

    /// Where a value lies. `radius` is for a hinge, in points.
    fn place(&self, value: f32, radius: f32) -> Vec2 {
        self.origin
            + match self.scale {
                Scale::Turn { arm, now, sense } => {
                    radius * self.pixel * Vec2::from_angle((sense * (value - now)).to_radians()).rotate(arm)
                }
                Scale::Line { unit, .. } => value * unit,
            }
    }

    /// What leads from the line to the handles beside it.
    fn aside(&self) -> Vec2 {
        if let Scale::Line { unit, .. } = self.scale {
            STANDOFF * self.pixel * unit.normalize().perp()
        } else {
            Vec2::ZERO
        }
    }

    fn axis_tip(&self) -> Option<Vec2> {
        let Scale::Line { unit, to_other: Some(_) } = self.scale else { return None };
        Some(self.origin + AXIS_LENGTH * self.pixel * unit.normalize())
    }

    /// Each handle, with the point that it stands for and where it is shown.
    pub fn handles(&self) -> impl Iterator<Item = (Setting, Vec2, Vec2)> {
        let limits = self.limits.into_iter().flatten().enumerate();
        let limits = limits.map(|(side, limit)| (Setting::Limit(side), self.place(limit, LIMIT_RADIUS), self.aside()));
        let rest = self.rest.map(|rest| (Setting::Rest, self.place(rest, REST_RADIUS), -self.aside()));
        let axis = self.axis_tip().map(|tip| (Setting::Axis, tip, Vec2::ZERO));
        limits.chain(rest).chain(axis).map(|(setting, at, aside)| (setting, at, at + aside))
    }

    pub fn marks(&self, marks: &mut Vec<Mark>) {
        marks.extend(self.axis_tip().map(|tip| Mark::Arrow(self.origin, tip, Tone::Joint)));
        if let Some(limits @ [least, most]) = self.limits {
            let [from, to] = limits.map(|limit| self.place(limit, LIMIT_RADIUS));
            marks.push(match self.scale {
                Scale::Turn { sense, .. } => {
                    let turn = (sense * (most - least).min(360.0)).to_radians();
                    Mark::ring(arc(self.origin, from - self.origin, turn).chain([self.origin]), Tone::Joint)
                }
                Scale::Line { .. } => Mark::Line(vec![from + self.aside(), from, to, to + self.aside()], Tone::Joint),
            });
        }
        if let (Scale::Turn { now, .. }, true) = (self.scale, self.limits.is_some() || self.rest.is_some()) {
            marks.push(Mark::Line(vec![self.origin, self.place(now, LIMIT_RADIUS + 8.0)], Tone::Selected));
        }
        if let Some(rest) = self.rest {
            let (tip, from) = (self.place(rest, REST_RADIUS) - self.aside(), self.origin - self.aside());
            // A spring that rests at no travel is drawn from the axis.
            let from = if tip.distance(from) < STANDOFF * self.pixel { self.end } else { from };
            let across = 4.0 * self.pixel * (tip - from).normalize_or_zero().perp();
            let coil = (1..10).map(|i| from.lerp(tip, i as f32 / 10.0) + if i % 2 == 0 { across } else { -across });
            marks.push(Mark::Line([from].into_iter().chain(coil).chain([tip]).collect(), Tone::Joint));
        }
    }

    /// Drags a handle to a point of the scene, and returns the reading there.
    pub fn set(&self, joint: &mut Joint, setting: Setting, to: Vec2, snap: Snap) -> String {
        let offset = to - self.origin;
        // Of the angles that point there, the one nearest to what it was.
        let read = |old: f32| match self.scale {
            Scale::Turn { sense, .. } => {
                tidy_angle(snap.degrees(old + sense * degrees_between(self.place(old, 1e2) - self.origin, offset)))
            }
            Scale::Line { unit, .. } => tidy(snap.length(offset.dot(unit) / unit.length()) / unit.length()),
        };
        let (limits, rest, axis, floor) = match &mut joint.kind {
            JointKind::Revolute(it) => (&mut it.limits, Some(&mut it.rest), None, f32::MIN),
            JointKind::Prismatic(it) | JointKind::PinSlot(it) => {
                (&mut it.limits, Some(&mut it.rest), Some(&mut it.axis), f32::MIN)
            }
            JointKind::Wheel(it) => (&mut it.limits, Some(&mut it.rest), Some(&mut it.axis), f32::MIN),
            JointKind::Distance(it) => {
                (&mut it.limits, (setting == Setting::Rest).then(|| it.length.insert(0.0)), None, 0.0)
            }
            _ => return String::new(),
        };
        let sign = if let Scale::Turn { .. } = self.scale { "°" } else { "" };
        let value = match (setting, limits, rest, axis, self.scale) {
            (Setting::Limit(side), Some(limits), ..) => {
                let value = read(limits[side]).max(floor);
                limits[side] = if side == 0 { value.min(limits[1]) } else { value.max(limits[0]) };
                limits[side]
            }
            (Setting::Rest, _, Some(rest), ..) => {
                *rest = read(*rest).max(floor);
                *rest
            }
            (Setting::Axis, _, _, Some(axis), Scale::Line { to_other: Some(to_other), .. }) => {
                let degrees = snap.degrees(offset.to_angle().to_degrees());
                *axis = tidy_point((to_other * Vec2::from_angle(degrees.to_radians())).normalize_or(Vec2::X));
                return format!("{degrees}°");
            }
            _ => return String::new(),
        };
        format!("{}{sign}", reading(value))
    }
}
