//! Copying entities out as the text of a scene file, and bringing in entities from elsewhere.

use std::collections::BTreeSet;

use fulcrum_scene::{Entity, EntityDef, Joint, Scene, SceneFile};
use glam::{Affine2, Vec2};

use super::anchors::move_world_points;
use super::densities;
use super::references::geared;
use super::{Document, Editing, Refusal, Result};
use crate::space::{degrees_between, frame_of, tidy_angle, tidy_point};

const ADDING: &str = "Add a file";

/// What a cut took from the entities that stayed.
pub(super) struct Severed {
    text: String,
    joints: Vec<(Entity, Vec<Joint>)>,
}

impl Document {
    /// The selected entities as a scene file, each placed as it is in the world.
    pub fn copy(&self) -> Result<String> {
        let mut file = SceneFile::default();
        file.world.units_per_meter = self.scene.world_settings().units_per_meter;
        file.world.layers.clone_from(&self.scene.world_settings().layers);
        for top in self.selection.tops(&self.scene).into_iter().filter_map(|top| self.scene.entity(top)) {
            let mut def = top.to_tree();
            if top.parent().is_some() {
                place(&mut def, top.world_transform());
            }
            file.entities.push(def);
        }
        Ok(file.to_yaml()?)
    }

    /// Removes the selection, whose copy is `text`. Joints that led to it come back if that is pasted here.
    pub fn cut_selected(&mut self, text: &str) -> Result {
        let jointed = self.scene.entities().filter(|entity| !entity.def().joints.is_empty());
        let mut joints: Vec<_> = jointed.map(|entity| (entity.handle(), entity.def().joints.clone())).collect();
        self.delete_selected()?;
        joints.retain_mut(|(holder, old)| {
            old.retain(|joint| self.scene.entity(*holder).is_some_and(|now| !now.def().joints.contains(joint)));
            !old.is_empty()
        });
        self.severed = Some(Severed { text: text.into(), joints });
        Ok(())
    }

    /// Adds the entities that `text` was read as, with the middle of their origins at `at` if that is given.
    pub fn paste(&mut self, file: SceneFile, text: &str, at: Option<Vec2>) -> Result {
        let file = self.with_prefabs(file)?;
        let severed = self.severed.take_if(|severed| severed.text.trim() == text.trim());
        self.edit("Paste", |editing| {
            editing.bring_in(file, at)?;
            for (holder, joints) in severed.into_iter().flat_map(|severed| severed.joints) {
                let is_missing =
                    |joint: &Joint| editing.scene.entity(holder).is_some_and(|it| !it.def().joints.contains(joint));
                let joints: Vec<Joint> = joints.into_iter().filter(is_missing).collect();
                if !joints.is_empty() {
                    editing.change(holder, |def| def.joints.extend(joints))?;
                }
            }
            Ok(())
        })
    }

    /// Adds the entities of another scene. An empty scene takes on its world's settings too.
    pub fn add(&mut self, file: SceneFile) -> Result {
        let file = self.with_prefabs(file)?;
        self.keep_editing(ADDING, |editing| {
            if editing.scene.is_empty() && !editing.scene.is_playing() {
                editing.set_world(file.world.clone())?;
            }
            editing.bring_in(file, None)
        })
        .inspect_err(|_| self.cancel())
    }

    /// Moves what has just been added, as part of the same step.
    pub fn move_added(&mut self, shift: Vec2) -> Result {
        let tops = self.selection.tops(&self.scene);
        let moved = self.keep_editing(ADDING, |editing| tops.into_iter().try_for_each(|top| editing.shift(top, shift)));
        self.finish();
        moved
    }

    fn with_prefabs(&mut self, mut file: SceneFile) -> Result<SceneFile> {
        self.prefabs.expand(&mut file)?;
        Ok(file)
    }
}

impl Editing<'_> {
    fn bring_in(&mut self, file: SceneFile, at: Option<Vec2>) -> Result {
        let mut defs = file.entities;
        if defs.is_empty() {
            return Err(Refusal::new("there are no entities in it"));
        }
        let dropped = drop_loose_joints(&mut defs, self.scene);
        *self.remark = (!dropped.is_empty()).then(|| {
            format!(
                "Joints to `{}` were left out, since this scene has no such thing.",
                Vec::from_iter(dropped).join("`, `")
            )
        });
        self.scene.make_ids_unique(&mut defs);
        let mut world = self.scene.world_settings().clone();
        let new_layers: Vec<String> =
            file.world.layers.into_iter().filter(|name| !world.layers.contains(name)).collect();
        if !new_layers.is_empty() {
            world.layers.extend(new_layers);
            self.set_world(world)?;
        }
        let root = self.scene.physics_root();
        // A second root would not count, and a first one would take all else out of the physics.
        if !self.scene.is_empty() {
            visit(&mut defs, &mut |def| def.physics_root = None);
        }

        let ratio = self.scene.world_settings().units_per_meter / file.world.units_per_meter;
        let ratio = if ratio.is_normal() { ratio.abs() } else { 1.0 };
        let origins = defs.iter().map(|def| ratio * Vec2::from(def.transform.position));
        let shift = at.map_or(Vec2::ZERO, |at| at - origins.sum::<Vec2>() / defs.len() as f32);
        let moved = Affine2::from_scale_angle_translation(Vec2::splat(ratio), 0.0, shift);
        let to_root = frame_of(self.scene, root).inverse();
        if moved != Affine2::IDENTITY {
            let moved = to_root * moved * to_root.inverse();
            visit(&mut defs, &mut |def| move_world_points(def, moved, false));
        }
        if ratio != 1.0 {
            visit(&mut defs, &mut |def| {
                def.colliders.iter_mut().for_each(|collider| densities::scale(collider, ratio.powi(-2)))
            });
        }

        let mut is_physical = false;
        visit(&mut defs, &mut |def| is_physical |= def.body.is_some() || !def.colliders.is_empty());
        let (parent, moved): (Option<Entity>, _) = if is_physical { (root, to_root * moved) } else { (None, moved) };
        if moved != Affine2::IDENTITY {
            for def in &mut defs {
                let transform = &def.transform;
                let (scale, position) = (transform.scale.into(), transform.position.into());
                place(
                    def,
                    moved * Affine2::from_scale_angle_translation(scale, transform.angle.to_radians(), position),
                );
            }
        }
        let added = self.spawn(&defs, parent, usize::MAX)?;
        self.select(added);
        Ok(())
    }
}

/// Sets a transform from a matrix, less its shear. The x axis stays mirrored if it was.
pub(super) fn place(def: &mut EntityDef, frame: Affine2) {
    let transform = &mut def.transform;
    let width = frame.x_axis.length().copysign(transform.scale[0]);
    let along = frame.x_axis / width;
    let turn = degrees_between(Vec2::from_angle(transform.angle.to_radians()), along);
    transform.position = tidy_point(frame.translation);
    transform.scale = tidy_point(Vec2::new(width, along.perp_dot(frame.y_axis)));
    if turn.abs() > 1e-4 {
        transform.angle = tidy_angle(transform.angle + turn);
    }
}

/// Removes the joints that lead to something that is neither among `defs` nor in the scene, and returns those ids.
fn drop_loose_joints(defs: &mut [EntityDef], scene: &Scene) -> BTreeSet<String> {
    let (mut entities, mut joints, mut missing) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let mut is_there = |id: &String, exists: bool| {
        missing.extend((!exists).then(|| id.clone()));
        exists
    };
    visit(defs, &mut |def| entities.extend(def.id.clone()));
    visit(defs, &mut |def| {
        def.joints
            .retain(|joint| joint.to.iter().all(|id| is_there(id, entities.contains(id) || scene.find(id).is_some())));
        joints.extend(def.joints.iter().filter_map(|joint| joint.id.clone()));
    });
    visit(defs, &mut |def| {
        def.joints.retain(|joint| {
            geared(joint).iter().all(|id| is_there(id, joints.contains(id) || scene.find_joint(id).is_some()))
        });
    });
    missing
}

fn visit(defs: &mut [EntityDef], action: &mut impl FnMut(&mut EntityDef)) {
    defs.iter_mut().for_each(|def| def.visit(action));
}
