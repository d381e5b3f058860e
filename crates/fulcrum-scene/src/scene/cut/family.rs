//! Making entities of a body's pieces, and rewriting what is left of it.

use std::collections::{BTreeMap, BTreeSet};

use fulcrum2d::{BodyId, ColliderId, QueryFilter, Remains};
use glam::Vec2;

use super::trace::{body_of_piece, likeness, reweigh, shifted, traced};
use crate::tree::{Frame, Node, Pose, Reach};
use crate::{Collider, Entity, EntityDef, Keep, Scene};

/// All that has become of one entity's body. A step can break a piece again before it has an entity, so this may be the work of
/// several cuts.
#[derive(Default)]
struct Family {
    /// Those of the body's own colliders that have changed.
    changed: BTreeSet<ColliderId>,
    /// Each with where its origin lay in the body's frame.
    pieces: Vec<(BodyId, Vec2)>,
    /// For each collider of a piece, the body's own that it was part of.
    sources: BTreeMap<ColliderId, ColliderId>,
}

/// A piece that has entities.
pub(super) struct Heir {
    pub body: BodyId,
    pub entity: Entity,
    /// The entity of the body that it came from.
    pub owner: Entity,
    /// Where its origin lay in that body's frame, and in that entity's, which may be scaled.
    offset: Vec2,
    pub shift: Vec2,
    /// For each entity that was on that body, the one that stands for it here.
    parts: BTreeMap<Entity, Entity>,
}

impl Scene {
    pub(super) fn show(&mut self, cuts: &[Remains]) -> Option<()> {
        let physics = &mut self.run.as_mut()?.physics;
        let (mut families, mut origins) = (BTreeMap::<Entity, Family>::new(), BTreeMap::new());
        for remains in cuts.iter().filter(|remains| remains.user_data != 0) {
            let owner = Entity::from_bits(remains.user_data);
            let is_own = physics.built(owner).is_some_and(|built| built.body == Some(remains.body));
            let origin = origins.get(&remains.body).copied().or(is_own.then_some(Vec2::ZERO));
            let Some(origin) = origin.filter(|_| self.tree.get(owner).is_some()) else {
                remains.pieces.iter().for_each(|piece| physics.disown(piece.body));
                continue;
            };
            let family = families.entry(owner).or_default();
            family.changed.extend(&remains.colliders);
            for piece in &remains.pieces {
                origins.insert(piece.body, origin + piece.offset);
                family.pieces.push((piece.body, origin + piece.offset));
                for (&collider, &source) in piece.colliders.iter().zip(&piece.sources) {
                    family.sources.insert(collider, family.sources.get(&source).copied().unwrap_or(source));
                }
            }
        }
        families.into_iter().for_each(|(owner, family)| _ = self.show_family(owner, &family));
        Some(())
    }

    fn show_family(&mut self, owner: Entity, family: &Family) -> Option<()> {
        let parts = self.tree.subtree(owner).filter(|node| node.layout.owner == Some(owner)).map(|node| self.at(node));
        let (mut listings, mut backdrops) = (BTreeMap::new(), Vec::new());
        let is_gone = self.physics()?.body(owner).is_none();
        for part in parts {
            let ids = part.collider_ids().iter().enumerate().filter(|(_, id)| is_gone || family.changed.contains(id));
            listings.extend(ids.map(|(index, &id)| (id, (part.handle(), index))));
            let is_backdrop =
                part.def().colliders.is_empty() && part.def().sprite.as_ref().is_some_and(|sprite| sprite.clip);
            backdrops.extend((is_backdrop && part.is_active()).then_some(part.handle()));
        }

        let mut heirs = Vec::new();
        for &(body, offset) in &family.pieces {
            let Some(mut heir) = self.add_heir(owner, body, offset, heirs.len()) else { continue };
            let listing = |id: ColliderId| listings.get(family.sources.get(&id)?).copied();
            self.list_colliders(&mut heir, &listing);
            backdrops.iter().for_each(|&part| _ = self.counterpart(&mut heir, part));
            self.hand_on_joints(&mut heir);
            heirs.push(heir);
        }
        if !heirs.is_empty() {
            self.hand_on_ornaments(owner, &heirs);
        }
        for part in listings.values().map(|&(part, _)| part).collect::<BTreeSet<_>>() {
            self.retrace(part, &family.changed);
        }
        let live = self.run.as_ref()?.physics.body(owner);
        let is_given = |def: &EntityDef| def.body.as_ref().is_some_and(crate::physics::overrides_mass);
        let def = &self.tree[owner].def;
        if is_given(def) || def.sprite.as_ref().is_some_and(|sprite| !sprite.clip) {
            self.tree.amend(owner, |def| {
                def.sprite.iter_mut().for_each(|sprite| sprite.clip = true);
                def.body.iter_mut().zip(live).for_each(|(body, live)| reweigh(body, live));
            });
        }
        if live.is_none() { self.leave_husk(owner) } else { Some(()) }
    }

    /// The entity that bodies go under in order to stand beside another.
    fn parent_beside(&self, owner: Entity) -> Option<Entity> {
        if self.physics_root() == Some(owner) { Some(owner) } else { self.tree[owner].parent }
    }

    /// Adds an entity with a frame that a transform may be unable to say, and builds nothing for it.
    fn plant_at(&mut self, def: EntityDef, local: Frame, parent: Option<Entity>, index: usize) -> Option<Entity> {
        self.tree.check_room(parent, 1, 1).ok()?;
        let entity = self.plant(EntityDef { transform: local.to_transform(), ..def }, parent, index);
        self.tree[entity].local = local;
        self.tree.lay_out(&[entity], Reach::Subtree, None, None);
        Some(entity)
    }

    /// Gives a piece an entity, after its parent's and so many earlier pieces'. In a scene that is full, it is dropped.
    fn add_heir(&mut self, owner: Entity, body: BodyId, offset: Vec2, earlier: usize) -> Option<Heir> {
        let parent = self.parent_beside(owner);
        self.settle_owner(parent);
        let (live, node) = (self.world()?.body(body).ok()?, &self.tree[owner]);
        let stretch = node.layout.mount.stretch;
        let shift = stretch.matrix().inverse() * offset;
        let def = likeness(&node.def, shift).body(body_of_piece(&node.def, live));
        let local = self.within(parent, Frame::of_pose(Pose::of_body(live)).stretched(stretch), true);
        let index = if parent == node.parent { self.tree.sibling_index(owner) + 1 + earlier } else { usize::MAX };
        let Some(entity) = self.plant_at(def, local, parent, index) else {
            self.world_mut()?.remove_body(body).ok();
            return None;
        };
        self.run.as_mut()?.physics.adopt_body(&self.tree, entity, body);
        Some(Heir { body, entity, owner, offset, shift, parts: BTreeMap::from([(owner, entity)]) })
    }

    /// The entity that stands, on a piece, for one that was on the body. It is made when it is first asked for.
    pub(super) fn counterpart(&mut self, heir: &mut Heir, part: Entity) -> Option<Entity> {
        if let Some(&known) = heir.parts.get(&part) {
            return Some(known);
        }
        let (node, mut mount) = (&self.tree[part], self.tree[part].layout.mount);
        mount.position -= heir.offset.as_dvec2();
        let local = self.tree[heir.entity].layout.mount.relative(mount);
        let mut def = likeness(&node.def, Vec2::ZERO);
        def.sprite =
            def.sprite.filter(|_| !node.def.colliders.is_empty() || node.def.sprite.as_ref().is_some_and(|it| it.clip));
        let entity = self.plant_at(def, local, Some(heir.entity), usize::MAX)?;
        heir.parts.insert(part, entity);
        Some(entity)
    }

    /// Lists each collider of a piece under the counterpart of the entity that listed its source.
    fn list_colliders(
        &mut self,
        heir: &mut Heir,
        listing: &dyn Fn(ColliderId) -> Option<(Entity, usize)>,
    ) -> Option<()> {
        let mut lists = BTreeMap::<Entity, (Vec<Collider>, Vec<ColliderId>)>::new();
        for id in self.world()?.body(heir.body).ok()?.colliders().map(|it| it.id()).collect::<Vec<_>>() {
            let Some((part, index)) = listing(id) else { continue };
            let entity = self.counterpart(heir, part)?;
            let (old, live) = (&self.tree[part].def.colliders[index], self.world()?.collider(id).ok()?);
            let whole = || {
                let shift = if part == heir.owner { heir.shift } else { Vec2::ZERO };
                let breakable = old.breakable.clone().filter(|_| live.breakable().is_some());
                Collider { offset: shifted(old.offset, shift), breakable, ..old.clone() }
            };
            let is_cut = old.is_solid() && old.enabled;
            let cut = is_cut.then(|| traced(old, live, self.tree[entity].layout.mount)).flatten();
            let list = lists.entry(entity).or_default();
            list.0.push(cut.map_or_else(whole, |(collider, _)| collider));
            list.1.push(id);
        }
        for (entity, (colliders, ids)) in lists {
            let old = EntityDef::clone(&self.tree[entity].def);
            self.tree.revise(entity, EntityDef { colliders, ..old.clone() });
            self.tree.lay_out(&[entity], Reach::Entity, Some((entity, old)), None);
            self.run.as_mut()?.physics.adopt_colliders(entity, ids);
        }
        Some(())
    }

    /// Rewrites the colliders that an entity still has.
    fn retrace(&mut self, part: Entity, changed: &BTreeSet<ColliderId>) -> Option<()> {
        let (view, world) = (self.entity(part)?, self.world()?);
        let (mut def, layout) = (view.def().clone(), &view.node.layout);
        let (mut ids, mut forms) = (Vec::new(), Vec::new());
        for ((old, form), &id) in
            std::mem::take(&mut def.colliders).into_iter().zip(&*layout.forms).zip(view.collider_ids())
        {
            let Ok(live) = world.collider(id) else { continue };
            let cut = changed.contains(&id).then(|| traced(&old, live, layout.mount)).flatten();
            let (collider, form) = cut.map_or_else(|| (old, form.clone()), |(collider, form)| (collider, Ok(form)));
            def.colliders.push(collider);
            forms.push(form);
            ids.push(id);
        }
        let shows = view.node.is_body() || !ids.is_empty();
        def.sprite = def.sprite.filter(|_| shows).map(|sprite| sprite.clip(true));
        self.tree.revise(part, def);
        (self.tree[part].layout.forms, self.tree[part].layout.is_traced) = (forms.into(), true);
        self.run.as_mut()?.physics.adopt_colliders(part, ids);
        Some(())
    }

    /// Moves each child that has no part in the physics, and is not clipped, to the piece that is nearest to it.
    fn hand_on_ornaments(&mut self, owner: Entity, heirs: &[Heir]) {
        let is_plain = |node: &Node| {
            let def = &node.def;
            !node.is_body()
                && def.colliders.is_empty()
                && def.joints.is_empty()
                && def.sprite.as_ref().is_none_or(|it| !it.clip)
        };
        for &child in self.tree[owner].children.clone().iter() {
            let place = self.tree[child].layout.mount.position.as_vec2();
            let distance = |body: Option<BodyId>, offset: Vec2| {
                let (world, is_own) = (self.world()?, |it: fulcrum2d::Collider<'_>| Some(it.body()) == body);
                let point = world.body(body?).ok()?.world_point(place - offset);
                Some(world.query(QueryFilter::default()).matching(&is_own).closest_point(point, 1e9).ok()??.distance)
            };
            if !self.tree.subtree(child).all(is_plain) {
                continue;
            }
            let mut best = (distance(self.at(&self.tree[owner]).body_id(), Vec2::ZERO).unwrap_or(f32::MAX), None);
            for heir in heirs {
                best = distance(Some(heir.body), heir.offset)
                    .filter(|&it| it < best.0)
                    .map_or(best, |it| (it, Some(heir)));
            }
            if let Some(heir) = best.1
                && self.reparent(child, Some(heir.entity), usize::MAX, Keep::Local).is_ok()
            {
                self.edit(child, |def| def.transform.position = shifted(def.transform.position, heir.shift)).ok();
            }
        }
    }

    /// Disables the entity of a body that is gone, and spares the bodies below it.
    fn leave_husk(&mut self, owner: Entity) -> Option<()> {
        self.run.as_mut()?.physics.lose_body(&mut self.tree, owner);
        if self.physics_root() == Some(owner) {
            // It is the frame of all else, so it stays, with an empty body if it asks for one.
            return self
                .rework(&[owner], Reach::Subtree, Some(owner), Some((owner, EntityDef::default())), |_| {})
                .ok();
        }
        let is_carried =
            |node: &&Node| node.is_body() && node.parent.is_some_and(|it| self.tree[it].layout.owner == Some(owner));
        for body in self.tree.subtree(owner).filter(is_carried).map(|node| node.entity).collect::<Vec<_>>() {
            self.reparent(body, self.parent_beside(owner), usize::MAX, Keep::World).ok();
        }
        self.set_enabled(owner, false).ok()
    }
}
