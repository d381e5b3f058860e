//! Adding, copying, moving and removing entities.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::Scene;
use super::edit::physics_root_is_fixed;
use crate::error::{Result, SceneError};
use crate::extras::Copies;
use crate::file::Renaming;
use crate::tree::{Frame, Ids, Node, Reach};
use crate::{Entity, EntityDef};

/// What an entity keeps when it gets a new parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Its place, direction and size in the scene. Its transform changes to match.
    World,
    /// Its transform, so that it moves to the same place under the new parent.
    Local,
}

/// An entity and everything below it, out of the scene. See [`Scene::put_back`].
#[derive(Clone)]
pub struct Removed {
    /// In file order.
    nodes: Vec<Node>,
    extras: Copies,
    index: usize,
}

impl fmt::Debug for Removed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.nodes.iter().map(|node| node.entity)).finish()
    }
}

impl Scene {
    /// Adds an entity and its children, after the present children of `parent`.
    pub fn spawn(&mut self, def: &EntityDef, parent: Option<Entity>) -> Result<Entity> {
        self.spawn_at(def, parent, usize::MAX)
    }

    /// Adds an entity and its children at a place among its siblings; last, if that is past the end.
    pub fn spawn_at(&mut self, def: &EntityDef, parent: Option<Entity>, index: usize) -> Result<Entity> {
        Ok(self.spawn_all(std::slice::from_ref(def), parent, index)?[0])
    }

    /// Adds several entities as one change, so that their joints may name each other.
    pub fn spawn_all(&mut self, defs: &[EntityDef], parent: Option<Entity>, index: usize) -> Result<Vec<Entity>> {
        let (mut count, mut levels) = (0, 0);
        let mut level: Vec<&EntityDef> = defs.iter().collect();
        while !level.is_empty() {
            (count, levels) = (count + level.len(), levels + 1);
            level = level.into_iter().flat_map(|def| &def.children).collect();
        }
        self.tree.check_room(parent, count, levels)?;
        self.settle_owner(parent);

        let before = (self.physics_root(), self.tree.next_serial);
        let mut tops = Vec::with_capacity(defs.len());
        for (i, def) in defs.iter().enumerate() {
            tops.push(self.plant(def.clone(), parent, index.saturating_add(i)));
        }
        self.admit(&tops, before)?;
        Ok(tops)
    }

    pub(super) fn plant(&mut self, mut def: EntityDef, parent: Option<Entity>, index: usize) -> Entity {
        let (entity, children) = (self.tree.new_handle(), std::mem::take(&mut def.children));
        self.tree.insert(Node::new(entity, Arc::new(def), parent));
        self.tree.link(entity, parent, index);
        for child in children {
            self.plant(child, Some(entity), usize::MAX);
        }
        entity
    }

    fn admit(&mut self, tops: &[Entity], (root, serial): (Option<Entity>, u32)) -> Result<()> {
        self.rework(tops, Reach::Subtree, root, None, |tree| {
            tops.iter().rev().for_each(|&top| drop(tree.remove(top)));
            tree.next_serial = serial;
        })
    }

    pub(super) fn settle_owner(&mut self, entity: Option<Entity>) {
        if let (Some(run), Some(owner)) = (&mut self.run, entity.and_then(|entity| self.tree[entity].layout.owner)) {
            run.physics.settle_body(&mut self.tree, owner);
        }
    }

    /// Adds a copy of `source` and everything below it, users' components included, with a number added
    /// to each id that is taken. `adjust` may change the copy's own components first.
    pub fn spawn_copy(
        &mut self,
        source: Entity,
        parent: Option<Entity>,
        index: usize,
        adjust: impl FnOnce(&mut EntityDef),
    ) -> Result<Entity> {
        let mut def = self.at(self.tree.find(source)?).to_tree();
        let originals: Vec<Entity> = self.tree.subtree(source).map(|node| node.entity).collect();
        self.make_ids_unique(std::slice::from_mut(&mut def));
        let children = std::mem::take(&mut def.children);
        adjust(&mut def);
        let copy = self.spawn_at(&EntityDef { children, ..def }, parent, index)?;
        let copies = self.tree.subtree(copy).map(|node| node.entity);
        self.extras.put(&self.extras.copy(originals.into_iter().zip(copies)));
        Ok(copy)
    }

    /// Adds an enabled copy of a template, which is any entity that is kept disabled, as the last child
    /// of the template's parent. `adjust` may change it first, as in [`Scene::spawn_copy`].
    pub fn spawn_from(&mut self, template: Entity, adjust: impl FnOnce(&mut EntityDef)) -> Result<Entity> {
        let parent = self.tree.find(template)?.parent;
        self.spawn_copy(template, parent, usize::MAX, |def| {
            def.enabled = true;
            adjust(def);
        })
    }

    /// Adds a number to each id in `defs`, of an entity or a joint, that the scene already uses.
    /// Joints within `defs` keep naming the same things, and an entity with no name is given its
    /// old id as one.
    #[doc(hidden)]
    pub fn make_ids_unique(&self, defs: &mut [EntityDef]) {
        let (mut entities, mut joints) = (BTreeSet::new(), BTreeSet::new());
        for top in &mut *defs {
            top.visit(&mut |def| {
                entities.extend(def.id.clone());
                joints.extend(def.joints.iter().filter_map(|joint| joint.id.clone()));
            });
        }
        // Counting from a number that rises spares a long search when there are many copies.
        let first = if self.is_playing() { self.tree.next_serial - crate::entity::FIRST_IN_PLAY + 2 } else { 2 };
        let renaming = Renaming {
            entities: renames(&self.tree.ids, entities, first),
            joints: renames(&self.tree.joint_ids, joints, first),
        };
        for top in defs {
            top.visit(&mut |def| {
                def.name = def.name.take().or(def.id.clone().filter(|id| renaming.entities.contains_key(id)))
            });
            renaming.apply(top);
        }
    }

    /// Removes an entity and everything below it. During play, joints to them go too.
    pub fn despawn(&mut self, entity: Entity) -> Result<Removed> {
        let root = self.physics_root();
        self.tree.find(entity)?;
        if self.is_playing() && root.is_some_and(|root| self.at(&self.tree[root]).is_within(entity)) {
            return Err(physics_root_is_fixed());
        }
        self.settle(entity);
        let index = self.tree.sibling_index(entity);
        let nodes = self.tree.remove(entity);
        let extras = self.extras.copy(nodes.iter().map(|node| (node.entity, node.entity)));
        nodes.iter().for_each(|node| self.extras.forget(node.entity));
        match &mut self.run {
            Some(run) => run.physics.remove(&self.tree, &nodes),
            None => self.rework(&[], Reach::Subtree, root, None, |_| {})?,
        }
        Ok(Removed { nodes, extras, index })
    }

    /// Undoes [`Scene::despawn`], and returns the topmost entity. The entities get their old
    /// handles, unless something that was added since, and is still there, has taken their room.
    pub fn put_back(&mut self, removed: &Removed) -> Result<Entity> {
        let Removed { nodes, extras, index } = removed;
        let top = &nodes[0];
        if self.tree.get(top.entity).is_some() {
            return Err(SceneError::new("the entity is already in the scene"));
        }
        self.tree.check_room(top.parent, nodes.len(), height(nodes.iter()))?;
        self.settle_owner(top.parent);

        let before = (self.physics_root(), self.tree.next_serial);
        let is_free = |node: &Node| self.tree.can_revive(node.entity);
        let revived = nodes.iter().all(is_free);
        let mut handles = BTreeMap::new();
        for node in nodes {
            let entity = if revived { node.entity } else { self.tree.new_handle() };
            let inner = node.parent.and_then(|parent| handles.get(&parent).copied());
            self.tree.insert(Node { local: node.local, ..Node::new(entity, node.def.clone(), None) });
            self.tree.link(entity, inner.or(top.parent), inner.map_or(*index, |_| usize::MAX));
            handles.insert(node.entity, entity);
        }
        self.admit(&[handles[&top.entity]], before)?;
        self.extras.put(&extras.renamed(|entity| handles[&entity]));
        Ok(handles[&top.entity])
    }

    /// Moves an entity to a place among the children of `parent`, counted without the entity itself.
    ///
    /// With [`Keep::World`] during play, bodies are not touched. While stopped, the new transform
    /// leaves out any shear that keeping the shape would need.
    pub fn reparent(&mut self, entity: Entity, parent: Option<Entity>, index: usize, keep: Keep) -> Result<()> {
        let old_parent = self.tree.find(entity)?.parent;
        if parent == old_parent {
            self.tree.unlink(entity);
            self.tree.link(entity, parent, index);
            return Ok(());
        }
        self.tree.check_room(parent, 0, height(self.tree.subtree(entity)))?;
        if parent.is_some_and(|parent| self.at(&self.tree[parent]).is_within(entity)) {
            return Err(self.tree.blame(entity, SceneError::new("an entity cannot be put below itself")));
        }
        self.settle(entity);
        self.settle_owner(parent);

        let node = &self.tree[entity];
        let (transform, local) = match keep {
            Keep::Local => (node.def.transform.clone(), node.local),
            Keep::World => {
                let frame = if self.physics_root() == Some(entity) { self.tree.view } else { self.frame(node) };
                let local = self.within(parent, frame, self.is_simulated(entity));
                let transform = local.to_transform();
                let local = if self.is_playing() { local } else { Frame::of_transform(&transform) };
                (transform, local)
            }
        };
        let old = self.tree.set_local(entity, transform, local);
        let old_index = self.tree.unlink(entity);
        self.tree.link(entity, parent, index);
        self.rework(&[entity], Reach::Subtree, self.physics_root(), None, |tree| {
            tree.unlink(entity);
            tree.link(entity, old_parent, old_index);
            tree.set_local(entity, old.0, old.1);
        })
    }
}

/// How many levels a subtree has.
fn height<'a>(nodes: impl Iterator<Item = &'a Node>) -> usize {
    let mut depths = nodes.map(|node| node.layout.depth);
    depths.next().map_or(0, |top| depths.fold(top, usize::max) - top + 1)
}

/// A new id for each of `ids` that is `taken`.
fn renames(taken: &Ids, ids: BTreeSet<String>, first: u32) -> BTreeMap<String, String> {
    let mut used = ids.clone();
    let mut renames = BTreeMap::new();
    for id in ids.into_iter().filter(|id| taken.find(id).is_some()) {
        let stem = id.rsplit_once('_').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(&*id, |(stem, _)| stem);
        let mut candidates = (u64::from(first)..).map(|number| format!("{stem}_{number}"));
        let new = candidates.find(|new| taken.find(new).is_none() && used.insert(new.clone())).unwrap_or_default();
        renames.insert(id, new);
    }
    renames
}
