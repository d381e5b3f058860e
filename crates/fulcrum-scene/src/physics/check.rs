//! Finds what is wrong with an entity, without touching the world that is in play.

use std::collections::BTreeMap;

use fulcrum2d::{BodyDef, BodyId, BodyType, MassProperties, World, WorldDef};
use glam::Vec2;

use super::apply::Part;
use super::defs::{body_of, collider_def, create_body, create_character, override_mass, pixels_per_meter, world_def};
use super::effects::explosion_def;
use super::game::{check_instance, check_screen_anchor, check_sheet, check_sound};
use super::links::{Site, connect};
use super::{Link, start};
use crate::error::{Result, SceneError, Within, finite, positive, refuse, size, vector};
use crate::tree::{Node, Tree};
use crate::{Entity, EntityDef, Settings, Sprite, Text, Transform, WorldSettings};

/// The range that the engine allows for a meter.
const METER: std::ops::RangeInclusive<f32> = 1e-4..=1e5;

/// An empty world with a scene's settings.
pub(crate) fn new_world(tree: &Tree, world: &WorldSettings, settings: &Settings) -> Result<World> {
    let make = |def: WorldDef| {
        let meter = pixels_per_meter(tree).filter(|meter| METER.contains(meter)).unwrap_or(world.units_per_meter);
        Ok(World::new(def.units_per_meter(meter).threads(settings.threads).simd(settings.simd))?)
    };
    world_def(world).and_then(make).within("world")
}

/// Builds parts of a scene in a world of its own, so that the engine's checks are made too.
pub(crate) struct Trial<'a> {
    tree: &'a Tree,
    settings: &'a WorldSettings,
    world: Option<World>,
}

/// Bare bodies for a trial's joints to hold.
#[derive(Default)]
struct StandIns(BTreeMap<Entity, BodyId>);

impl Site for StandIns {
    fn body(&mut self, world: &mut World, owner: &Node) -> Result<BodyId> {
        if let Some(&id) = self.0.get(&owner.entity) {
            return Ok(id);
        }
        let seat = owner.layout.seat;
        let def = BodyDef::new(body_of(&owner.def).body_type).enabled(false);
        let id = world.create_body(def.position(seat.position.as_vec2()).angle(seat.radians()))?;
        self.0.insert(owner.entity, id);
        Ok(id)
    }

    fn link(&mut self, world: &mut World, tree: &Tree, holder: &Node, index: usize) -> Result<Link> {
        connect(world, tree, holder, index, self).map_err(|_| SceneError::new("a joint that it couples is not valid"))
    }

    fn takes_all(&self) -> bool {
        true
    }
}

impl<'a> Trial<'a> {
    pub fn new(tree: &'a Tree, settings: &'a WorldSettings) -> Self {
        Self { tree, settings, world: None }
    }

    /// Nothing in it is enabled, so what earlier trials left there costs nothing.
    fn world(&mut self) -> &mut World {
        self.world.get_or_insert_with(|| new_world(self.tree, self.settings, &Settings::default()).unwrap_or_default())
    }

    /// The first thing that keeps a change from being made.
    pub(super) fn check(&mut self, part: &Part) -> Result<()> {
        let node = part.node;
        if part.edited || part.is_refitted() {
            let old = (!part.old.is_new()).then_some(part.old_def);
            return self.problems(node, old).into_iter().next().map_or(Ok(()), Err);
        }
        check_transform(&node.def.transform).within("transform")?;
        let seat = node.layout.seat;
        if node.is_body() && (seat.position.abs().max_element() > 1e9 || seat.radians().abs() > 1e9) {
            return refuse("transform", "must keep a body's position and angle within ±1e9");
        }
        Ok(())
    }

    /// At most one problem for each component, collider and joint. Joints that `old` had already
    /// are passed over, since what they were tied to may be gone by now.
    pub fn problems(&mut self, node: &Node, old: Option<&EntityDef>) -> Vec<SceneError> {
        let (tree, def, layers) = (self.tree, &node.def, &self.settings.layers);
        let mut problems: Vec<SceneError> = plain_problems(tree, node, false).collect();
        if node.is_body() || def.body.is_some() || def.character.is_some() {
            problems.extend(self.try_body(node).err());
        }
        if !def.colliders.is_empty() {
            let world = self.world();
            let body = world.create_body(BodyDef::default().enabled(false)).expect("the default body is valid");
            problems.extend((0..def.colliders.len()).filter_map(|i| add_collider(world, body, node, i, layers).err()));
        }
        let mut site = StandIns::default();
        for (i, joint) in def.joints.iter().enumerate() {
            if !old.is_some_and(|old| old.joints.contains(joint)) {
                problems.extend(connect(self.world(), tree, node, i, &mut site).within_item("joints", i).err());
            }
        }
        problems
    }

    fn try_body(&mut self, node: &Node) -> Result<()> {
        // Only an aim depends on what is on the body.
        let id = self.assemble(node, body_of(&node.def).launch.is_some())?;
        create_character(self.world(), id, node)?;
        override_mass(self.world(), id, node).and_then(|()| start::start(self.world(), id, node)).within("body")
    }

    /// The node's body, disabled, and if `whole` with every valid collider that belongs to it.
    fn assemble(&mut self, node: &Node, whole: bool) -> Result<BodyId> {
        let (tree, layers) = (self.tree, &self.settings.layers);
        let world = self.world();
        let id = create_body(world, node)?;
        world.body_mut(id)?.set_enabled(false);
        if whole {
            let belongs = |part: &&Node| part.layout.owner == Some(node.entity) && part.layout.attached;
            for part in tree.subtree(node.entity).filter(belongs) {
                (0..part.def.colliders.len()).for_each(|i| drop(add_collider(world, id, part, i, layers)));
            }
        }
        Ok(id)
    }

    /// What the node's body weighs, or would if it were dynamic.
    pub fn weigh(&mut self, node: &Node) -> Result<MassProperties> {
        let id = self.assemble(node, true)?;
        let world = self.world();
        world.body_mut(id)?.set_body_type(BodyType::Dynamic);
        override_mass(world, id, node)?;
        let body = world.body(id)?;
        Ok(MassProperties::new(body.mass(), body.local_center_of_mass(), body.inertia()))
    }
}

fn add_collider(world: &mut World, body: BodyId, node: &Node, index: usize, layers: &[String]) -> Result<()> {
    let added = collider_def(node, index, layers).and_then(|def| Ok(world.create_collider(body, def)?));
    added.map(drop).within_item("colliders", index)
}

/// The problems that building the entity would not find. With `in_order`, the first to use an id
/// is not blamed for those that repeat it.
pub(super) fn plain_problems(tree: &Tree, node: &Node, in_order: bool) -> impl Iterator<Item = SceneError> {
    let def = &node.def;
    let height = def.camera.as_ref().and_then(|camera| camera.height);
    let results = [
        check_ids(tree, node, in_order),
        check_instance(def),
        check_screen_anchor(def),
        (def.sounds.iter().enumerate()).try_for_each(|(index, sound)| check_sound(sound).within_item("sounds", index)),
        check_transform(&def.transform).within("transform"),
        check_physics_root(tree, node),
        def.explosion.as_ref().map_or(Ok(()), check_explosion).within("explosion"),
        def.sprite.as_ref().map_or(Ok(()), check_sprite).within("sprite"),
        def.text.as_ref().map_or(Ok(()), check_text).within("text"),
        height.map_or(Ok(()), |height| positive("height", height).map(drop)).within("camera"),
    ];
    results.into_iter().filter_map(Result::err)
}

fn check_ids(tree: &Tree, node: &Node, in_order: bool) -> Result<()> {
    let clashes =
        |users: &[Entity]| users.iter().take(if in_order { 1 } else { usize::MAX }).any(|&user| user != node.entity);
    if let Some(id) = &node.def.id
        && clashes(tree.ids.users(id))
    {
        return refuse("id", format_args!("must be unique, and another entity is also `{id}`"));
    }
    for (i, joint) in node.def.joints.iter().enumerate() {
        if let Some(id) = &joint.id
            && (clashes(tree.joint_ids.users(id)) || node.def.joints[..i].iter().any(|j| j.id == joint.id))
        {
            let refusal = refuse("id", format_args!("must be unique, and another joint is also `{id}`"));
            return refusal.within(joint.kind.key()).within_item("joints", i);
        }
    }
    Ok(())
}

fn check_transform(transform: &Transform) -> Result<()> {
    vector("position", transform.position)?;
    finite("angle", transform.angle)?;
    let scale = vector("scale", transform.scale)?;
    if scale.x == 0.0 || scale.y == 0.0 {
        return refuse("scale", "must not be zero");
    }
    Ok(())
}

fn check_physics_root(tree: &Tree, node: &Node) -> Result<()> {
    let Some(root) = &node.def.physics_root else { return Ok(()) };
    if tree.physics_root() != Some(node.entity) {
        return refuse("physics_root", "is already on another entity, and a scene has only one");
    }
    let body = body_of(&node.def);
    if body.body_type != BodyType::Static || body.pivot.is_some() {
        return refuse("physics_root", "cannot be on a body that moves; put that on a child");
    }
    match root.pixels_per_meter {
        Some(meter) if !METER.contains(&meter) => {
            refuse("pixels_per_meter", format_args!("must be from 0.0001 to 100000, not {meter}"))
                .within("physics_root")
        }
        _ => Ok(()),
    }
}

fn check_explosion(explosion: &crate::Explosion) -> Result<()> {
    Ok(World::default().explode(explosion_def(explosion, Vec2::ZERO)?)?)
}

fn check_sprite(sprite: &Sprite) -> Result<()> {
    check_sheet(sprite)?;
    sprite.size.map(|value| size("size", value)).transpose()?;
    vector("anchor", sprite.anchor)?;
    vector("offset", sprite.offset)?;
    finite("angle", sprite.angle)?;
    size("tiling", sprite.tiling)?;
    if sprite.region.is_some_and(|[_, _, width, height]| width == 0 || height == 0) {
        return refuse("region", "must be at least one pixel wide and high");
    }
    if positive("thickness", sprite.thickness)? > 1.0 {
        return refuse("thickness", "is a share of the sprite, and must be at most 1");
    }
    Ok(())
}

fn check_text(text: &Text) -> Result<()> {
    text.size.map(|value| positive("size", value)).transpose()?;
    vector("offset", text.offset)?;
    finite("line_spacing", text.line_spacing)?;
    finite("letter_spacing", text.letter_spacing).map(drop)
}
