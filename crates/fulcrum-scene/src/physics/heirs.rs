//! Ties what a cut has made in the engine to entities, and unties what it has removed.

use fulcrum2d::{BodyId, ColliderId};

use super::{Link, Physics};
use crate::Entity;
use crate::tree::Tree;

impl Physics {
    /// Makes a piece the body of an entity that has just been laid out at its place.
    pub fn adopt_body(&mut self, tree: &Tree, entity: Entity, body: BodyId) {
        self.world.body_mut(body).map(|mut body| body.set_user_data(entity.to_bits())).ok();
        self.built_mut(entity).body = Some(body);
        self.seat(entity, true);
        let carrier = tree[entity].parent.and_then(|parent| tree[parent].layout.owner);
        self.set_carrier(entity, carrier.filter(|_| super::motion::follows(&tree[entity].def)));
    }

    /// Makes some colliders those that an entity lists. The ones that it had, and that are not among them, have gone.
    pub fn adopt_colliders(&mut self, entity: Entity, colliders: Vec<ColliderId>) {
        for &id in &colliders {
            if self.entity_of_collider(id) != Some(entity) {
                self.world.edit_collider(id, |def| def.user_data(entity.to_bits())).ok();
            }
        }
        let old = std::mem::replace(&mut self.built_mut(entity).colliders, colliders);
        let gone = old.into_iter().filter(|&id| self.world.collider(id).is_err());
        self.ties.departed[1].colliders.extend(gone.map(|id| (id, entity)));
    }

    /// Leaves a piece to the engine alone, since the entity that it came from has gone.
    pub fn disown(&mut self, body: BodyId) {
        self.world.body_mut(body).map(|mut body| body.set_user_data(0)).ok();
        let colliders = self.world.body(body).into_iter().flat_map(|body| body.colliders()).map(|it| it.id());
        for id in colliders.collect::<Vec<_>>() {
            self.world.edit_collider(id, |def| def.user_data(0)).ok();
        }
    }

    /// Notes that a cut has removed an entity's body.
    pub fn lose_body(&mut self, tree: &mut Tree, entity: Entity) {
        self.settle_last_pose(tree, entity);
        let body = self.built_mut(entity).body.take();
        self.ties.departed[1].bodies.extend(body.map(|body| (body, entity)));
        self.ties.carriers.retain(|&carrier| carrier != entity);
    }

    pub fn take_link(&mut self, holder: Entity, index: usize) -> Link {
        self.built_mut(holder).links.remove(index)
    }

    pub fn put_link(&mut self, holder: Entity, index: usize, link: Link) {
        if let Some(joint) = link.joint.and_then(|id| self.world.joint(id).ok())
            && joint.user_data() != holder.to_bits()
        {
            self.world.edit_joint(joint.id(), |def| def.user_data(holder.to_bits())).ok();
        }
        for target in link.targets.into_iter().flatten() {
            self.built_mut(target).held_by.insert(holder);
        }
        self.built_mut(holder).links.insert(index, link);
    }
}
