//! The state hash.

use super::World;

/// Mixes 32 bits at a time. Each round is one-to-one, so changing any single word changes the result.
struct Mixer(u64);

impl Mixer {
    fn word(&mut self, word: u32) {
        let mixed = (self.0 ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = mixed ^ (mixed >> 29);
    }

    fn numbers(&mut self, numbers: &[f32]) {
        // Adding zero turns -0 into +0.
        numbers.iter().for_each(|number| self.word((number + 0.0).to_bits()));
    }
}

impl World {
    /// A fingerprint of every body's pose, velocity, mass, pending force and sleep, of which
    /// colliders and joints exist and are on, and of every character's speeds.
    ///
    /// The same calls give the same hash on any machine, at any thread count and SIMD level, within
    /// one version of this crate. Compare hashes to catch two simulations drifting apart.
    pub fn state_hash(&self) -> u64 {
        let mut mixer = Mixer(0x243F_6A88_85A3_08D3);
        let bodies = &self.model.bodies;
        for body in bodies.indices() {
            mixer.word(body);
            mixer.word(bodies.status[body].state as u32);
            mixer.numbers(bytemuck::cast_slice(&[bodies.poses[body]]));
            mixer.numbers(bytemuck::cast_slice(&[bodies.velocities[body]]));
            mixer.numbers(bytemuck::cast_slice(&[bodies.loads[body]]));
            mixer.numbers(bytemuck::cast_slice(&[bodies.inertias[body]]));
        }
        for collider in self.model.colliders.indices() {
            let collider = &self.model.colliders[collider];
            mixer.word(if collider.is_enabled() { collider.body } else { !collider.body });
        }
        for joint in self.model.joints.indices() {
            let joint = &self.model.joints[joint];
            joint.bodies.into_iter().for_each(|body| mixer.word(if joint.enabled { body } else { !body }));
        }
        for character in self.model.characters.iter() {
            mixer.word(character.body);
            mixer.numbers(&[character.walk, character.rise, character.drift]);
            mixer.numbers(&character.recoil.to_array());
        }
        mixer.0
    }
}
