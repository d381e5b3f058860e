//! A scene into draw lists.

use std::cell::LazyCell;
use std::ops::Range;

use fulcrum_scene::{BodyType, Color, Diagnostic, Entity, EntityRef, Folder, JointKind, Scene};
use fulcrum2d::DebugFlags;
use glam::{Affine2, Vec2};

use crate::bounds::Bounds;
use crate::look::{Looks, at_present_cell};
use crate::{DrawList, ImageStore, Item, View, overlay, theme};

/// Draws a scene frame after frame, stopped or playing, however it is changed in between.
///
/// Items are sorted by their `order`, and then follow the file: a parent lies behind its children.
/// An entity's figures are built again only when its revision changes.
#[derive(Debug, Default)]
pub struct Painter {
    looks: Looks,
    /// From back to front.
    layers: Vec<Layer>,
    /// The entities that have joints.
    jointed: Vec<Entity>,
    overlay: DebugFlags,
}

/// The items of one look that share a draw order.
#[derive(Debug)]
struct Layer {
    order: i32,
    look: usize,
    items: Range<usize>,
    /// The point of the picture that it stays with, from -1 to 1.
    anchor: Option<Vec2>,
}

impl Painter {
    /// A painter that finds images in `folder`. To load them anew, make another.
    pub fn new(folder: Folder) -> Self {
        Self { looks: Looks::new(folder), ..Self::default() }
    }

    /// Sets what the debug overlay shows, besides what the scene's own `debug` asks for.
    pub fn set_overlay(&mut self, flags: DebugFlags) {
        self.overlay = flags;
    }

    /// The images that it draws with.
    pub fn images(&mut self) -> &mut ImageStore {
        &mut self.looks.images
    }

    /// As of the last frame: the color that an entity has or was dealt, and that of text which has none.
    #[doc(hidden)]
    pub fn colors_of(&self, entity: Entity) -> Option<[Color; 2]> {
        self.looks.colors_of(entity)
    }

    /// What could not be drawn since the last call, such as a missing image. Each is given once.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        self.looks.take_warnings()
    }

    /// The frame that shows all of the scene, with bodies between their last two steps.
    pub fn draw(&mut self, scene: &Scene) -> DrawList {
        self.draw_inside(scene, None)
    }

    /// Like [`Painter::draw`], but it may leave out what `view` does not show in a picture whose
    /// width over height is `aspect`. Seen through the camera, what has a `screen_anchor` keeps to its edge of that picture.
    pub fn draw_within(&mut self, scene: &Scene, view: &View, aspect: f32) -> DrawList {
        self.draw_inside(scene, Some((view, aspect)))
    }

    fn draw_inside(&mut self, scene: &Scene, picture: Option<(&View, f32)>) -> DrawList {
        let seen = picture.map_or(Bounds::ALL, |(view, aspect)| view.reach(aspect));
        let overhang = LazyCell::new(|| picture.map(|(view, aspect)| (view.pose, view.overhang(scene, aspect))));
        if self.looks.refresh(scene) {
            self.sort(scene);
        }
        let mut items = Vec::new();
        for layer in &self.layers {
            let look = &self.looks.all()[layer.look];
            let Some(entity) = scene.entity(look.entity) else { continue };
            let mut pose = entity.drawn_pose();
            if let Some((anchor, (view, overhang))) = layer.anchor.and_then(|anchor| Some((anchor, (*overhang)?))) {
                pose.translation += view.transform_vector2(anchor * overhang);
            }
            if seen.overlaps(look.bounds.placed(pose)) {
                let shown = look.items[layer.items.clone()].iter().map(|(_, item)| item.clone().placed(pose));
                items.extend(shown.map(|item| if look.is_animated { at_present_cell(item, entity) } else { item }));
            }
        }
        let joints = || self.jointed.iter().filter_map(|&entity| scene.entity(entity)).flat_map(|e| joints(scene, e));
        joints().for_each(|joint| joint.mark(scene, &mut items));
        let flags = self.overlay | scene.world_settings().debug;
        overlay::draw(scene, flags, self.looks.all(), seen, joints(), &mut items);
        DrawList::new(theme::background(scene), items)
    }

    fn sort(&mut self, scene: &Scene) {
        self.layers.clear();
        for (index, look) in self.looks.all().iter().enumerate() {
            let mut start = 0;
            let mut lineage = std::iter::successors(scene.entity(look.entity), |entity| scene.entity(entity.parent()?));
            let anchor =
                lineage.find_map(|entity| entity.def().screen_anchor).map(|anchor| 2.0 * Vec2::from(anchor) - 1.0);
            for run in look.items.chunk_by(|a, b| a.0 == b.0) {
                self.layers.push(Layer { order: run[0].0, look: index, items: start..start + run.len(), anchor });
                start += run.len();
            }
        }
        self.layers.sort_by_key(|layer| layer.order);
        self.jointed =
            scene.entities().filter(|entity| !entity.def().joints.is_empty()).map(EntityRef::handle).collect();
    }
}

/// A joint as it is drawn, in the scene's frame.
pub(crate) struct Joint<'a> {
    /// The entity that has it, and the other one unless that is the world.
    ends: [Option<EntityRef<'a>>; 2],
    pub anchors: [Vec2; 2],
    /// The corners of its rod or rope, if it has one.
    pub rope: Vec<Vec2>,
}

/// The joints of `entity` that hold.
pub(crate) fn joints<'a>(scene: &'a Scene, entity: EntityRef<'a>) -> impl Iterator<Item = Joint<'a>> {
    entity.def().joints.iter().enumerate().filter_map(move |(index, joint)| {
        let ends = [Some(entity), joint.to.as_ref().and_then(|id| scene.entity(scene.find(id)?))];
        let acts = joint.enabled && !matches!(joint.kind, JointKind::Ignore(_));
        let holds = acts && ends.iter().flatten().all(|end| end.is_active() && end.is_in_physics());
        let anchors = entity.joint_anchors(index).filter(|anchors| holds && anchors.iter().all(|at| at.is_finite()))?;
        // An anchor is known at the last step, and is drawn where its body is.
        let drawn = |end: EntityRef| end.drawn_pose() * end.pose().inverse();
        let frames: [Affine2; 2] = ends.map(|end| end.map_or_else(|| scene.drawn_physics_to_world(), drawn));
        let anchors = [0, 1].map(|side| frames[side].transform_point2(anchors[side]));
        let ground = |point: [f32; 2]| scene.drawn_physics_to_world().transform_point2(point.into());
        let rope = match &joint.kind {
            JointKind::Distance(_) => anchors.into(),
            JointKind::Pulley(pulley) => vec![anchors[0], ground(pulley.ground), ground(pulley.to_ground), anchors[1]],
            _ => Vec::new(),
        };
        Some(Joint { ends, anchors, rope })
    })
}

impl Joint<'_> {
    /// Draws its rope, and marks its anchors unless they lie on an image.
    fn mark(&self, scene: &Scene, items: &mut Vec<Item>) {
        let color = theme::mix(theme::ink(theme::background(scene)), theme::STATIC, 0.15);
        items.extend(self.rope.windows(2).map(|ends| Item::segment(ends[0], ends[1]).stroked(color, 1.2)));
        if self.ends.iter().flatten().any(|end| end.def().sprite.as_ref().is_some_and(|art| art.image.is_some())) {
            return;
        }
        for (end, anchor) in self.ends.into_iter().zip(self.anchors) {
            // A hinge that lies off its body would otherwise hang in the air.
            if let Some(end) = end.filter(|end| end.body_type() != BodyType::Static) {
                items.push(Item::segment(end.drawn_pose().translation, anchor).stroked(theme::fade(color, 0.4), 1.2));
            }
            if end.is_some() || !self.rope.is_empty() {
                items.push(Item::dot(anchor).filled(color));
            }
        }
    }
}
