//! Changing ids, so that joints and gears go on naming the same things.

use std::collections::{BTreeMap, BTreeSet};

use super::{EntityDef, JointKind, SceneFile};

/// From old ids to new ones.
#[derive(Default)]
pub(crate) struct Renaming {
    pub entities: BTreeMap<String, String>,
    pub joints: BTreeMap<String, String>,
}

impl Renaming {
    /// Changes an entity and all below it.
    pub fn apply(&self, top: &mut EntityDef) {
        let rename = |id: &mut String, names: &BTreeMap<String, String>| names.get(id).map(|new| id.clone_from(new));
        top.visit(&mut |entity| {
            entity.id.as_mut().map(|id| rename(id, &self.entities));
            for joint in &mut entity.joints {
                joint.id.as_mut().map(|id| rename(id, &self.joints));
                joint.to.as_mut().map(|id| rename(id, &self.entities));
                if let JointKind::Gear(gear) = &mut joint.kind {
                    gear.joints.iter_mut().for_each(|id| _ = rename(id, &self.joints));
                }
            }
        });
    }

    /// Gives up each change to an id that `file` uses.
    pub(super) fn spare_what_is_taken(&mut self, file: &SceneFile) {
        let entities: BTreeSet<_> = file.all_entities().filter_map(|entity| entity.id.as_ref()).collect();
        let joints: BTreeSet<_> =
            file.all_entities().flat_map(|entity| &entity.joints).filter_map(|it| it.id.as_ref()).collect();
        self.entities.retain(|_, new| !entities.contains(new));
        self.joints.retain(|_, new| !joints.contains(new));
    }
}
