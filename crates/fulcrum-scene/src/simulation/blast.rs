//! Explosions that go off at set times.

use fulcrum2d::{Explosion, World};

use super::error::{Result, finite, not_negative, positive};
use super::{Actor, Record, Simulation};

/// An explosion that has yet to go off.
pub(super) struct Blast {
    /// How many steps come before it.
    pub step: u64,
    record: usize,
    radius: f32,
    impulse: f32,
}

/// Checks the explosion of the entity at `index`. A disabled entity's never goes off.
pub(super) fn plan(world: &mut World, record: &Record, index: usize, rate: f32) -> Result<Option<Blast>> {
    let Some(explosion) = &record.entity.explosion else { return Ok(None) };
    let radius = positive("radius", explosion.radius)?;
    let impulse = finite("impulse", explosion.impulse)?;
    let step = (f64::from(not_negative("time", explosion.time)?) * f64::from(rate)).round() as u64;
    // A blast of no strength has the engine check the rest now, while an error can name its line.
    world.explode(Explosion::new(record.start.translation, radius, 0.0))?;
    Ok(record.entity.enabled.then_some(Blast { step, record: index, radius, impulse }))
}

impl Simulation {
    pub(super) fn set_off_blasts(&mut self) -> fulcrum2d::Result<()> {
        while let Some(blast) = self.blasts.last().filter(|blast| blast.step <= self.steps) {
            let center = Actor { world: &self.world, record: &self.records[blast.record] }.pose().translation;
            self.world.explode(Explosion::new(center, blast.radius, blast.impulse))?;
            self.blasts.pop();
        }
        Ok(())
    }
}
