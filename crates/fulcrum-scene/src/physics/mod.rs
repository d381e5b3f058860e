//! The engine's world of a scene in play, kept in step with its tree.

mod apply;
mod check;
mod defs;
mod effects;
mod events;
mod game;
mod heirs;
mod joint_def;
mod links;
mod motion;
mod start;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fulcrum2d::{BodyId, ColliderId, World};

pub(crate) use check::{Trial, new_world};
pub(crate) use defs::{body_of, overrides_mass, pixels_per_meter};
pub use events::{Event, EventKind, Party};
pub(crate) use game::layer_bit;
pub(crate) use links::Link;
pub(crate) use motion::Motion;

use crate::Entity;
use crate::error::Result;
use crate::tree::{Paged, Tree};

/// What the engine holds for one entity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Built {
    pub body: Option<BodyId>,
    /// One for each of its colliders, or none while they are on no body.
    pub colliders: Vec<ColliderId>,
    /// One for each of its joints.
    pub links: Vec<Link>,
    /// The entities whose joints have named it or one of its joints.
    pub held_by: BTreeSet<Entity>,
    /// How many steps come before its explosion, if that is still to go off.
    pub blast: Option<u64>,
}

/// The entities of bodies and colliders that were removed, for the events that still name them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Departed {
    pub bodies: BTreeMap<BodyId, Entity>,
    pub colliders: BTreeMap<ColliderId, Entity>,
}

/// Everything that ties the engine's world to the tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ties {
    pub steps: u64,
    pub built: Paged<Built>,
    /// By entity slot. It is apart from `built` because every step writes it.
    pub motions: Vec<Motion>,
    /// Bodies that moved in the last step and have static or kinematic bodies below them.
    pub carriers: Vec<Entity>,
    /// Explosions to come, by [`Built::blast`].
    pub blasts: Arc<BTreeSet<(u64, Entity)>>,
    /// What was removed before the last step, and what since.
    pub departed: [Departed; 2],
    /// How many of the cuts since the last step the tree shows already.
    pub cuts_shown: usize,
}

impl Ties {
    /// About how much a clone adds to memory.
    pub fn unshared_bytes(&self) -> usize {
        self.built.unshared_bytes() + size_of_val(&self.motions[..])
    }
}

pub(crate) struct Physics {
    pub world: World,
    pub ties: Ties,
}

impl Physics {
    pub fn built(&self, entity: Entity) -> Option<&Built> {
        self.ties.built.get(entity.index())
    }

    fn built_mut(&mut self, entity: Entity) -> &mut Built {
        self.ties.built.slot(entity.index()).get_or_insert_default()
    }

    pub fn body(&self, entity: Entity) -> Option<fulcrum2d::Body<'_>> {
        self.world.body(self.built(entity)?.body?).ok()
    }

    /// The tree is then to be shown what was cut, and after that [what has moved](Physics::note_motions).
    pub fn step(&mut self, tree: &Tree, dt: f32) -> Result<()> {
        self.set_off_blasts(tree);
        self.tow_riders(tree, dt);
        self.world.step(dt)?;
        self.ties.steps += 1;
        self.ties.departed[0] = std::mem::take(&mut self.ties.departed[1]);

        Ok(())
    }

    fn set_off_blasts(&mut self, tree: &Tree) {
        while let Some(&(_, entity)) = self.ties.blasts.first().filter(|blast| blast.0 <= self.ties.steps) {
            self.schedule_blast(entity, None);
            let Some(explosion) = &tree[entity].def.explosion else { continue };
            let center = self.frame(tree, &tree[entity]).position.as_vec2();
            // Its values were checked, so it fails only out of the engine's range, where nothing is.
            effects::explosion_def(explosion, center).map(|blast| self.world.explode(blast)).ok();
        }
    }

    fn schedule_blast(&mut self, entity: Entity, step: Option<u64>) {
        if self.built(entity).and_then(|built| built.blast) != step {
            let old = std::mem::replace(&mut self.built_mut(entity).blast, step);
            let blasts = Arc::make_mut(&mut self.ties.blasts);
            old.map(|old| blasts.remove(&(old, entity)));
            blasts.extend(step.map(|step| (step, entity)));
        }
    }
}
