//! Changing an entity's components and transform, and the world's settings.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::{Scene, Settings};
use crate::error::{Result, Within, refuse};
use crate::physics::new_world;
use crate::tree::{Frame, Reach, Tree};
use crate::{Entity, EntityDef, Transform, WorldSettings};

impl Scene {
    /// Replaces an entity's components. `def.children` is ignored.
    ///
    /// During play, only what differs from [`EntityRef::to_def`](crate::EntityRef::to_def) is
    /// applied, so a body keeps its contacts and joints.
    pub fn set_def(&mut self, entity: Entity, mut def: EntityDef) -> Result<()> {
        let mut old = self.at(self.tree.find(entity)?).to_def();
        def.children = Vec::new();
        let transform = std::mem::replace(&mut old.transform, def.transform.clone());
        let moved = transform != def.transform;
        if def == old {
            return if moved { self.set_transform(entity, def.transform) } else { Ok(()) };
        }
        if self.is_playing() && def.physics_root != old.physics_root {
            return Err(self.tree.blame(entity, physics_root_is_fixed()));
        }
        let shape = |def: &EntityDef| (def.enabled, def.colliders.is_empty(), def.physics_root.is_some());
        let deep = moved || shape(&def) != shape(&old) || def.body != old.body || def.character != old.character;
        if deep {
            self.settle(entity);
        }
        let local = if moved { self.local_frame(entity, &def.transform) } else { self.tree[entity].local };
        if !moved {
            def.transform = self.tree[entity].def.transform.clone();
        }

        let root = self.physics_root();
        let stored = self.tree.replace_def(entity, Arc::new(def));
        let old_local = std::mem::replace(&mut self.tree[entity].local, local);
        let reach = if deep { Reach::Subtree } else { Reach::Entity };
        self.rework(&[entity], reach, root, Some((entity, old)), |tree| {
            tree.replace_def(entity, stored);
            tree[entity].local = old_local;
        })
    }

    /// Changes an entity's components, starting from what they are now.
    pub fn edit(&mut self, entity: Entity, edit: impl FnOnce(&mut EntityDef)) -> Result<()> {
        let mut def = self.at(self.tree.find(entity)?).to_def();
        edit(&mut def);
        self.set_def(entity, def)
    }

    /// Gives an entity an id that nothing names yet, or takes such an id away again.
    pub(crate) fn set_unused_id(&mut self, entity: Entity, id: Option<String>) {
        self.tree.amend(entity, |def| def.id = id);
    }

    /// Enables or disables an entity, and with it everything below.
    pub fn set_enabled(&mut self, entity: Entity, enabled: bool) -> Result<()> {
        self.edit(entity, |def| def.enabled = enabled)
    }

    /// Sets an entity's transform, relative to its parent. Bodies at and below it are put there at
    /// once, and keep their velocities. To have one push and carry things on its way, drive it
    /// through [`Scene::body_mut`].
    pub fn set_transform(&mut self, entity: Entity, transform: Transform) -> Result<()> {
        if self.is_simulated(self.tree.find(entity)?.entity) {
            self.settle(entity);
        }
        let local = self.local_frame(entity, &transform);
        let old = self.tree.set_local(entity, transform, local);
        self.rework(&[entity], Reach::Subtree, self.physics_root(), None, |tree| {
            tree.set_local(entity, old.0, old.1);
        })
    }

    /// Sets an entity's [pose](crate::EntityRef::pose), with the angle in degrees, and keeps its scale.
    pub fn set_pose(&mut self, entity: Entity, position: impl Into<Vec2>, angle: f32) -> Result<()> {
        self.set_transform(entity, self.transform_for(entity, position.into(), angle)?)
    }

    /// The transform that would give an entity a pose.
    pub(crate) fn transform_for(&self, entity: Entity, position: Vec2, angle: f32) -> Result<Transform> {
        let node = self.tree.find(entity)?;
        let frame = Frame::new(position.as_dvec2(), angle.into(), node.layout.mount.stretch);
        let local = self.within(node.parent, frame, self.is_simulated(entity));
        Ok(Transform { scale: node.def.transform.scale, ..local.to_transform() })
    }

    /// Gives an entity the transform that comes nearest to placing it so in the scene's frame. A
    /// transform has no shear, so any that it would need is left out.
    pub fn set_world_transform(&mut self, entity: Entity, world: Affine2) -> Result<()> {
        let view = self.at(self.tree.find(entity)?);
        let parent = view.parent().map_or(Affine2::IDENTITY, |parent| self.at(&self.tree[parent]).world_transform());
        let local = parent.as_daffine2().inverse() * world.as_daffine2();
        self.set_transform(entity, Frame::nearest_transform(local, &view.transform()))
    }

    /// Replaces the world's settings. During play, `units_per_meter` cannot change, and `layers` can only be added to.
    pub fn set_world_settings(&mut self, settings: WorldSettings) -> Result<()> {
        if let Some(run) = &mut self.run {
            let (old, world) = (&self.world_settings, &mut run.physics.world);
            let model = new_world(&self.tree, &settings, &Settings::default())?;
            if settings.units_per_meter != old.units_per_meter {
                return refuse("units_per_meter", "cannot change during play").within("world");
            }
            if !settings.layers.starts_with(&old.layers) {
                return refuse("layers", "can only be added to during play").within("world");
            }
            if settings.gravity != old.gravity {
                world.set_gravity(model.gravity())?;
            }
            if settings.substeps != old.substeps {
                world.set_substeps(model.substeps())?;
            }
            if settings.hit_speed != old.hit_speed {
                world.set_hit_speed(model.hit_speed())?;
            }
            if settings.sleep != old.sleep {
                world.set_sleep(settings.sleep);
            }
        }
        self.world_settings = Arc::new(settings);
        Ok(())
    }

    /// Whether the entity's transform places things within the physics root's frame.
    pub(super) fn is_simulated(&self, entity: Entity) -> bool {
        self.tree[entity].layout.in_physics && self.physics_root() != Some(entity)
    }

    /// A frame of the physics root's (or else of the scene's), as a child of `parent` would have it.
    pub(super) fn within(&self, parent: Option<Entity>, frame: Frame, in_physics: bool) -> Frame {
        let parent = parent.map(|parent| &self.tree[parent]);
        let frame = match (in_physics, parent.is_some_and(|parent| parent.layout.in_physics)) {
            (true, false) => self.tree.view.join(frame),
            (false, true) => self.tree.view.relative(frame),
            _ => frame,
        };
        parent.map_or(frame, |parent| self.frame(parent).relative(frame))
    }

    /// The frame that a new transform gives. A body in play is rigid: turning it under a parent of
    /// unequal scale does not change its shape.
    fn local_frame(&self, entity: Entity, transform: &Transform) -> Frame {
        let (node, mut local) = (&self.tree[entity], Frame::of_transform(transform));
        if (transform.position, transform.angle) == (node.def.transform.position, node.def.transform.angle) {
            // Rounding them would nudge a body that is only being scaled or mirrored.
            local = node.local.stretched(local.stretch);
        }
        let is_rigid = self.is_playing() && node.is_body() && transform.scale == node.def.transform.scale;
        match node.parent.filter(|_| is_rigid && self.is_simulated(entity)) {
            Some(parent) => {
                let above = self.frame(&self.tree[parent]);
                above.relative(above.join(local).stretched(node.layout.mount.stretch))
            }
            None => local,
        }
    }

    pub(super) fn settle(&mut self, top: Entity) {
        if let Some(run) = &mut self.run {
            run.physics.settle(&mut self.tree, top);
        }
    }

    /// Follows up a change to the tree at `tops`, before which the physics root was `root`. If the
    /// change is refused, `undo` takes it back.
    pub(super) fn rework(
        &mut self,
        tops: &[Entity],
        reach: Reach,
        root: Option<Entity>,
        edited: Option<(Entity, EntityDef)>,
        undo: impl FnOnce(&mut Tree),
    ) -> Result<()> {
        let Some(run) = &mut self.run else {
            let all = (root != self.tree.physics_root()).then(|| self.tree.top.clone());
            self.tree.lay_out(all.as_deref().map_or(tops, Vec::as_slice), reach, edited, None);
            return Ok(());
        };
        if root != self.tree.physics_root() {
            undo(&mut self.tree);
            return Err(physics_root_is_fixed());
        }
        let tick = run.ticking.then_some(run.physics.ties.steps + 1);
        let change = self.tree.lay_out(tops, reach, edited, tick);
        run.physics.apply(&self.tree, &change, &self.world_settings).inspect_err(|_| {
            self.tree.revert(change);
            undo(&mut self.tree);
        })
    }
}

pub(super) fn physics_root_is_fixed() -> crate::SceneError {
    crate::SceneError::new("`physics_root` cannot be added, changed or removed during play").under("physics_root")
}
