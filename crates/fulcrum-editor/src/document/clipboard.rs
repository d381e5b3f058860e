//! Copying entities out as the text of a scene file, and bringing in entities from elsewhere.

use std::collections::BTreeSet;

use fulcrum_scene::{Entity, EntityDef, Joint, JointKind, Scene, SceneFile, Source};
use glam::{Affine2, Vec2};

use super::references::geared;
use super::{Document, Editing, Refusal, Result};
use crate::space::{degrees_between, frame_of, tidy_angle, tidy_point};

impl Document {
    /// The selected entities as a scene file, each placed as it is in the world.
    pub fn copy(&self) -> Result<String> {
        let mut file = SceneFile::default();
        file.world.units_per_meter = self.scene.world_settings().units_per_meter;
        for top in self.selection.tops(&self.scene).into_iter().filter_map(|top| self.scene.entity(top)) {
            let mut def = top.to_tree();
            if top.parent().is_some() {
                place(&mut def, top.world_transform());
            }
            file.entities.push(def);
        }
        Ok(file.to_yaml()?)
    }

    /// Adds the entities of a scene file's text, with the middle of their origins at `at` if that is given.
    pub fn paste(&mut self, text: &str, at: Option<Vec2>) -> Result {
        let file = Source::from_bytes("the clipboard", text.as_bytes()).and_then(|source| SceneFile::parse(&source));
        let file = file.map_err(|error| Refusal::new(format!("only a scene's text can be pasted ({error})")))?;
        self.edit("Paste", |editing| editing.bring_in(file, at))
    }

    /// Adds the entities of another scene. An empty scene takes on its world's settings too.
    pub fn add(&mut self, file: SceneFile) -> Result {
        self.edit("Add a file", |editing| {
            if editing.scene.is_empty() && !editing.scene.is_playing() {
                editing.set_world(file.world.clone())?;
            }
            editing.bring_in(file, None)
        })
    }
}

impl Editing<'_> {
    fn bring_in(&mut self, file: SceneFile, at: Option<Vec2>) -> Result {
        let mut defs = file.entities;
        if defs.is_empty() {
            return Err(Refusal::new("there are no entities in it"));
        }
        drop_loose_joints(&mut defs, self.scene);
        self.make_unique(&mut defs);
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
            visit(&mut defs, &mut |def| {
                world_points(def).for_each(|point| *point = tidy_point(moved.transform_point2((*point).into())));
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
fn place(def: &mut EntityDef, frame: Affine2) {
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

/// The points of an entity's components that are given in the world, and not in its own frame.
fn world_points(def: &mut EntityDef) -> impl Iterator<Item = &mut [f32; 2]> {
    let of_body = def.body.iter_mut().flat_map(|body| {
        [body.pivot.as_mut().and_then(|pivot| pivot.point.as_mut()), body.launch.as_mut().map(|aim| &mut aim.target)]
    });
    let of_joints = def.joints.iter_mut().flat_map(|joint| {
        let [first, second] = match &mut joint.kind {
            JointKind::Pulley(pulley) => [Some(&mut pulley.ground), Some(&mut pulley.to_ground)],
            JointKind::Drag(drag) => [drag.target.as_mut(), None],
            _ => [None, None],
        };
        [first, second, joint.to_anchor.as_mut().filter(|_| joint.to.is_none())]
    });
    of_body.chain(of_joints).flatten()
}

/// Removes the joints that lead to something that is neither among `defs` nor in the scene.
fn drop_loose_joints(defs: &mut [EntityDef], scene: &Scene) {
    let (mut entities, mut joints) = (BTreeSet::new(), BTreeSet::new());
    visit(defs, &mut |def| entities.extend(def.id.clone()));
    let leads_on = |joint: &Joint| joint.to.as_ref().is_none_or(|id| entities.contains(id) || scene.find(id).is_some());
    visit(defs, &mut |def| {
        def.joints.retain(leads_on);
        joints.extend(def.joints.iter().filter_map(|joint| joint.id.clone()));
    });
    let exists = |id: &String| joints.contains(id) || scene.find_joint(id).is_some();
    visit(defs, &mut |def| def.joints.retain(|joint| geared(joint).iter().all(exists)));
}

fn visit(defs: &mut [EntityDef], action: &mut impl FnMut(&mut EntityDef)) {
    for def in defs {
        action(def);
        visit(&mut def.children, action);
    }
}
