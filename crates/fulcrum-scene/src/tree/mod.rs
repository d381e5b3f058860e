//! The hierarchy: which entities there are, what the file says of each, and where they stand.
//!
//! Everything here is shared between clones until it is written, which is what makes play, stop
//! and snapshots cheap. Nothing here knows of the engine's world.

mod frame;
mod layout;
mod origin;
mod paged;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Affine2;

pub(crate) use frame::{Frame, Pose, half_turn};
pub(crate) use layout::{Change, Layout, Reach};
pub(crate) use paged::Paged;

use crate::entity::FIRST_IN_PLAY;
use crate::error::{Result, SceneError};
use crate::text::KeyPath;
use crate::{Entity, EntityDef, Transform};

pub(crate) const MAX_ENTITIES: usize = 1_000_000;
/// The most levels in a hierarchy.
pub(crate) const MAX_DEPTH: usize = 100;

/// A number that no scene has used, so that a cache cannot mistake one scene or timeline for
/// another. No result depends on it.
fn new_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub entity: Entity,
    /// Its components, as they were last set. It lists no children.
    pub def: Arc<EntityDef>,
    /// Its transform, with the digits and the shear that `def` has no room for.
    pub local: Frame,
    pub parent: Option<Entity>,
    pub children: Arc<Vec<Entity>>,
    pub layout: Layout,
}

impl Node {
    pub fn new(entity: Entity, def: Arc<EntityDef>, parent: Option<Entity>) -> Self {
        let local = Frame::of_transform(&def.transform);
        Self { entity, def, local, parent, children: Arc::default(), layout: Layout::default() }
    }

    /// Whether it has a body of its own, if only the static one that loose colliders get.
    pub fn is_body(&self) -> bool {
        self.layout.owner == Some(self.entity)
    }
}

/// The entities that use each id, oldest first. A scene that is being edited may repeat an id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ids(Arc<BTreeMap<String, Vec<Entity>>>);

impl Ids {
    pub fn users(&self, id: &str) -> &[Entity] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, id: &str) -> Option<Entity> {
        self.users(id).first().copied()
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    fn set(&mut self, id: &str, entity: Entity, used: bool) {
        let map = Arc::make_mut(&mut self.0);
        let users = map.entry(id.into()).or_default();
        match (users.binary_search(&entity), used) {
            (Ok(at) | Err(at), true) => users.insert(at, entity),
            (Ok(at), false) => drop(users.remove(at)),
            (Err(_), false) => {}
        }
        if users.is_empty() {
            map.remove(id);
        }
    }
}

pub(crate) fn joint_ids(def: &EntityDef) -> impl Iterator<Item = &str> {
    def.joints.iter().filter_map(|joint| joint.id.as_deref())
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    nodes: Paged<Node>,
    pub top: Arc<Vec<Entity>>,
    pub ids: Ids,
    pub joint_ids: Ids,
    /// The entities that ask to be the physics root. The first one is.
    pub physics_roots: BTreeSet<Entity>,
    /// The physics root's frame in the scene.
    pub view: Frame,
    /// A step during which the root was moved, and its frame before that.
    pub view_glide: Option<(u64, Affine2)>,
    pub revision: u64,
    pub len: usize,
    /// How many slots have ever been used, and which of them are vacant.
    slots: u32,
    vacant: Arc<BTreeSet<u32>>,
    pub next_serial: u32,
    /// How many entities were made before play began.
    pub made_before_play: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            nodes: Paged::default(),
            top: Arc::default(),
            ids: Ids::default(),
            joint_ids: Ids::default(),
            physics_roots: BTreeSet::new(),
            view: Frame::IDENTITY,
            view_glide: None,
            revision: 0,
            len: 0,
            slots: 0,
            vacant: Arc::default(),
            next_serial: 1,
            made_before_play: 0,
        }
    }
}

impl std::ops::Index<Entity> for Tree {
    type Output = Node;

    fn index(&self, entity: Entity) -> &Node {
        self.get(entity).expect("handles are checked where they enter")
    }
}

impl std::ops::IndexMut<Entity> for Tree {
    fn index_mut(&mut self, entity: Entity) -> &mut Node {
        self.nodes.slot(entity.index()).as_mut().expect("handles are checked where they enter")
    }
}

impl Tree {
    pub fn get(&self, entity: Entity) -> Option<&Node> {
        self.nodes.get(entity.index()).filter(|node| node.entity == entity)
    }

    pub fn find(&self, entity: Entity) -> Result<&Node> {
        self.get(entity).ok_or_else(|| SceneError::new("the entity is not in the scene"))
    }

    pub fn physics_root(&self) -> Option<Entity> {
        self.physics_roots.first().copied()
    }

    pub fn children(&self, parent: Option<Entity>) -> &[Entity] {
        parent.map_or(&self.top, |parent| &self[parent].children)
    }

    /// `tops` and all below them, in file order.
    pub fn walk<'a>(&'a self, tops: &'a [Entity]) -> impl Iterator<Item = &'a Node> {
        let mut open = vec![tops.iter()];
        std::iter::from_fn(move || {
            loop {
                let Some(&entity) = open.last_mut()?.next() else {
                    open.pop();
                    continue;
                };
                let node = &self[entity];
                if !node.children.is_empty() {
                    open.push(node.children.iter());
                }
                return Some(node);
            }
        })
    }

    /// `top` and all below it, in file order.
    pub fn subtree(&self, top: Entity) -> impl Iterator<Item = &Node> {
        self.walk(std::slice::from_ref(&self[top].entity))
    }

    /// `entity`, its parent, and so on.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.get(entity), |node| self.get(node.parent?))
    }

    pub fn sibling_index(&self, entity: Entity) -> usize {
        self.children(self[entity].parent).iter().rposition(|&sibling| sibling == entity).unwrap_or(0)
    }

    /// Says that an error is about `entity`.
    pub fn blame(&self, entity: Entity, error: SceneError) -> SceneError {
        let place = self.lineage(entity).fold(KeyPath::default(), |below, node| {
            let list = if node.parent.is_some() { "children" } else { "entities" };
            KeyPath::default().key(list).index(self.sibling_index(node.entity)).join(below)
        });
        let def = &self[entity].def;
        error.in_entity(entity, place, def.name.as_deref().or(def.id.as_deref()))
    }

    /// Refuses `count` more entities, or `levels` levels below `parent`, past the limits.
    pub fn check_room(&self, parent: Option<Entity>, count: usize, levels: usize) -> Result<()> {
        let above = parent.map_or(Ok(0), |parent| self.find(parent).map(|node| node.layout.depth + 1))?;
        if self.len + count > MAX_ENTITIES {
            return Err(SceneError::new(format_args!("a scene holds at most {MAX_ENTITIES} entities")));
        }
        if above + levels > MAX_DEPTH {
            return Err(SceneError::new(format_args!("entities nest at most {MAX_DEPTH} levels deep")));
        }
        Ok(())
    }

    pub fn new_handle(&mut self) -> Entity {
        let serial = self.next_serial;
        self.next_serial = serial.checked_add(1).unwrap_or(FIRST_IN_PLAY);
        Entity { serial, slot: self.vacant.first().copied().unwrap_or(self.slots) }
    }

    /// Whether a removed entity's handle can be used again.
    pub fn can_revive(&self, entity: Entity) -> bool {
        entity.serial < self.next_serial && self.is_vacant(entity)
    }

    pub fn is_vacant(&self, entity: Entity) -> bool {
        self.nodes.get(entity.index()).is_none()
    }

    /// Adds a node in a vacant slot. It must then be [linked](Tree::link) and laid out.
    pub fn insert(&mut self, node: Node) {
        let slot = node.entity.slot;
        if slot != self.slots {
            let vacant = Arc::make_mut(&mut self.vacant);
            vacant.extend(self.slots..slot);
            vacant.remove(&slot);
        }
        self.slots = self.slots.max(slot + 1);
        self.len += 1;
        self.index_def(node.entity, &node.def, true);
        *self.nodes.slot(slot as usize) = Some(node);
    }

    /// Takes out `top` and all below it, and returns them in file order.
    pub fn remove(&mut self, top: Entity) -> Vec<Node> {
        self.unlink(top);
        let entities: Vec<Entity> = self.subtree(top).map(|node| node.entity).collect();
        let nodes: Vec<Node> = entities.iter().filter_map(|entity| self.nodes.slot(entity.index()).take()).collect();
        for node in &nodes {
            self.index_def(node.entity, &node.def, false);
            Arc::make_mut(&mut self.vacant).insert(node.entity.slot);
        }
        self.len -= nodes.len();
        nodes
    }

    fn siblings_mut(&mut self, parent: Option<Entity>) -> &mut Vec<Entity> {
        self.revision = new_revision();
        Arc::make_mut(match parent {
            Some(parent) => &mut self[parent].children,
            None => &mut self.top,
        })
    }

    /// Lists `entity` among the children of `parent`; last, if `index` is past the end.
    pub fn link(&mut self, entity: Entity, parent: Option<Entity>, index: usize) {
        self[entity].parent = parent;
        let siblings = self.siblings_mut(parent);
        siblings.insert(index.min(siblings.len()), entity);
    }

    /// Takes `entity` off its parent's list, and returns where it was.
    pub fn unlink(&mut self, entity: Entity) -> usize {
        let index = self.sibling_index(entity);
        self.siblings_mut(self[entity].parent).remove(index);
        index
    }

    /// Returns the old transform and frame.
    pub fn set_local(&mut self, entity: Entity, transform: Transform, local: Frame) -> (Transform, Frame) {
        let node = &mut self[entity];
        let transform = std::mem::replace(&mut Arc::make_mut(&mut node.def).transform, transform);
        (transform, std::mem::replace(&mut node.local, local))
    }

    /// Returns the old components.
    pub fn replace_def(&mut self, entity: Entity, def: Arc<EntityDef>) -> Arc<EntityDef> {
        let old = std::mem::replace(&mut self[entity].def, def.clone());
        if old.id != def.id || old.physics_root != def.physics_root || joint_ids(&old).ne(joint_ids(&def)) {
            self.index_def(entity, &old, false);
            self.index_def(entity, &def, true);
        }
        old
    }

    /// Changes components in a way that leaves the entity's layout, and what the engine has of it, as they are.
    pub fn amend(&mut self, entity: Entity, change: impl FnOnce(&mut EntityDef)) {
        let mut def = EntityDef::clone(&self[entity].def);
        change(&mut def);
        if def != *self[entity].def {
            self.revise(entity, def);
        }
    }

    /// Replaces components that the engine has changed by itself.
    pub fn revise(&mut self, entity: Entity, def: EntityDef) {
        self.replace_def(entity, Arc::new(def));
        self.revision = new_revision();
        self[entity].layout.revision = self.revision;
    }

    fn index_def(&mut self, entity: Entity, def: &EntityDef, present: bool) {
        def.id.iter().for_each(|id| self.ids.set(id, entity, present));
        joint_ids(def).for_each(|id| self.joint_ids.set(id, entity, present));
        if def.physics_root.is_some() && present {
            self.physics_roots.insert(entity);
        } else if def.physics_root.is_some() {
            self.physics_roots.remove(&entity);
        }
    }

    pub fn unshared_bytes(&self) -> usize {
        self.nodes.unshared_bytes()
    }
}
