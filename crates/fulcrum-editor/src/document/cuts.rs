//! Carving, filling, slicing and shattering, as one step.

use std::rc::Rc;

use fulcrum_scene::{Entity, EntityDef, EntityRef, Joint, Scene, Settings};
use fulcrum2d::{Cut, QueryFilter};
use rustc_hash::{FxHashMap, FxHashSet};

use super::history::Change;
use super::{Document, Editing, Refusal, Result};

impl Document {
    /// Makes a cut, whose points are in the physics root's frame, in all that it reaches.
    pub fn cut(&mut self, label: &str, cut: Cut) -> Result {
        self.edit(label, |editing| {
            if !editing.scene.is_playing() {
                return editing.cut_stopped(&cut);
            }
            destroyed_by(editing.scene, &cut)?;
            editing.live_edits.push(Rc::new(move |scene| scene.cut_all(&cut, QueryFilter::default()).map(drop)));
            Ok(())
        })
    }
}

/// Makes a cut, and returns the entities that it has left nothing of.
fn destroyed_by(scene: &mut Scene, cut: &Cut) -> Result<Vec<Entity>> {
    let cuts = scene.cut_all(cut, QueryFilter::default())?;
    if cuts.is_empty() {
        return Err(Refusal::new(
            "that changes nothing: a cut must reach a solid collider, and a slice go right through",
        ));
    }
    Ok(cuts.iter().filter(|cut| cut.is_destroyed).map(|cut| cut.entity).collect())
}

/// An entity's components, without the joints that have broken. `idle` ones were not in play to begin with.
fn without_broken_joints(entity: EntityRef, idle: &[Joint]) -> EntityDef {
    let (mut def, mut places) = (entity.def().clone(), 0..);
    def.joints.retain(|joint| places.next().and_then(|index| entity.joint_id(index)).is_some() || idle.contains(joint));
    def
}

fn tree_of(scene: &Scene, entity: EntityRef, idle: &[Joint]) -> EntityDef {
    let children = entity.children().iter().filter_map(|&child| scene.entity(child));
    without_broken_joints(entity, idle).children(Vec::from_iter(children.map(|child| tree_of(scene, child, idle))))
}

impl Editing<'_> {
    /// Only a scene that plays has bodies to cut. So a copy is started and cut, and what has changed in it is taken over.
    fn cut_stopped(&mut self, cut: &Cut) -> Result {
        let mut copy = Scene::start(&self.scene.to_file(), &Settings::default())?;
        let (mut originals, mut idle) = (FxHashMap::default(), Vec::new());
        for (twin, original) in copy.entities().zip(self.scene.entities()) {
            originals.insert(twin.handle(), (original.handle(), twin.parent()));
            let joints = twin.def().joints.iter().enumerate();
            idle.extend(joints.filter(|&(index, _)| twin.joint_id(index).is_none()).map(|(_, joint)| joint.clone()));
        }
        for husk in destroyed_by(&mut copy, cut)? {
            copy.despawn(husk).ok();
        }

        let (mut kept, mut added) = (FxHashSet::default(), Vec::new());
        for twin in copy.entities() {
            if twin.parent().is_some_and(|parent| !kept.contains(&parent)) {
                continue;
            }
            match originals.get(&twin.handle()).filter(|(_, parent)| *parent == twin.parent()) {
                Some(&(original, _)) => {
                    kept.insert(twin.handle());
                    let def = without_broken_joints(twin, &idle).transform(self.entity(original)?.transform());
                    if def != *self.entity(original)?.def() {
                        self.apply(Change::Def(original, Box::new(def)))?;
                    }
                }
                None => added.push(twin),
            }
        }
        let gone = originals.iter().filter(|(twin, _)| !kept.contains(twin)).map(|(_, &(original, _))| original);
        for original in gone.collect::<std::collections::BTreeSet<_>>() {
            if self.scene.entity(original).is_some() {
                self.apply(Change::Despawn(original))?;
            }
        }
        for twin in added {
            let parent = twin.parent().map(|parent| originals[&parent].0);
            self.spawn(&[tree_of(&copy, twin, &idle)], parent, twin.sibling_index())?;
        }
        Ok(())
    }
}
