//! A scene's snapshot as bytes.
//!
//! They are a magic word, a version, sections and a CRC-32 of all that, with little-endian numbers.
//! A section is a tag of four bytes, a length of eight and its content. Components are JSON with
//! the scene file's keys, and the engine writes its own section. The order of the fields of the `Saved` structs
//! is the format, so new state goes in a new section.

use std::sync::Arc;

use fulcrum2d::{BodyId, ColliderId, JointId, Snapshot};
use serde::{Deserialize, Serialize};

use super::play::Stage;
use super::{SceneSnapshot, Settings};
use crate::entity::FIRST_IN_PLAY;
use crate::error::{Result, SceneError};
use crate::physics::{Built, Departed, Link, Motion, Ties, Trial, new_world};
use crate::script::Memory;
use crate::tree::{Frame, MAX_ENTITIES, Node, Pose, Reach, Tree};
use crate::{Entity, EntityDef, WorldSettings};

const MAGIC: &[u8; 8] = b"FULCPLAY";
const VERSION: u32 = 2;

type Tag = [u8; 4];
/// Format 1 has this in place of the next two, all as JSON.
const ENTITIES: Tag = *b"ENTS";
const COMPONENTS: Tag = *b"COMP";
const STATE: Tag = *b"STAT";
const WORLD: Tag = *b"WRLD";
const SCRIPTS: Tag = *b"SCRP";
const COURSE: Tag = *b"GAME";
/// It is left out where it would be zero.
const CUTS_SHOWN: Tag = *b"CUTS";

fn invalid(cause: impl std::fmt::Display) -> SceneError {
    SceneError::new(format_args!("the snapshot is not valid: {cause}"))
}

fn frame(sections: &[(Tag, &[u8])]) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    bytes.reserve(sections.iter().map(|(_, content)| content.len() + 16).sum());
    for (tag, content) in sections {
        bytes.extend(tag);
        bytes.extend((content.len() as u64).to_le_bytes());
        bytes.extend(*content);
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The sections of bytes that are whole.
struct Sections<'a> {
    version: u32,
    bytes: &'a [u8],
}

impl<'a> Sections<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self> {
        let body = bytes.strip_prefix(MAGIC).ok_or_else(|| SceneError::new("this is not a snapshot of a scene"))?;
        let is_whole = |(_, sum): &(&[u8], &[u8; 4])| crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() == **sum;
        let whole = body.split_last_chunk().filter(is_whole).and_then(|(content, _)| content.split_first_chunk());
        let (version, sections) = whole.ok_or_else(|| SceneError::new("the snapshot is damaged or cut short"))?;
        match u32::from_le_bytes(*version) {
            version @ 1..=VERSION => Ok(Self { version, bytes: sections }),
            version => Err(SceneError::new(format_args!(
                "the snapshot is in format {version}, and this release reads up to format {VERSION}"
            ))),
        }
    }

    fn get(&self, wanted: Tag) -> Result<&'a [u8]> {
        let mut rest = self.bytes;
        let mut sections = std::iter::from_fn(|| {
            let (tag, after) = rest.split_first_chunk::<4>()?;
            let (length, after) = after.split_first_chunk()?;
            let content;
            (content, rest) = after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
            Some((*tag, content))
        });
        let found = sections.find(|&(tag, _)| tag == wanted).map(|(_, content)| content);
        found.ok_or_else(|| invalid(format_args!("it has no `{}` section", wanted.escape_ascii())))
    }
}

/// The world's settings are a `W`, and an entity's components a `C`. Both are `()` where they are written apart.
#[derive(Serialize, Deserialize)]
struct SavedScene<W = WorldSettings, C = EntityDef> {
    world: W,
    steps: u64,
    next_serial: u32,
    made_before_play: u32,
    /// In file order.
    entities: Vec<SavedEntity<C>>,
    carriers: Vec<u64>,
    /// Each has pairs of a handle and its entity: first of bodies, then of colliders.
    departed: [[Vec<(u64, u64)>; 2]; 2],
}

#[derive(Serialize, Deserialize)]
struct SavedEntity<C = EntityDef> {
    handle: u64,
    parent: Option<u64>,
    components: C,
    /// Its local frame, its mount and its seat.
    frames: [[f64; 6]; 3],
    body: Option<SavedBody>,
    colliders: Vec<u64>,
    /// Each has a joint, a post and two targets.
    links: Vec<[Option<u64>; 4]>,
    held_by: Vec<u64>,
    blast: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct SavedBody {
    handle: u64,
    moved_at: u64,
    /// Before and after that step, and at its seat.
    poses: [[f32; 4]; 3],
    rides: bool,
    carries: bool,
}

impl SavedEntity<()> {
    fn new(node: &Node, ties: &Ties) -> Self {
        let nothing = Built::default();
        let built = ties.built.get(node.entity.index()).unwrap_or(&nothing);
        let body = |id: BodyId| {
            let Motion { step, before, after, seated, rides, carries, .. } = ties.motions[node.entity.index()];
            let poses = [before, after, seated].map(Pose::to_array);
            SavedBody { handle: id.to_bits(), moved_at: step, poses, rides, carries }
        };
        let link = |link: &Link| {
            let [first, second] = link.targets.map(|target| target.map(Entity::to_bits));
            [link.joint.map(JointId::to_bits), link.post.map(BodyId::to_bits), first, second]
        };
        Self {
            handle: node.entity.to_bits(),
            parent: node.parent.map(Entity::to_bits),
            components: (),
            frames: [node.local, node.layout.mount, node.layout.seat].map(Frame::to_array),
            body: built.body.map(body),
            colliders: built.colliders.iter().map(|id| id.to_bits()).collect(),
            links: built.links.iter().map(link).collect(),
            held_by: built.held_by.iter().map(|holder| holder.to_bits()).collect(),
            blast: built.blast,
        }
    }

    fn with(self, components: EntityDef) -> SavedEntity {
        let Self { handle, parent, components: (), frames, body, colliders, links, held_by, blast } = self;
        SavedEntity { handle, parent, components, frames, body, colliders, links, held_by, blast }
    }
}

impl SavedEntity {
    fn add_to_tree(&mut self, tree: &mut Tree) -> Result<()> {
        let (entity, parent) = (Entity::from_bits(self.handle), self.parent.map(Entity::from_bits));
        if entity.serial == 0 || entity.index() >= MAX_ENTITIES || !tree.is_vacant(entity) {
            return Err(invalid("an entity's handle is impossible, or is used twice"));
        }
        let poses = self.body.iter().flat_map(|body| body.poses.as_flattened()).map(|&number| f64::from(number));
        if !poses.chain(self.frames.as_flattened().iter().copied()).all(f64::is_finite) {
            return Err(invalid("an entity's pose is not finite"));
        }
        if self.links.len() != self.components.joints.len() || !self.components.children.is_empty() {
            return Err(invalid("an entity does not match its components"));
        }
        tree.check_room(parent, 1, 1).map_err(invalid)?;
        let mut node = Node::new(entity, Arc::new(std::mem::take(&mut self.components)), parent);
        [node.local, node.layout.mount, node.layout.seat] = self.frames.map(Frame::from_array);
        node.layout.depth = parent.map_or(0, |parent| tree[parent].layout.depth + 1);
        tree.insert(node);
        tree.link(entity, parent, usize::MAX);
        Ok(())
    }

    fn add_to_ties(self, ties: &mut Ties) {
        let entity = Entity::from_bits(self.handle);
        ties.motions.resize(ties.motions.len().max(entity.index() + 1), Motion::default());
        if let Some(SavedBody { moved_at, poses, rides, carries, .. }) = self.body {
            let [before, after, seated] = poses.map(Pose::from_array);
            ties.motions[entity.index()] =
                Motion { step: moved_at, before, after, seated, rides, carries, towed: false };
        }
        let link = |[joint, post, first, second]: [Option<u64>; 4]| Link {
            joint: joint.map(JointId::from_bits),
            post: post.map(BodyId::from_bits),
            targets: [first, second].map(|target| target.map(Entity::from_bits)),
        };
        Arc::make_mut(&mut ties.blasts).extend(self.blast.map(|step| (step, entity)));
        *ties.built.slot(entity.index()) = Some(Built {
            body: self.body.map(|body| BodyId::from_bits(body.handle)),
            colliders: self.colliders.into_iter().map(ColliderId::from_bits).collect(),
            links: self.links.into_iter().map(link).collect(),
            held_by: self.held_by.into_iter().map(Entity::from_bits).collect(),
            blast: self.blast,
        });
    }
}

impl SavedScene<(), ()> {
    fn new(tree: &Tree, ties: &Ties) -> Self {
        let departed = |Departed { bodies, colliders }: &Departed| {
            [
                bodies.iter().map(|(id, entity)| (id.to_bits(), entity.to_bits())).collect(),
                colliders.iter().map(|(id, entity)| (id.to_bits(), entity.to_bits())).collect(),
            ]
        };
        Self {
            world: (),
            steps: ties.steps,
            next_serial: tree.next_serial,
            made_before_play: tree.made_before_play,
            entities: tree.walk(&tree.top).map(|node| SavedEntity::new(node, ties)).collect(),
            carriers: ties.carriers.iter().map(|carrier| carrier.to_bits()).collect(),
            departed: ties.departed.each_ref().map(departed),
        }
    }

    fn with(self, (world, components): (WorldSettings, Vec<EntityDef>)) -> Result<SavedScene> {
        let Self { world: (), steps, next_serial, made_before_play, entities, carriers, departed } = self;
        if entities.len() != components.len() {
            return Err(invalid("its entities and their components differ in number"));
        }
        let entities = entities.into_iter().zip(components).map(|(entity, own)| entity.with(own)).collect();
        Ok(SavedScene { world, steps, next_serial, made_before_play, entities, carriers, departed })
    }
}

/// The world's settings and each entity's components, if they could be read back.
fn components_as_json(Stage { tree, world_settings, .. }: &Stage) -> serde_json::Result<Vec<u8>> {
    let defs: Vec<&EntityDef> = tree.walk(&tree.top).map(|node| &*node.def).collect();
    let json = serde_json::to_vec(&(&**world_settings, defs))?;
    // Only properties nest freely, and a number that is not finite is written as `null`.
    let text = std::str::from_utf8(&json).expect("JSON is text");
    if text.contains("null") || text.contains("\"properties\"") {
        serde_json::from_slice::<(WorldSettings, Vec<EntityDef>)>(&json)?;
    }
    Ok(json)
}

impl SavedScene {
    fn read(sections: &Sections<'_>) -> Result<Self> {
        if sections.version == 1 {
            return serde_json::from_slice(sections.get(ENTITIES)?).map_err(invalid);
        }
        let state: SavedScene<(), ()> = postcard::from_bytes(sections.get(STATE)?).map_err(invalid)?;
        state.with(serde_json::from_slice(sections.get(COMPONENTS)?).map_err(invalid)?)
    }

    fn revive(mut self) -> Result<(Stage, Ties)> {
        if self.next_serial < FIRST_IN_PLAY || self.made_before_play >= FIRST_IN_PLAY || self.steps > u64::MAX / 2 {
            return Err(invalid("its counters are impossible"));
        }
        let mut tree = Tree::default();
        self.entities.iter_mut().try_for_each(|entity| entity.add_to_tree(&mut tree))?;
        (tree.next_serial, tree.made_before_play) = (self.next_serial, self.made_before_play);
        // Laying out gives all but the frames, which remember how the bodies have moved.
        for (entity, saved) in tree.lay_out(&tree.top.clone(), Reach::Subtree, None, None).layouts {
            let layout = &mut tree[entity].layout;
            (layout.mount, layout.seat) = (saved.mount, saved.seat);
        }
        new_world(&tree, &self.world, &Settings::default()).map_err(invalid)?;
        let mut trial = Trial::new(&tree, &self.world);
        if let Some(problem) = tree.walk(&tree.top).find_map(|node| trial.problems(node, Some(&node.def)).pop()) {
            return Err(invalid(problem));
        }

        let departed = |[bodies, colliders]: [Vec<(u64, u64)>; 2]| Departed {
            bodies: bodies.into_iter().map(|(id, of)| (BodyId::from_bits(id), Entity::from_bits(of))).collect(),
            colliders: colliders
                .into_iter()
                .map(|(id, of)| (ColliderId::from_bits(id), Entity::from_bits(of)))
                .collect(),
        };
        let carriers = self.carriers.into_iter().map(Entity::from_bits).filter(|&entity| tree.get(entity).is_some());
        let mut ties = Ties {
            steps: self.steps,
            carriers: carriers.collect(),
            departed: self.departed.map(departed),
            ..Ties::default()
        };
        self.entities.into_iter().for_each(|entity| entity.add_to_ties(&mut ties));
        Ok((Stage { tree, world_settings: Arc::new(self.world), extras: None }, ties))
    }
}

impl SceneSnapshot {
    /// The snapshot as bytes, which later releases can read on any machine. Components of your own
    /// types are left out; restoring leaves those of the scene as they are.
    ///
    /// It fails, rather than give bytes that could not be read, if a property is not a finite
    /// number or nests more than 100 levels deep.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let components = components_as_json(&self.stage).map_err(|_| {
            SceneError::new("the snapshot cannot be written: a value is not a finite number, or nests too deep")
        })?;
        let state = postcard::to_allocvec(&SavedScene::new(&self.stage.tree, &self.ties)).map_err(SceneError::new)?;
        let (world, scripts, course) = (self.world.to_bytes(), self.memory.to_bytes(), self.memory.course_to_bytes());
        let shown = (self.ties.cuts_shown as u32).to_le_bytes();
        let sections = [
            (COMPONENTS, &*components),
            (STATE, &state),
            (WORLD, &world),
            (SCRIPTS, &scripts),
            (COURSE, &course),
            (CUTS_SHOWN, &shown),
        ];
        Ok(frame(&sections[..sections.len() - usize::from(self.ties.cuts_shown == 0)]))
    }

    /// Reads what [`SceneSnapshot::to_bytes`] wrote. Bytes that are damaged are refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let sections = Sections::new(bytes)?;
        let world = Snapshot::from_bytes(sections.get(WORLD)?).map_err(SceneError::new)?;
        let (stage, mut ties) = SavedScene::read(&sections)?.revive()?;
        if let Ok(count) = sections.get(CUTS_SHOWN) {
            ties.cuts_shown = u32::from_le_bytes(count.try_into().map_err(invalid)?) as usize;
        }
        let memory = Memory::from_bytes(sections.get(SCRIPTS)?, sections.get(COURSE).ok()).map_err(invalid)?;
        let size = stage.tree.unshared_bytes() + ties.unshared_bytes() + memory.unshared_bytes();
        Ok(Self { size, stage, world, ties, memory })
    }
}
