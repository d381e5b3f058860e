//! A running scene into draw lists.

use fulcrum_scene::{BodyKind, Color, EntityRef, Scene};
use fulcrum2d::DebugFlags;
use glam::Vec2;

use crate::overlay::Overlay;
use crate::{DrawList, Figure, Item, theme};

/// Draws one scene, frame after frame. It builds each figure once.
#[derive(Clone, Debug)]
pub struct Painter {
    /// From back to front, each with the index of its entity.
    items: Vec<(usize, Item)>,
    overlay: DebugFlags,
}

impl Painter {
    /// Prepares to draw `scene`, or any other of the same scene.
    pub fn new(scene: &Scene) -> Self {
        let meter = scene.world_settings().units_per_meter;
        let mut layered = Vec::new();
        let mut dynamic_bodies = 0;
        for (index, actor) in scene.entities().enumerate() {
            let entity = actor.def();
            let color = entity.color.unwrap_or_else(|| match actor.kind() {
                BodyKind::Static => theme::STATIC,
                BodyKind::Kinematic => theme::KINEMATIC,
                BodyKind::Dynamic => {
                    dynamic_bodies += 1;
                    theme::series(dynamic_bodies - 1)
                }
            });
            let order = entity.sprite.as_ref().map_or(0, |sprite| sprite.order);
            layered.extend(items(actor, color, meter).into_iter().map(|item| (order, (index, item))));
        }
        layered.sort_by_key(|&(order, _)| order);
        Self { items: layered.into_iter().map(|(_, item)| item).collect(), overlay: DebugFlags::NONE }
    }

    /// Adds the engine's debug drawing on top of each frame.
    #[must_use]
    pub fn overlay(self, flags: DebugFlags) -> Self {
        Self { overlay: flags, ..self }
    }

    /// The frame that shows the scene as it is now.
    pub fn draw(&self, scene: &Scene) -> DrawList {
        let poses: Vec<_> = scene.entities().map(EntityRef::drawn_pose).collect();
        let place = |(index, item): &(usize, Item)| Some(Item { pose: *poses.get(*index)?, ..item.clone() });
        let mut items: Vec<Item> = self.items.iter().filter_map(place).collect();
        for (actor, anchor) in joint_ends(scene).filter(|(actor, _)| actor.is_active()) {
            // A hinge that lies off its body would otherwise hang in the air.
            if actor.kind() != BodyKind::Static {
                let rod = Figure::segment(actor.drawn_pose().translation, anchor);
                items.push(Item::new(rod).stroked(theme::fade(theme::JOINT, 0.4), 1.2));
            }
            items.push(Item::new(Figure::Dot { center: anchor, radius: 2.5 }).filled(theme::JOINT));
        }
        let drawn = items.len();
        scene.world().inspect(|world| world.debug_draw(self.overlay, &mut Overlay(&mut items)));
        items[drawn..].iter_mut().for_each(|item| item.pose = scene.drawn_physics_to_world());
        let background = scene.world_settings().background.unwrap_or(theme::BACKGROUND);
        DrawList { background, items }
    }
}

/// Both ends of each unbroken joint: the entity that is held, and where in the scene. An end on the
/// world itself is left out.
pub(crate) fn joint_ends(scene: &Scene) -> impl Iterator<Item = (EntityRef<'_>, Vec2)> {
    let joints = scene.entities().flat_map(|entity| (0..entity.def().joints.len()).map(move |i| (entity, i)));
    joints.flat_map(|(entity, i)| {
        let other = entity.def().joints[i].to.as_ref().and_then(|id| scene.entity(scene.find(id)?));
        let anchors =
            entity.joint_anchors(i).into_iter().flatten().map(|at| scene.physics_to_world().transform_point2(at));
        [Some(entity), other].into_iter().flatten().zip(anchors)
    })
}

/// What an entity looks like, in its own frame.
pub(crate) fn items(actor: EntityRef, color: Color, meter: f32) -> Vec<Item> {
    let entity = actor.def();
    if !actor.is_active() {
        return Vec::new();
    }
    if let Some(sprite) = &entity.sprite {
        let figure = Figure::of_sprite(sprite, Vec2::new(actor.stretch().x_axis.x, actor.stretch().y_axis.y), meter);
        return vec![Item::new(figure).filled(sprite.color.unwrap_or(color))];
    }
    let edge = theme::mix(color, theme::WHITE, 0.35);
    let mut items = Vec::new();
    for (_, collider, form) in actor.forms() {
        let item = Item::new(Figure::of_form(form));
        match *item.figure {
            _ if collider.sensor => {
                let color = entity.color.unwrap_or(theme::SENSOR);
                items.push(item.filled(theme::fade(color, 0.15)).stroked(theme::fade(color, 0.7), 1.0));
            }
            Figure::Line { .. } => items.push(item.stroked(edge, 2.5)),
            Figure::Circle { center, radius } if actor.kind() != BodyKind::Static => {
                // Without a spoke, rolling looks like sliding.
                let spoke = Item::new(Figure::segment(center, center + radius * Vec2::X));
                items.extend([item.filled(color).stroked(edge, 1.0), spoke.stroked(edge, 1.2)]);
            }
            _ => items.push(item.filled(color).stroked(edge, 1.0)),
        }
    }
    items
}
