//! Scripts and behaviors through play, stop and rollback.

use fulcrum_scene::{Behavior, Entity, HookResult, Impact, InputQueue, Key, Scene, SceneSnapshot};

use crate::support::{FLOOR, busy, find, hash, playing, prints, script, steps, view};

/// A scene whose scripts spawn, remove, join, count, fail and draw random numbers.
fn game() -> Scene {
    let mut scene = busy(3);
    let gunner = r#"
    fn start() { this.state.shots = []; }
    fn update() {
        if random() < 0.2 || key_down("space") {
            let shot = spawn_from(find("shot"), [random(-3, 3), 6]);
            shot.velocity = direction(random(200, 340)) * 9;
            if random() < 0.3 { shot.add_joint("distance", #{to_anchor: [0, 8]}); }
            this.state.shots.push(shot);
        }
        if this.state.shots.len > 8 { this.state.shots.shift().remove(); }
        if steps() == 70 { set_gravity([1, -8]); set_debug("shapes", true); find("cart").remove(); }
        this.text = `${this.state.shots} ${this.state.felt}`;
        print(this.text);
    }"#;
    script(&mut scene, "score", gunner);
    let shot =
        r#"fn on_hit(hit) { let s = find("score"); s.state.felt = (s.state.felt ?? 0) + hit.impulse * random(); }"#;
    script(&mut scene, "shot", shot);
    script(&mut scene, "sky", "fn update() { random(); if steps() % 40 == 39 { throw 1; } }");
    scene
}

fn run(scene: &mut Scene, count: u32) -> Vec<(u64, Vec<String>)> {
    let step = |_| {
        steps(scene, 1);
        (hash(scene), scene.take_script_messages().iter().map(ToString::to_string).collect())
    };
    (0..count).map(step).collect()
}

#[test]
fn stop_gives_the_scene_back_and_the_next_play_is_the_same() {
    let mut scene = game();
    let before = scene.to_file();
    let plays = [(); 2].map(|()| {
        scene.play().unwrap();
        let play = run(&mut scene, 150);
        assert!(scene.len() > 30 && scene.find("cart").is_none());
        scene.stop();
        assert_eq!(scene.to_file(), before);
        play
    });
    assert_eq!(plays[0], plays[1]);
    assert_eq!(plays[0].iter().map(|(_, lines)| lines.len()).sum::<usize>(), 151, "one print a step, and one error");

    let mut settings = scene.world_settings().clone();
    settings.seed = 1;
    scene.set_world_settings(settings).unwrap();
    scene.play().unwrap();
    assert_ne!(run(&mut scene, 30)[29].0, plays[0][29].0);
}

#[test]
fn a_rollback_restores_state_chance_and_held_keys_in_memory_and_from_bytes() {
    for at in [0, 20, 60] {
        let mut scene = game();
        scene.play().unwrap();
        run(&mut scene, at);
        let mut queue = InputQueue::new();
        queue.press(Key::named("space").unwrap());
        scene.set_controls(queue.take());
        let snapshot = scene.snapshot().unwrap();
        let future = run(&mut scene, 50);

        scene.set_controls(Default::default());
        scene.restore(&snapshot).unwrap();
        assert_eq!(run(&mut scene, 50), future);

        let mut fresh = Scene::new();
        fresh.restore(&SceneSnapshot::from_bytes(&snapshot.to_bytes().unwrap()).unwrap()).unwrap();
        assert_eq!(run(&mut fresh, 50), future);
    }
}

#[test]
fn all_start_before_any_updates_and_the_oldest_goes_first() {
    let talk = "script: {source: 'fn start() { print(`start ${this.name}`); } fn update() { print(this.name); }'}";
    let mut scene = playing(&[
        &format!("{{id: a, {talk}}}"),
        &format!("{{id: b, enabled: false, {talk}}}"),
        &format!("{{id: c, {talk}}}"),
    ]);
    scene.reparent(find(&scene, "c"), None, 0, fulcrum_scene::Keep::Local).unwrap();
    steps(&mut scene, 1);
    assert_eq!(prints(&mut scene), ["start a", "start c", "a", "c"]);
    scene.set_enabled(find(&scene, "b"), true).unwrap();
    scene.set_enabled(find(&scene, "a"), false).unwrap();
    steps(&mut scene, 1);
    assert_eq!(prints(&mut scene), ["start b", "b", "c"]);
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Bouncer {
    starts: u32,
    updates: u32,
    impulses: Vec<f32>,
}

impl Behavior for Bouncer {
    fn start(&mut self, _: &mut Scene, _: Entity) -> HookResult {
        self.starts += 1;
        Ok(())
    }

    fn update(&mut self, _: &mut Scene, _: Entity, _: f32) -> HookResult {
        self.updates += 1;
        if self.impulses.len() == 2 { Err("tired".into()) } else { Ok(()) }
    }

    fn on_hit(&mut self, scene: &mut Scene, this: Entity, hit: &Impact) -> HookResult {
        self.impulses.push(hit.impulse);
        let speed = 3.0 + scene.random() as f32;
        Ok(scene.body_mut(this).ok_or("no body")?.set_velocity(hit.normal * speed)?)
    }
}

#[test]
fn a_behavior_has_the_same_hooks_and_rolls_back_and_stops_with_the_scene() {
    let mut scene = playing(&[
        FLOOR,
        "{id: a, transform: {position: [0, 1]}, body: {type: dynamic}, colliders: [circle: {radius: 0.5}]}",
    ]);
    let ball = find(&scene, "a");
    scene.stop();
    scene.set_behavior(ball, Bouncer::default()).unwrap();
    scene.play().unwrap();
    steps(&mut scene, 30);
    assert!(view(&scene, "a").body().unwrap().velocity().y > 1.0);
    let snapshot = scene.snapshot().unwrap();
    let future = run(&mut scene, 90);
    let end = scene.behavior_mut::<Bouncer>(ball).unwrap().clone();
    assert!(end.starts == 1 && end.impulses.len() == 2 && end.updates < 100, "{end:?}");
    let errors = Vec::from_iter(future.iter().flat_map(|(_, lines)| lines));
    assert!(errors.len() == 1 && errors[0].ends_with("Bouncer: tired"), "{errors:?}");

    scene.restore(&snapshot).unwrap();
    assert_eq!((run(&mut scene, 90), scene.behavior_mut(ball).cloned()), (future, Some(end)));
    scene.stop();
    assert_eq!(scene.behavior_mut(ball).cloned(), Some(Bouncer::default()));
    assert!(scene.remove_behavior(ball) && !scene.remove_behavior(ball));
}
