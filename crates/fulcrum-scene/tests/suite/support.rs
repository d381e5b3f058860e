//! What the tests of live scenes share.

use fastrand::Rng;
use fulcrum_scene::{Entity, EntityDef, EntityRef, Scene, SceneFile, Source, Transform};
use glam::Vec2;

pub const FLOOR: &str = "{id: floor, transform: {position: [0, -0.5]}, colliders: [box: {size: [200, 1]}]}";

pub fn file(entities: &[&str]) -> SceneFile {
    let text = format!("{{fulcrum: 1, entities: [{}]}}", entities.join(", "));
    SceneFile::parse(&Source::from_bytes("test", text.as_bytes()).unwrap()).unwrap()
}

pub fn def(entity: &str) -> EntityDef {
    file(&[entity]).entities.remove(0)
}

pub fn stopped(entities: &[&str]) -> Scene {
    Scene::from_file(&file(entities)).unwrap()
}

pub fn playing(entities: &[&str]) -> Scene {
    let mut scene = stopped(entities);
    scene.play().unwrap();
    scene
}

pub fn steps(scene: &mut Scene, count: u32) {
    (0..count).for_each(|_| scene.step().unwrap());
}

#[track_caller]
pub fn find(scene: &Scene, id: &str) -> Entity {
    scene.find(id).unwrap()
}

#[track_caller]
pub fn view<'a>(scene: &'a Scene, id: &str) -> EntityRef<'a> {
    scene.entity(find(scene, id)).unwrap()
}

#[track_caller]
pub fn position(scene: &Scene, id: &str) -> Vec2 {
    view(scene, id).pose().translation
}

#[track_caller]
pub fn edit(scene: &mut Scene, id: &str, change: impl FnOnce(&mut EntityDef)) {
    scene.edit(find(scene, id), change).unwrap();
}

pub fn hash(scene: &Scene) -> u64 {
    scene.world().unwrap().state_hash()
}

#[track_caller]
pub fn assert_at(actual: Vec2, expected: impl Into<Vec2>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.abs_diff_eq(expected, tolerance), "{actual} is not within {tolerance} of {expected}");
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// Turned, evenly scaled, and mirrored on either axis or both.
pub fn similar_transform(rng: &mut Rng) -> Transform {
    let mut transform = Transform::default();
    let size = between(rng, 0.7, 1.4);
    transform.position = [between(rng, -2.0, 2.0), between(rng, -2.0, 2.0)];
    transform.angle = between(rng, -180.0, 180.0);
    transform.scale = [rng.bool(), rng.bool()].map(|mirrored| if mirrored { -size } else { size });
    transform
}

/// Boxes and balls that fall on a floor, with a hinge that breaks, a sensor, a rider and a blast.
pub fn busy(seed: u64) -> Scene {
    let mut rng = Rng::with_seed(seed);
    let faller = |i: usize| {
        let shape = if rng.bool() { "box: {size: [0.8, 0.6]}" } else { "circle: {radius: 0.4}" };
        let (x, y) = (between(&mut rng, -2.0, 2.0), 1.0 + i as f32 * 0.45);
        format!(
            "{{transform: {{position: [{x}, {y}]}}, body: {{type: dynamic}}, colliders: [{{{shape}, restitution: 0.3}}]}}"
        )
    };
    let fallers: Vec<String> = (0..16).map(faller).collect();
    let world = format!(
        "{{id: root, physics_root: {{}}, children: [{FLOOR},
          {{id: pile, transform: {{angle: 5, scale: [-1, 1]}}, children: [{}]}},
          {{id: zone, transform: {{position: [0, 1]}}, colliders: [{{box: {{size: [3, 1]}}, sensor: true}}]}},
          {{id: flap, transform: {{position: [3, 2]}}, body: {{type: dynamic}}, colliders: [box: {{size: [2, 0.2]}}],
            joints: [revolute: {{anchor: [1, 0], break_force: 40}}]}},
          {{id: cart, transform: {{position: [-6, 0.6]}}, body: {{type: kinematic, velocity: [1, 0]}},
            children: [{{id: plow, body: {{}}, colliders: [box: {{size: [0.3, 1]}}]}}]}},
          {{id: bomb, explosion: {{radius: 4, impulse: 3, time: 2}}}},
          {{id: shot, enabled: false, body: {{type: dynamic}}, colliders: [circle: {{radius: 0.2}}]}}]}}",
        fallers.join(", ")
    );
    stopped(&["{id: sky, sprite: {size: [40, 30]}}", &world, "{id: score, text: {string: '0'}}"])
}

/// Gives an entity a script.
pub fn script(scene: &mut Scene, id: &str, text: &str) {
    edit(scene, id, |def| def.script = Some(fulcrum_scene::Script::Source(text.into())));
}

/// What scripts have printed since the last call. None may have failed.
#[track_caller]
pub fn prints(scene: &mut Scene) -> Vec<String> {
    let messages = scene.take_script_messages();
    assert!(
        messages.iter().all(|message| !message.is_error),
        "{:#?}",
        Vec::from_iter(messages.iter().map(ToString::to_string))
    );
    messages.into_iter().map(|message| message.diagnostic.message).collect()
}
