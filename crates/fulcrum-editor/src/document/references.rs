//! Keeps joints leading to the same entities, and gears to the same joints, as those change.

use std::collections::BTreeMap;

use fulcrum_scene::{Entity, EntityDef, EntityRef, Joint, JointKind, Scene};

use super::densities::weigh_new_parts;
use super::history::Change;
use super::{Editing, Refusal, Result, fresh_id};

/// What has become of some ids: each has a new spelling, or is gone.
#[derive(Default)]
struct Fates {
    entities: BTreeMap<String, Option<String>>,
    joints: BTreeMap<String, Option<String>>,
}

impl Fates {
    /// The joint as it must be now, unless it has lost what it needs.
    fn follow(&self, joint: &Joint) -> Option<Joint> {
        let mut joint = joint.clone();
        let to = joint.to.iter_mut().map(|id| (id, &self.entities));
        let geared = if let JointKind::Gear(gear) = &mut joint.kind { &mut gear.joints[..] } else { &mut [] };
        for (id, fates) in to.chain(geared.iter_mut().map(|id| (id, &self.joints))) {
            if let Some(fate) = fates.get(id) {
                *id = fate.clone()?;
            }
        }
        Some(joint)
    }

    fn concern(&self, joint: &Joint) -> bool {
        joint.to.as_ref().is_some_and(|id| self.entities.contains_key(id))
            || geared(joint).iter().any(|id| self.joints.contains_key(id))
    }

    fn concerned(&self, scene: &Scene) -> Vec<Entity> {
        if self.entities.is_empty() && self.joints.is_empty() {
            return Vec::new();
        }
        let is_concerned = |entity: &EntityRef| entity.def().joints.iter().any(|joint| self.concern(joint));
        scene.entities().filter(is_concerned).map(EntityRef::handle).collect()
    }
}

/// The ids of the joints that a gear couples.
pub fn geared(joint: &Joint) -> &[String] {
    if let JointKind::Gear(gear) = &joint.kind { &gear.joints } else { &[] }
}

fn refuse<T>(key: String, cause: String) -> Result<T> {
    Err(Refusal { key, cause })
}

impl Editing<'_> {
    /// Replaces an entity's components. Joints follow a change of its id, gears follow a change of
    /// its joints' ids, and a gear goes with a joint that is removed.
    pub fn set_def(&mut self, entity: Entity, mut def: EntityDef) -> Result {
        let old = self.entity(entity)?;
        let fates = self.fates(old, &def)?;
        weigh_new_parts(&mut def, &old.def().colliders, self.scene);
        self.carrying_anchors(entity, |editing| editing.apply(Change::Def(entity, Box::new(def))))?;
        self.follow(fates)
    }

    /// Puts other entities in the place of one and all below it. Joints from outside lead to those of the same names.
    pub(super) fn exchange(&mut self, entity: Entity, def: &mut EntityDef) -> Result {
        let old = self.entity(entity)?;
        let (parent, index) = (old.parent(), old.sibling_index());
        let named: Vec<_> =
            old.subtree().filter_map(|part| Some((part.id()?.to_owned(), part.name().into_owned()))).collect();
        self.apply(Change::Despawn(entity))?;
        self.scene.make_ids_unique(std::slice::from_mut(def));
        let new = self.spawn(std::slice::from_ref(def), parent, index)?[0];
        self.select([new]);
        let new = self.entity(new)?;
        let heir = |name: &str| new.subtree().find(|part| part.name() == name)?.id().map(String::from);
        let gone = named.into_iter().filter(|(id, _)| self.scene.find(id).is_none());
        self.follow(Fates { entities: gone.map(|(id, name)| (id, heir(&name))).collect(), ..Fates::default() })
    }

    /// Removes entities that do not lie below each other, and all joints that lead to them.
    pub fn despawn(&mut self, tops: &[Entity]) -> Result {
        let mut fates = Fates::default();
        // From the last, so that no sibling has to move up.
        for &top in tops.iter().rev() {
            for def in self.entity(top)?.subtree().map(EntityRef::def) {
                fates.entities.extend(def.id.clone().map(|id| (id, None)));
                fates.joints.extend(def.joints.iter().filter_map(|joint| Some((joint.id.clone()?, None))));
            }
            self.apply(Change::Despawn(top))?;
        }
        // A file may have used an id twice.
        fates.entities.retain(|id, _| self.scene.find(id).is_none());
        fates.joints.retain(|id, _| self.scene.find_joint(id).is_none());
        self.follow(fates)
    }

    /// The entity's id. It is given one if it has none.
    pub fn id_of(&mut self, entity: Entity) -> Result<String> {
        let def = self.entity(entity)?.def();
        if let Some(id) = &def.id {
            return Ok(id.clone());
        }
        let id = fresh_id(self.scene, def.name.as_deref().unwrap_or_default());
        self.change(entity, |def| def.id = Some(id.clone()))?;
        Ok(id)
    }

    /// What giving `def` to an entity would do to ids. It refuses what would leave joints in doubt.
    fn fates(&self, entity: EntityRef, def: &EntityDef) -> Result<Fates> {
        let (scene, old, mut fates) = (self.scene(), entity.def(), Fates::default());
        let mut must_keep = None;
        if def.id != old.id {
            if let Some(id) = def.id.as_ref().filter(|id| scene.find(id).is_some()) {
                return refuse("id".into(), format!("another entity has the id `{id}`"));
            }
            if let Some(id) = old.id.as_ref().filter(|id| scene.find(id) == Some(entity.handle())) {
                fates.entities.insert(id.clone(), def.id.clone());
                must_keep = def.id.is_none().then(|| "id".into());
            }
        }
        let has = |def: &EntityDef, id: &String| def.joints.iter().any(|joint| joint.id.as_ref() == Some(id));
        let is_same_list = old.joints.len() == def.joints.len();
        for (index, joint) in old.joints.iter().enumerate() {
            let key = || format!("joints/{index}/{}/id", joint.kind.key());
            let successor = def.joints.get(index).filter(|_| is_same_list).map(|joint| &joint.id);
            if let Some(Some(id)) = successor.filter(|&id| *id != joint.id)
                && scene.find_joint(id).is_some()
            {
                return refuse(key(), format!("another joint has the id `{id}`"));
            }
            if let Some(id) = joint.id.as_ref().filter(|id| !has(def, id)) {
                fates.joints.insert(id.clone(), successor.cloned().flatten());
                must_keep = must_keep.or_else(|| (successor == Some(&None)).then(key));
            }
        }
        match must_keep.and_then(|key| Some((key, scene.entity(*fates.concerned(scene).first()?)?))) {
            Some((key, user)) => refuse(key, format!("a joint of `{}` needs this id", user.name())),
            None => Ok(fates),
        }
    }

    fn follow(&mut self, fates: Fates) -> Result {
        let mut lost = Fates::default();
        let concerned = fates.concerned(self.scene);
        for &entity in &concerned {
            let mut def = self.entity(entity)?.to_def();
            for joint in std::mem::take(&mut def.joints) {
                match fates.follow(&joint) {
                    Some(joint) => def.joints.push(joint),
                    None => lost.joints.extend(joint.id.map(|id| (id, None))),
                }
            }
            self.apply(Change::Def(entity, Box::new(def)))?;
        }
        if lost.joints.is_empty() { Ok(()) } else { self.follow(lost) }
    }
}
