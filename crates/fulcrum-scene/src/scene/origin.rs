//! Moving the origin of the frame in which bodies are simulated.

use glam::Vec2;

use super::Scene;
use crate::error::{Result, refuse, vector};

impl Scene {
    /// Makes the point `origin` of the physics root's frame its new (0, 0). Call it as the player travels, to keep
    /// coordinates small and so precise.
    ///
    /// It is subtracted from the position of every entity in that frame, and from the keys that name a point of the
    /// world. A physics root moves the other way, so that nothing seems to move. Nothing wakes, and contacts and joints
    /// stay. Points that you keep in properties or state are yours to shift.
    ///
    /// # Errors
    /// If a body would leave the engine's range, or the physics root has a body or a look of its own, which would have to
    /// stay at the origin.
    pub fn shift_origin(&mut self, origin: impl Into<Vec2>) -> Result<()> {
        let origin = vector("origin", origin.into().into())?;
        if let Some(root) = self.physics_root().map(|root| &self.tree[root]) {
            let def = &root.def;
            let own = [
                ("colliders", !def.colliders.is_empty()),
                ("body", root.is_body()),
                ("explosion", def.explosion.is_some()),
                ("sprite", def.sprite.is_some()),
                ("text", def.text.is_some()),
                ("camera", def.camera.is_some()),
            ];
            if let Some((key, _)) = own.into_iter().find(|&(_, has)| has) {
                let refusal = refuse(key, "of the physics root cannot leave the origin; put that on a child");
                return refusal.map_err(|error| self.tree.blame(root.entity, error));
            }
        }
        if let Some(run) = &mut self.run {
            run.physics.shift_origin(&self.tree, origin)?;
        }
        self.tree.shift_origin(origin);
        Ok(())
    }
}
