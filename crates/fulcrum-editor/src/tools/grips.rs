//! The handles on one selected entity: the sizes of its shapes and its sprite, its joints, and its pivot.

use fulcrum_scene::{Collider, Entity, EntityDef, EntityRef, Geometry, Joint, JointKind, Scene, Sprite, Transform};
use glam::{Affine2, Vec2};

use super::draw::{collider_frame, rim};
use super::gauges::{Gauge, Setting};
use super::marks::reading;
use super::{Gesture, Glyph, Hand, Mark, Pointer, REACH, Snap, Tone, landmarks, vertices};
use crate::document::{Document, Result};
use crate::space::{frame_of, local_point, tidy, tidy_point};

/// An entity with more colliders than this has no handles for their sizes.
const MAX_SHAPES: usize = 12;
/// How far outside its shape a size handle stands, so that a thin shape can still be taken, in points.
const STANDOFF: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    /// A side or a corner of a collider, as a direction whose parts are -1, 0 or 1.
    Size(usize, Vec2),
    /// The same of its sprite.
    Sprite(Vec2),
    Gauge(usize, Setting),
    /// Where a joint holds this entity.
    Anchor(usize),
    OtherAnchor(usize),
    /// A pulley's wheel: this entity's, or the other's.
    Ground(usize, bool),
    Pivot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Grip {
    part: Part,
    /// The point that it stands for, and where it is shown.
    at: Vec2,
    shown: Vec2,
}

/// Half of a primitive's width and height.
fn half_size(geometry: &Geometry) -> Option<Vec2> {
    match geometry {
        Geometry::Box(shape) => Some(Vec2::from(shape.size) / 2.0),
        Geometry::Ellipse(shape) => Some(Vec2::from(shape.size) / 2.0),
        Geometry::Circle(shape) => Some(Vec2::splat(shape.radius)),
        Geometry::Capsule(shape) => Some(Vec2::new(shape.radius, shape.radius + shape.length / 2.0)),
        _ => None,
    }
}

/// The box that an entity's sprite fills.
fn sprite_box(document: &Document, entity: EntityRef) -> Option<Collider> {
    let sprite = entity.def().sprite.as_ref()?;
    let frame = sprite.frame(document.image_of(entity).as_deref(), entity.units_per_meter());
    Some(
        Collider::new(Geometry::rectangle([frame.x_axis.length(), frame.y_axis.length()]))
            .offset(frame.translation)
            .angle(sprite.angle),
    )
}

/// The reverse.
fn fill_box(sprite: &mut Sprite, shape: &Collider) {
    let size = 2.0 * half_size(&shape.geometry).unwrap_or_default();
    let to_center = Vec2::from_angle(sprite.angle.to_radians()).rotate((0.5 - Vec2::from(sprite.anchor)) * size);
    (sprite.size, sprite.offset) = (Some(tidy_point(size)), tidy_point(Vec2::from(shape.offset) - to_center));
}

fn size_grips(document: &Document, entity: EntityRef, pixel: f32) -> Vec<Grip> {
    let mut grips = Vec::new();
    let (colliders, sprite) = (&entity.def().colliders, sprite_box(document, entity));
    let shapes =
        colliders.iter().enumerate().filter(|_| colliders.len() <= MAX_SHAPES).map(|(index, it)| (Some(index), it));
    for (index, collider) in shapes.chain(sprite.as_ref().map(|it| (None, it))) {
        // Those of a sprite stand further out, since it often has the size of a collider.
        let standoff = if index.is_none() && !colliders.is_empty() { 3.0 * STANDOFF } else { STANDOFF };
        let Some(half) = half_size(&collider.geometry) else { continue };
        let frame = entity.world_transform() * collider_frame(collider);
        let axes = [frame.x_axis, frame.y_axis].map(Vec2::normalize_or_zero);
        let is_long = |axis: usize| frame.matrix2.col(axis).length() * half[axis] > 1.5 * REACH * pixel;
        let is_box = matches!(collider.geometry, Geometry::Box(_));
        for side in [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [-1.0, 0.0, 1.0].map(|y| Vec2::new(x, y))) {
            let is_shown = match (side.x != 0.0, side.y != 0.0) {
                (true, true) => is_box && is_long(0) && is_long(1),
                (true, false) | (false, true) => is_long(0) || is_long(1),
                (false, false) => false,
            };
            let at = frame.transform_point2(side * half);
            let shown = at + standoff * pixel * (side.x * axes[0] + side.y * axes[1]);
            grips.extend(is_shown.then_some(Grip {
                part: index.map_or(Part::Sprite(side), |index| Part::Size(index, side)),
                at,
                shown,
            }));
        }
    }
    grips
}

/// A joint's two anchors, in the scene's frame.
fn anchors(scene: &Scene, entity: EntityRef, index: usize) -> Option<[Vec2; 2]> {
    Some(entity.joint_anchors(index)?.map(|anchor| scene.physics_to_world().transform_point2(anchor)))
}

fn point_grips(scene: &Scene, entity: EntityRef, pixel: f32) -> Vec<Grip> {
    let mut points = Vec::from_iter(landmarks::pivot(scene, entity).map(|(at, _)| (Part::Pivot, at)));
    for (index, joint) in entity.def().joints.iter().enumerate() {
        let Some([this, other]) = anchors(scene, entity, index) else { continue };
        points.push((Part::Anchor(index), this));
        points.extend((this.distance(other) > pixel).then_some((Part::OtherAnchor(index), other)));
        if let JointKind::Pulley(pulley) = &joint.kind {
            let ground = |at: [f32; 2]| scene.physics_to_world().transform_point2(at.into());
            points.push((Part::Ground(index, false), ground(pulley.ground)));
            points.push((Part::Ground(index, true), ground(pulley.to_ground)));
        }
    }
    points.into_iter().map(|(part, at)| Grip { part, at, shown: at }).collect()
}

/// Which grips a tool offers.
#[derive(Clone, Copy, PartialEq)]
pub enum Offer {
    /// Sizes, and the points that are not on the origin, where a drag means to move the entity.
    SizesAndPoints,
    Points,
}

fn grips(document: &Document, offer: Offer, pixel: f32) -> Vec<Grip> {
    let (scene, entity) = (document.scene(), document.single_in_reach().filter(|entity| entity.is_active()));
    let Some(entity) = entity.filter(|_| !document.is_running()) else { return Vec::new() };
    let mut grips = point_grips(scene, entity, pixel);
    if offer == Offer::SizesAndPoints {
        grips.retain(|grip| grip.at.distance(entity.world_transform().translation) > REACH * pixel);
        grips.extend(size_grips(document, entity, pixel));
    }
    for (index, gauge) in
        (0..entity.def().joints.len()).filter_map(|index| Some((index, Gauge::of(scene, entity, index, pixel)?)))
    {
        grips.extend(gauge.handles().map(|(setting, at, shown)| Grip { part: Part::Gauge(index, setting), at, shown }));
    }
    grips
}

pub(super) fn marks(document: &Document, offer: Offer, pointer: &Pointer, marks: &mut Vec<Mark>) {
    joint_marks(document, pointer.pixel, marks);
    // A sprite hides its entity's colliders.
    if let Some(entity) = document.single().filter(|entity| entity.def().sprite.is_some()) {
        for collider in entity.def().colliders.iter().take(MAX_SHAPES) {
            let frame = entity.world_transform() * collider_frame(collider);
            marks.push(Mark::ring(rim(&collider.geometry).into_iter().map(|at| frame.transform_point2(at)), Tone::Y));
        }
        marks.extend(vertices::edges(entity, pointer.pixel));
    }
    let grips = grips(document, offer, pointer.pixel);
    let hot = pointer.nearest(&grips, |grip| grip.shown);
    marks.extend(grips.iter().map(|grip| match grip.part {
        Part::Size(..) => Mark::Glyph(grip.shown, Glyph::Square, Tone::Selected.hot_if(hot == Some(grip))),
        Part::Sprite(_) => Mark::Glyph(grip.shown, Glyph::Dot, Tone::Selected.hot_if(hot == Some(grip))),
        Part::Gauge(..) => Mark::Glyph(grip.shown, Glyph::Dot, Tone::Joint.hot_if(hot == Some(grip))),
        _ => Mark::Glyph(grip.shown, Glyph::Ring, Tone::Joint.hot_if(hot == Some(grip))),
    }));
}

/// Shows what the selected entity's joints lead to, and their axes, limits and springs.
pub(super) fn joint_marks(document: &Document, pixel: f32, marks: &mut Vec<Mark>) {
    let (scene, Some(entity)) = (document.scene(), document.single()) else { return };
    for (index, joint) in entity.def().joints.iter().enumerate() {
        let Some([this, there]) = anchors(scene, entity, index) else { continue };
        let frame = other_frame(scene, joint);
        Gauge::of(scene, entity, index, pixel).iter().for_each(|gauge| gauge.marks(marks));
        marks.extend(joint.to.is_some().then(|| Mark::Line(vec![there, frame.translation], Tone::Joint)));
        marks.push(Mark::Glyph(this, Glyph::Ring, Tone::Joint));
    }
}

/// Says what the selected entity's newest joint leads to.
pub(super) fn last_joint_label(document: &Document) -> Option<Mark> {
    let (scene, entity) = (document.scene(), document.single()?);
    let (index, joint) = entity.def().joints.iter().enumerate().next_back()?;
    let other = joint.to.as_ref().map_or(Some("the world".into()), |id| Some(scene.entity(scene.find(id)?)?.name()))?;
    Some(Mark::Label(anchors(scene, entity, index)?[0], format!("{} to {other}", entity.name())))
}

/// The frame of what a joint leads to.
fn other_frame(scene: &Scene, joint: &Joint) -> Affine2 {
    frame_of(scene, joint.to.as_ref().map_or(scene.physics_root(), |id| scene.find(id)))
}

pub(super) fn press(hand: &Hand, offer: Offer) -> Option<Drag> {
    let grip = hand.pointer.nearest(grips(hand.document, offer, hand.pointer.pixel), |grip| grip.shown)?;
    let (scene, entity) = (hand.document.scene(), hand.document.single()?);
    let (def, frame, pressed) = (entity.to_def(), entity.world_transform(), hand.pointer.at);
    let other = match grip.part {
        Part::Anchor(index) | Part::OtherAnchor(index) => other_frame(scene, &def.joints[index]),
        _ => scene.physics_to_world(),
    };
    let (sprite, gauge) = match grip.part {
        Part::Sprite(_) => (sprite_box(hand.document, entity), None),
        Part::Gauge(index, _) => (None, Gauge::of(scene, entity, index, hand.pointer.pixel)),
        _ => (None, None),
    };
    let mut offsets = def.colliders.iter().map(|it| it.offset).chain(def.sprite.as_ref().map(|it| it.offset));
    let is_plain = def.joints.is_empty() && def.text.is_none() && entity.children().is_empty();
    let recenters = is_plain && offsets.next() == Some([0.0; 2]) && offsets.next().is_none();
    Some(Drag { entity: entity.handle(), def, grip, frame, other, sprite, gauge, recenters, pressed, reading: None })
}

pub struct Drag {
    entity: Entity,
    /// As it was at the press.
    def: EntityDef,
    grip: Grip,
    frame: Affine2,
    /// The frame of the joint's other end, or of the physics.
    other: Affine2,
    /// What the grip belongs to, if that is a sprite's box or a gauge.
    sprite: Option<Collider>,
    gauge: Option<Gauge>,
    /// Whether the entity is just this shape, so that its origin should stay in the middle.
    recenters: bool,
    pressed: Vec2,
    /// Where the pointer is and what to say there, once it has moved.
    reading: Option<(Vec2, String)>,
}

impl Drag {
    /// The entity with the grip at a point of the scene, and the reading there. With `keeps_shape`, a sprite does.
    fn changed(&self, to: Vec2, snap: Snap, keeps_shape: bool) -> (EntityDef, String) {
        let (mut def, mut text) = (self.def.clone(), String::new());
        let [own, other] = [self.frame, self.other].map(|frame| local_point(frame, snap.point(to)));
        let size = |shape: &Collider| {
            half_size(&shape.geometry)
                .map(|half| format!("{} × {}", reading(2.0 * half.x), reading(2.0 * half.y)))
                .unwrap_or_default()
        };
        match self.grip.part {
            Part::Size(index, side) => {
                resize(&mut def.colliders[index], self.frame, side, to, snap);
                text = size(&def.colliders[index]);
                if self.recenters {
                    absorb(&mut def.transform, &mut def.colliders[0].offset);
                }
            }
            Part::Sprite(side) => {
                if let Some((sprite, old)) = def.sprite.as_mut().zip(self.sprite.as_ref()) {
                    let mut shape = old.clone();
                    resize(&mut shape, self.frame, side, to, snap);
                    if keeps_shape {
                        restore_shape(&mut shape, old, side);
                    }
                    fill_box(sprite, &shape);
                    text = size(&shape);
                    if self.recenters {
                        absorb(&mut def.transform, &mut sprite.offset);
                    }
                }
            }
            Part::Gauge(index, setting) => {
                text.extend(self.gauge.map(|gauge| gauge.set(&mut def.joints[index], setting, to, snap)))
            }
            Part::Anchor(index) => {
                let joint = &mut def.joints[index];
                let was = joint.to_anchor.map(|anchor| self.other.transform_point2(anchor.into()));
                if was.is_some_and(|was| snap.point(was) == snap.point(self.grip.at)) {
                    joint.to_anchor = Some(other);
                }
                joint.anchor = own;
            }
            Part::OtherAnchor(index) => def.joints[index].to_anchor = Some(other),
            Part::Ground(index, is_others) => {
                if let JointKind::Pulley(pulley) = &mut def.joints[index].kind {
                    let ground = if is_others { &mut pulley.to_ground } else { &mut pulley.ground };
                    *ground = other;
                }
            }
            Part::Pivot => match def.body.as_mut().and_then(|body| body.pivot.as_mut()) {
                Some(pivot) if pivot.point.is_some() => pivot.point = Some(other),
                Some(pivot) => pivot.local_point = Some(own),
                None => {}
            },
        }
        (def, text)
    }
}

/// Moves an entity by the offset of its only part, which becomes zero.
fn absorb(transform: &mut Transform, offset: &mut [f32; 2]) {
    let shift = Vec2::from(std::mem::take(offset)) * Vec2::from(transform.scale);
    transform.position =
        tidy_point(Vec2::from(transform.position) + Vec2::from_angle(transform.angle.to_radians()).rotate(shift));
}

/// Gives a box that was resized at `side` the proportions that it had.
fn restore_shape(shape: &mut Collider, old: &Collider, side: Vec2) {
    let [new, was] = [&*shape, old].map(|shape| half_size(&shape.geometry).unwrap_or(Vec2::ONE));
    let half = was * (side.abs() * new / was).max_element();
    shape.geometry = Geometry::rectangle((2.0 * half).into());
    shape.offset = collider_frame(old).transform_point2(side * (half - was)).into();
}

/// Moves one side or corner of a primitive to a point of the scene. A box keeps its opposite side.
fn resize(collider: &mut Collider, entity: Affine2, side: Vec2, to: Vec2, snap: Snap) {
    let within = collider_frame(collider);
    let frame = entity * within;
    let scale = Vec2::new(frame.x_axis.length(), frame.y_axis.length());
    let reach = side * Vec2::from(local_point(frame, to));
    let snapped = |length: f32, axis: usize| tidy(snap.size(length * scale[axis]) / scale[axis]);
    match &mut collider.geometry {
        Geometry::Box(shape) => {
            let old = Vec2::from(shape.size);
            for axis in (0..2).filter(|&axis| side[axis] != 0.0) {
                shape.size[axis] = snapped(reach[axis] + old[axis] / 2.0, axis).max(2.0 * shape.rounding);
            }
            collider.offset = tidy_point(within.transform_point2(side * (Vec2::from(shape.size) - old) / 2.0));
        }
        Geometry::Circle(shape) => shape.radius = snapped(reach.element_sum(), side.abs().max_position()),
        Geometry::Ellipse(shape) => {
            let axis = side.abs().max_position();
            shape.size[axis] = snapped(2.0 * reach[axis], axis);
        }
        Geometry::Capsule(shape) if side.x != 0.0 => shape.radius = snapped(reach.x, 0),
        Geometry::Capsule(shape) => shape.length = snapped(2.0 * (reach.y - shape.radius), 1),
        _ => {}
    }
}

impl Gesture for Drag {
    fn moved(&mut self, hand: &mut Hand) -> Result {
        if self.reading.is_none() && !hand.pointer.has_left(self.pressed) {
            return Ok(());
        }
        let (def, text) = self.changed(self.grip.at + hand.pointer.at - self.pressed, hand.snap, hand.pointer.shift);
        let label = match self.grip.part {
            Part::Size(..) | Part::Sprite(_) => "Resize",
            Part::Gauge(..) => "Adjust a joint",
            Part::Pivot => "Move the pivot",
            _ => "Move an anchor",
        };
        self.reading = Some((hand.pointer.at, text));
        hand.document.keep_editing(label, |editing| editing.set_def(self.entity, def))
    }

    fn marks(&self, marks: &mut Vec<Mark>) {
        marks.extend(self.reading.clone().filter(|(_, text)| !text.is_empty()).map(|(at, text)| Mark::Label(at, text)));
    }
}
