//! The work of the sweeps, counted in the pairs that they look at.

use glam::Vec2;

use crate::base::error::Result;
use crate::geometry::shape::Shape;
use crate::model::body::{BodyDef, BodyType};
use crate::model::collider::{ColliderDef, Sticky};
use crate::stages::impacts::PAIRS;
use crate::world::World;
use crate::world::def::WorldDef;

#[derive(Clone, Copy, Debug)]
enum Scene {
    /// A ram sweeps up a row of boxes, end on.
    Row,
    /// A heavy plate meets a row of specks, side on. They fly at it, stick to it, or lie in its way.
    Hail,
    Arrows,
    Plow,
}

fn pairs_in(scene: Scene, count: u16) -> Result<u64> {
    let (mut world, mut rng) = (World::new(WorldDef::default().gravity(Vec2::ZERO))?, fastrand::Rng::with_seed(1));
    let mut add = |position: [f32; 2], velocity: [f32; 2], collider: ColliderDef| {
        let body = world.create_body(BodyDef::new(BodyType::Dynamic).position(position).velocity(velocity))?;
        world.create_collider(body, collider)
    };
    let heavy = |width: f32, height: f32| Shape::rectangle(width, height).map(|it| ColliderDef::new(it).density(1e3));
    let (speck, length) = (ColliderDef::new(Shape::circle(0.05)?), 0.2 * f32::from(count));
    match scene {
        Scene::Row => add([-1.0, 0.0], [100.0, 0.0], heavy(0.2, 0.2)?)?,
        Scene::Plow => add([0.5 * length, 0.0], [0.0, 150.0], heavy(length + 2.0, 0.2)?)?,
        _ => add([0.5 * length, 0.0], [0.0, 0.0], heavy(length + 2.0, 0.2)?)?,
    };
    for i in (0..count).map(f32::from) {
        let place = [0.2 * i, 0.3 + rng.f32()];
        match scene {
            Scene::Row => add([0.101 * i, 0.0], [0.0, 0.0], Shape::rectangle(0.1, 0.1)?.into())?,
            Scene::Hail => add(place, [0.0, -100.0], speck.clone())?,
            Scene::Arrows => add(place, [0.0, -100.0], speck.clone().sticky(Sticky::default()))?,
            Scene::Plow => add(place, [0.0, 0.0], speck.clone())?,
        };
    }
    PAIRS.set(0);
    (0..2).try_for_each(|_| world.step(1.0 / 60.0))?;
    Ok(PAIRS.get())
}

/// Four times the bodies would take sixteen times the work, were each impact followed by a sweep of them all.
#[test]
fn sweeps_grow_with_the_number_of_bodies() -> Result<()> {
    for scene in [Scene::Row, Scene::Hail, Scene::Arrows, Scene::Plow] {
        let (few, many) = (pairs_in(scene, 150)?, pairs_in(scene, 600)?);
        assert!(few > 150 && many < 6 * few, "{scene:?}: {few} pairs, and then {many}");
    }
    Ok(())
}
