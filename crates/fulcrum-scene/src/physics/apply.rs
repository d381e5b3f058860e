//! Carries changes of the tree over to the engine.
//!
//! Bodies and colliders are changed in place wherever they can be, so that they keep their
//! contacts, and the joints that others gave them.

use std::collections::BTreeSet;

use fulcrum2d::{BodyId, ColliderId, World};

use super::defs::{body_of, collider_def, create_body, create_character, override_mass, overrides_mass, tail_drag};
use super::{Physics, Ties, Trial, check, start};
use crate::Body;
use crate::error::{Result, Within, radians};
use crate::tree::{Change, Layout, Node, Tree};
use crate::{BodyType, Entity, EntityDef, WorldSettings};

/// An entity as it is, and as it was.
pub(super) struct Part<'a> {
    pub node: &'a Node,
    pub old: &'a Layout,
    pub old_def: &'a EntityDef,
    pub edited: bool,
}

impl Part<'_> {
    pub fn differs<T: PartialEq>(&self, component: impl Fn(&EntityDef) -> &T) -> bool {
        self.edited && component(self.old_def) != component(&self.node.def)
    }

    fn changes_mass(&self) -> bool {
        let asked = |def: &EntityDef| {
            let body = body_of(def);
            (body.body_type, def.character.is_some(), body.mass, body.center_of_mass, body.inertia)
        };
        asked(self.old_def) != asked(&self.node.def)
    }

    pub fn is_refitted(&self) -> bool {
        self.old.is_new() || !self.node.layout.fits_like(self.old)
    }
}

impl Physics {
    /// Checks a whole tree and builds it in an empty world.
    pub fn build(world: World, tree: &Tree, settings: &WorldSettings) -> Result<Self> {
        let mut trial = Trial::new(tree, settings);
        let new = Layout::default();
        let mut parts = Vec::with_capacity(tree.len);
        for node in tree.walk(&tree.top) {
            // Building checks the rest, for all but what is left out of the world for now.
            let left_out = !node.layout.attached || !node.layout.in_physics;
            let problem = match left_out {
                true => trial.problems(node, None).into_iter().next(),
                false => check::plain_problems(tree, node, true).next(),
            };
            problem.map_or(Ok(()), |error| Err(tree.blame(node.entity, error)))?;
            parts.push(Part { node, old: &new, old_def: &node.def, edited: false });
        }
        let mut physics = Self { world, ties: Ties::default() };
        physics.commit(tree, &parts, settings)?;
        Ok(physics)
    }

    /// Checks a change in full, and only then makes it.
    pub fn apply(&mut self, tree: &Tree, change: &Change, settings: &WorldSettings) -> Result<()> {
        let parts = change.layouts.iter().map(|(entity, old)| {
            let (node, old_def) = (&tree[*entity], change.old_def(*entity));
            Part { node, old, old_def: old_def.unwrap_or(&node.def), edited: old_def.is_some() }
        });
        let parts: Vec<Part> = parts.collect();
        let mut trial = Trial::new(tree, settings);
        for part in &parts {
            trial.check(part).map_err(|error| tree.blame(part.node.entity, error))?;
        }
        self.commit(tree, &parts, settings)
    }

    fn commit(&mut self, tree: &Tree, parts: &[Part], settings: &WorldSettings) -> Result<()> {
        let blame = |node: &Node, result: Result<()>| result.map_err(|error| tree.blame(node.entity, error));
        let jobs = self.loosen_links(tree, parts);
        let mut reweighed = BTreeSet::new();
        for part in parts {
            blame(part.node, self.fit_body(tree, part))?;
            blame(part.node, self.fit_colliders(part, &settings.layers, &mut reweighed))?;
            self.fit_blast(part, settings.rate);
        }
        for owner in reweighed {
            let asked = |part: &Part| part.node.entity == owner && part.changes_mass();
            self.reweigh(tree, owner, parts.first().is_some_and(asked))?;
        }
        for part in parts.iter().filter(|part| part.node.is_body()) {
            blame(part.node, self.set_going(part).within("body"))?;
        }
        self.move_posts(tree, parts);
        self.make_links(tree, jobs)
    }

    /// Takes what was built for entities that have left the tree out of the world.
    pub fn remove(&mut self, tree: &Tree, nodes: &[Node]) {
        for node in nodes {
            self.schedule_blast(node.entity, None);
            self.drop_links(tree, node.entity);
            if node.layout.owner.is_some_and(|owner| tree.get(owner).is_some()) {
                self.remove_colliders(node.entity);
            }
        }
        for node in nodes {
            self.remove_body(node.entity);
            *self.ties.built.slot(node.entity.index()) = None;
        }
        if let Some(owner) = nodes.first().and_then(|node| node.layout.owner) {
            // Taking weight away cannot make a valid mass invalid.
            self.reweigh(tree, owner, false).ok();
        }
    }

    fn reweigh(&mut self, tree: &Tree, owner: Entity, always: bool) -> Result<()> {
        let (Some(node), Some(body)) = (tree.get(owner), self.body(owner)) else { return Ok(()) };
        if !always && !overrides_mass(&body_of(&node.def)) {
            return Ok(());
        }
        let id = body.id();
        override_mass(&mut self.world, id, node).within("body").map_err(|error| tree.blame(owner, error))
    }

    fn remove_body(&mut self, entity: Entity) {
        let Some(body) = self.body(entity) else { return };
        let departed = body.colliders().map(|collider| (collider.id(), Entity::from_bits(collider.user_data())));
        let (id, departed): (BodyId, Vec<_>) = (body.id(), departed.collect());
        self.ties.departed[1].colliders.extend(departed);
        self.ties.departed[1].bodies.insert(id, entity);
        self.ties.carriers.retain(|&carrier| carrier != entity);
        self.world.remove_body(id).ok();
        self.built_mut(entity).body = None;
    }

    fn remove_colliders(&mut self, entity: Entity) {
        if self.built(entity).is_some_and(|built| !built.colliders.is_empty()) {
            let ids = std::mem::take(&mut self.built_mut(entity).colliders);
            ids.into_iter().for_each(|id| self.remove_collider(entity, id));
        }
    }

    fn remove_collider(&mut self, entity: Entity, id: ColliderId) {
        if self.world.remove_collider(id).is_ok() {
            self.ties.departed[1].colliders.insert(id, entity);
        }
    }

    fn fit_body(&mut self, tree: &Tree, part: &Part) -> Result<()> {
        let (node, layout) = (part.node, &part.node.layout);
        if !node.is_body() {
            self.remove_body(node.entity);
            return Ok(());
        }
        let body = body_of(&node.def);
        match self.body(node.entity).map(|body| body.id()) {
            None => {
                let id = create_body(&mut self.world, node)?;
                self.built_mut(node.entity).body = Some(id);
                self.seat(node.entity, true);
                create_character(&mut self.world, id, node)?;
            }
            Some(id) => {
                if !layout.seat.is_at(part.old.seat) {
                    self.world.body_mut(id)?.teleport(layout.seat.position.as_vec2(), layout.seat.radians())?;
                    self.seat(node.entity, false);
                }
                if part.edited || part.is_refitted() {
                    update_body(&mut self.world, id, part).within("body")?;
                }
                if part.differs(|def| &def.character) {
                    create_character(&mut self.world, id, node)?;
                }
                if layout.active != part.old.active || body.enabled != body_of(part.old_def).enabled {
                    self.world.body_mut(id)?.set_enabled(layout.active && body.enabled);
                }
            }
        }
        let carrier = node.parent.and_then(|parent| tree[parent].layout.owner);
        self.set_carrier(node.entity, carrier.filter(|_| super::motion::follows(&node.def)));
        Ok(())
    }

    fn fit_colliders(&mut self, part: &Part, layers: &[String], reweighed: &mut BTreeSet<Entity>) -> Result<()> {
        let (node, layout) = (part.node, &part.node.layout);
        if node.is_body() && (part.is_refitted() || part.changes_mass()) {
            reweighed.insert(node.entity);
        }
        let has_none = node.def.colliders.is_empty() && part.old_def.colliders.is_empty();
        if has_none || !(part.is_refitted() || part.differs(|def| &def.colliders)) {
            return Ok(());
        }
        reweighed.extend(layout.owner.into_iter().chain(part.old.owner));
        let body = layout.owner.filter(|_| layout.attached).and_then(|owner| self.body(owner)).map(|body| body.id());
        if body.is_none() || layout.owner != part.old.owner {
            self.remove_colliders(node.entity);
        }
        let Some(body) = body else { return Ok(()) };

        let mut old = std::mem::take(&mut self.built_mut(node.entity).colliders).into_iter();
        let mut ids = Vec::with_capacity(node.def.colliders.len());
        for (i, collider) in node.def.colliders.iter().enumerate() {
            let kept = old.next().filter(|&id| self.world.collider(id).is_ok());
            let fitted = match kept {
                Some(id) if !part.is_refitted() && part.old_def.colliders.get(i) == Some(collider) => Ok(id),
                Some(id) => collider_def(node, i, layers)
                    .and_then(|def| Ok(self.world.edit_collider(id, |_| def).map(|()| id)?)),
                None => collider_def(node, i, layers).and_then(|def| Ok(self.world.create_collider(body, def)?)),
            };
            ids.push(fitted.within_item("colliders", i)?);
        }
        old.for_each(|id| self.remove_collider(node.entity, id));
        self.built_mut(node.entity).colliders = ids;
        Ok(())
    }

    /// An explosion's time counts from when it is added, changed or enabled.
    fn fit_blast(&mut self, part: &Part, rate: f32) {
        let is_live = |layout: &Layout| layout.active && layout.in_physics;
        let node = part.node;
        if is_live(&node.layout) != is_live(part.old) || part.differs(|def| &def.explosion) {
            let explosion = node.def.explosion.as_ref().filter(|_| is_live(&node.layout));
            let wait = explosion.map(|explosion| (f64::from(explosion.time) * f64::from(rate)).round() as u64);
            self.schedule_blast(node.entity, wait.map(|wait| self.ties.steps.saturating_add(wait)));
        }
    }

    fn set_going(&mut self, part: &Part) -> Result<()> {
        let Some(id) = self.body(part.node.entity).map(|body| body.id()) else { return Ok(()) };
        let (new, old) = (body_of(&part.node.def), body_of(part.old_def));
        let is_new = part.old.owner != Some(part.node.entity);
        if is_new || (new.body_type, &new.pivot, &new.launch) != (old.body_type, &old.pivot, &old.launch) {
            start::start(&mut self.world, id, part.node)?;
            self.hold_still(part.node.entity);
        }
        Ok(())
    }
}

/// Sets only what differs, which leaves alone whatever was set through the engine.
fn update_body(world: &mut World, id: BodyId, part: &Part) -> Result<()> {
    let (new, old) = (body_of(&part.node.def), body_of(part.old_def));
    if part.old_def.character.is_some() && part.node.def.character.is_none() {
        world.remove_character(id).ok();
    }
    let (mut body, moves) = (world.body_mut(id)?, new.body_type != BodyType::Static);
    // Every key must be listed, so that a new one cannot be forgotten.
    macro_rules! on_change {
        ($($field:ident => $update:expr,)* ; elsewhere: $($other:ident),*) => {
            let Body { $($field: _,)* $($other: _,)* } = *new;
            $(if new.$field != old.$field { $update; })*
        };
    }
    if old.pivot.is_some() && new.pivot.is_none() {
        body.spin_about(body.get().position(), 0.0).ok();
    }
    on_change! {
        body_type => body.set_body_type(new.body_type),
        fixed_rotation => body.set_fixed_rotation(new.fixed_rotation),
        fixed_x => body.set_fixed_x(new.fixed_x),
        fixed_y => body.set_fixed_y(new.fixed_y),
        max_speed => body.set_max_speed(new.max_speed)?,
        linear_damping => body.set_linear_damping(new.linear_damping)?,
        angular_damping => body.set_angular_damping(new.angular_damping)?,
        gravity_scale => body.set_gravity_scale(new.gravity_scale)?,
        can_sleep => body.set_can_sleep(new.can_sleep),
        continuous => body.set_continuous(new.continuous),
        substeps => body.set_substeps(new.substeps)?,
        awake => if new.awake { body.wake() } else { body.sleep() },
        velocity => if moves { body.set_velocity(new.velocity)? },
        spin => if moves { body.set_spin(radians("spin", new.spin)?)? },
        ; elsewhere: enabled, mass, center_of_mass, inertia, pivot, launch, tail_drag
    }
    if new.tail_drag != old.tail_drag || (new.tail_drag.is_some() && part.is_refitted()) {
        body.set_tail_drag(tail_drag(part.node, &new)?)?;
    }
    Ok(())
}
