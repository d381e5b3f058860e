//! What users made: bodies, colliders, joints and characters. Nothing here knows of pairs, islands or the solver.

pub(crate) mod body;
pub(crate) mod character;
mod check;
pub(crate) mod collider;
pub(crate) mod cut;
pub(crate) mod events;
pub(crate) mod hook;
pub(crate) mod joint;
mod lock;
pub(crate) mod pairing;
pub(crate) mod party;

use crate::base::arena::Arena;
use crate::base::pages::Pages;
use crate::base::saved::carry;
use crate::base::settings::Settings;
use crate::base::sparse::Holdings;
use crate::model::body::Bodies;
use crate::model::character::Characters;
use crate::model::collider::{Census, ColliderData};
use crate::model::joint::JointData;

/// Everything that was put in a world, as it is now.
pub(crate) struct Model {
    pub settings: Settings,
    pub bodies: Bodies,
    /// Steps hardly change them, so snapshots share them.
    pub colliders: Arena<ColliderData, Pages<ColliderData>>,
    pub joints: Arena<JointData>,
    /// The gears that couple each joint.
    pub gears: Holdings,
    /// The joints that make two bodies, the lower first, ignore each other.
    pub ignored: Holdings<[u32; 2]>,
    /// The welds by which each body has stuck to another, unless they are idle.
    pub welds: Holdings,
    pub characters: Characters,
    pub in_play: Census,
    /// Colliders that have appeared or come to rest since the last step, and so may have made seams.
    pub arrived: Vec<u32>,
    /// Colliders whose own seams must be found again.
    pub unwelded: Vec<u32>,
    /// The length of the current or last step, in seconds; zero before the first.
    pub dt: f32,
}

carry!(Model {
    portable: [settings, bodies, colliders, joints, gears, ignored, welds, characters, dt],
    cached: [in_play, arrived, unwelded]
});

impl Model {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            bodies: Bodies::new(),
            colliders: Arena::default(),
            joints: Arena::default(),
            gears: Holdings::default(),
            ignored: Holdings::default(),
            welds: Holdings::default(),
            characters: Characters::default(),
            in_play: Census::default(),
            arrived: Vec::new(),
            unwelded: Vec::new(),
            dt: 0.0,
        }
    }
}
