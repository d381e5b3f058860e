//! Levels, pauses, layers, sounds and animations.

use fulcrum_scene::{Folder, Scene, SceneSnapshot};

use crate::load;
use crate::support::{FLOOR, edit, hash, playing, position, prints, script, steps, view};

const BALL: &str = "{id: a, transform: {position: [0, 1]}, body: {type: dynamic}, colliders: [circle: {radius: 0.5}]}";

/// Two levels that lead to each other. The second starts over once.
fn two_levels() -> Scene {
    let level = |next: &str, script: &str| {
        let ball = BALL.replacen("id: a", &format!("id: a, script: {script}"), 1);
        format!("{{fulcrum: 1, world: {{scenes: [{next}]}}, entities: [{FLOOR}, {ball}]}}")
    };
    let (first, second) = (level("in/two.scene.yaml", "one.rhai"), level("../one.scene.yaml", "two.rhai"));
    let one = r#"fn start() { this.game.coins = (this.game.coins ?? 0) + 1; print(`one ${this.game.coins}`); }
        fn update() { if this.game.coins > 20 { quit() } else if steps() == 9 { load_scene("two") } }"#;
    let two = r#"fn start() { this.game.coins += 10; print(`two ${this.game.coins} ${this.position.y}`); }
        fn update() { if key_down("r") { restart() } else if steps() == 9 { this.game.coins += 9; load_scene("one.scene.yaml") } }"#;
    let mut scene = load(&first).unwrap();
    let files = [("one.scene.yaml", &*first), ("in/two.scene.yaml", &second), ("one.rhai", one), ("in/two.rhai", two)];
    scene.set_folder(Folder::in_memory(files));
    scene
}

#[test]
fn the_games_state_is_carried_on_and_a_restart_takes_it_back() {
    let mut scene = two_levels();
    let before = scene.to_file();
    steps(&mut scene, 14);
    assert_eq!(scene.level(), Some("in/two.scene.yaml"));
    scene.restart().unwrap();
    steps(&mut scene, 40);
    assert_eq!(prints(&mut scene), ["one 1", "two 11 1.0", "two 11 1.0", "one 21"]);
    assert!(scene.has_quit());
    scene.stop();
    assert_eq!(scene.to_file(), before);
}

#[test]
fn a_snapshot_from_any_step_goes_on_alike_across_levels() {
    let state =
        |scene: &Scene| (hash(scene), scene.total_steps(), scene.level().map(String::from), scene.state_listing(None));
    let mut whole = two_levels();
    steps(&mut whole, 19);
    for taken in 0..19 {
        let mut scene = two_levels();
        steps(&mut scene, taken);
        let snapshot = scene.snapshot().unwrap();
        steps(&mut scene, 30);
        let read = SceneSnapshot::from_bytes(&snapshot.to_bytes().unwrap()).unwrap();
        for (mut scene, snapshot) in [(scene, snapshot), (two_levels(), read)] {
            scene.restore(&snapshot).unwrap();
            steps(&mut scene, 19 - taken);
            assert_eq!(state(&scene), state(&whole), "{taken}");
        }
    }
}

#[test]
fn a_level_that_cannot_load_leaves_this_one_running() {
    for (name, cause) in [("tow", "did you mean `two`"), ("two", "no such file"), ("bad", "bad.yaml:1")] {
        let mut scene =
            load(&format!("{{fulcrum: 1, world: {{scenes: [two.yaml, bad.yaml]}}, entities: [{BALL}]}}")).unwrap();
        scene.set_folder(Folder::in_memory([(
            "bad.yaml",
            "{fulcrum: 1, entities: [colliders: [circle: {radius: -1}]]}",
        )]));
        script(&mut scene, "a", &format!("fn start() {{ load_scene(`{name}`) }}"));
        steps(&mut scene, 5);
        let message = scene.take_script_messages()[0].to_string();
        assert!(message.contains(cause) && scene.steps() == 5 && scene.level().is_none(), "{message}");
    }
}

#[test]
fn a_pause_changes_nothing_and_each_contact_is_heard_once() {
    let run = |pause: u32| {
        let mut scene = playing(&[
            FLOOR,
            &BALL.replace("radius: 0.5}", "radius: 0.5}, restitution: 0.5}").replace("[circle", "[{circle"),
        ]);
        let text = format!(
            "fn update() {{ if steps() == {pause} && this.state.waited == () {{ this.state.waited = 0; pause(); }} }}
             fn on_paused() {{ this.state.waited += 1; if this.state.waited == 5 {{ resume(); }} }}
             fn on_contact_begin(other) {{ print(`+${{other.id}}`); }}
             fn on_contact_end(other) {{ print(`-${{other.id}}`); }}"
        );
        script(&mut scene, "a", &text);
        while scene.steps() < 90 {
            steps(&mut scene, 1);
        }
        (hash(&scene), prints(&mut scene), scene.total_steps() > 90)
    };
    let (hash, heard, _) = run(1000);
    assert!(
        heard.len() >= 3
            && heard
                .chunks(2)
                .all(|pair| ["+floor", "-floor"].starts_with(&Vec::from_iter(pair.iter().map(String::as_str))))
    );
    (0..45).for_each(|pause| assert_eq!(run(pause), (hash, heard.clone(), true), "{pause}"));
}

#[test]
fn scripts_read_what_they_can_set_and_find_by_tag() {
    let mut scene = playing(&[BALL, "{id: b, tags: [coin, gold]}", "{tags: [coin], enabled: false}"]);
    let text = r#"fn start() {
        this.set(#{body: #{linear_damping: 2}});
        let joint = this.add_joint("revolute", #{limits: [-5, 7]});
        print([this.get("body").linear_damping, this.get("colliders")[0].friction, joint.get("limits")[1], this.get("sprite")]);
        let b = find("b");
        print([find_tagged("coin") == [b], b.has_tag("gold"), this.has_tag("gold")]);
        this.set(#{body: this.get("body"), colliders: this.get("colliders")});
        print(this.get("colliders.0.circle.radius"));
    }"#;
    script(&mut scene, "a", text);
    steps(&mut scene, 1);
    assert_eq!(prints(&mut scene), ["[2.0, 0.5, 7.0, ()]", "[true, true, false]", "0.5"]);
}

#[test]
fn layers_by_name_decide_what_meets() {
    let scene = |filter: &str| {
        let ball = BALL.replace("[circle: {radius: 0.5}]", &format!("[{{circle: {{radius: 0.5}}, filter: {filter}}}]"));
        load(&format!("{{fulcrum: 1, world: {{layers: [land, ghost]}}, entities: [{FLOOR}, {ball}]}}"))
    };
    for (filter, lands) in
        [("{layer: ghost}", true), ("{meets: [land]}", true), ("{meets: [ghost]}", false), ("{meets: []}", false)]
    {
        let mut scene = scene(filter).unwrap();
        steps(&mut scene, 60);
        assert_eq!(position(&scene, "a").y > 0.0, lands, "{filter}");
    }
    assert!(scene("{layer: gost}").unwrap_err().message.contains("did you mean `ghost`"));
}

#[test]
fn sounds_and_animations_leave_the_physics_alone() {
    let dressed = BALL.replacen(
        "id: a",
        "id: a, sounds: [{file: in/ping.wav, volume: 0.5}, {file: hum.ogg, loop: true}],
         sprite: {sheet: [4, 1], cell: 3, animations: [{name: run, cells: [0, 1], rate: 6}, {name: fall, cells: [1, 2], rate: 6, loop: false}]}",
        1,
    );
    let (mut scene, mut plain) = (playing(&[FLOOR, &dressed]), playing(&[FLOOR, BALL]));
    let text = r#"fn start() { this.animation = "run"; }
        fn on_hit() { this.play_sound("ping", #{volume: 0.5, pitch: 2}); this.stop_sound("hum"); }"#;
    script(&mut scene, "a", text);
    assert_eq!((scene.loops().len(), view(&scene, "a").sprite_cell()), (1, 3));
    let cells = |scene: &mut Scene| {
        [5, 10, 10].map(|count| {
            steps(scene, count);
            view(scene, "a").sprite_cell()
        })
    };
    assert_eq!(cells(&mut scene), [0, 1, 0]);
    edit(&mut scene, "a", |def| def.sprite.as_mut().unwrap().animation = Some("fall".into()));
    assert_eq!((cells(&mut scene), view(&scene, "a").is_animating()), ([1, 2, 2], false));
    let heard = Vec::from_iter(scene.take_sounds().into_iter().map(|voice| (voice.file, voice.volume, voice.pitch)));
    assert_eq!((heard, scene.loops().len()), (vec![("in/ping.wav".into(), 0.25, 2.0)], 0));
    steps(&mut plain, 50);
    assert_eq!((hash(&scene), prints(&mut scene).len()), (hash(&plain), 0));
}

#[test]
fn errors_name_types_as_the_manual_does() {
    for call in [
        "this.position.foo()",
        "this.state.foo(this)",
        "vec(1, 2) + this",
        "abs(`x`)",
        "let a = [1]; a[this]",
        "if this.position {}",
        "for x in this {}",
    ] {
        let mut scene = playing(&[BALL]);
        script(&mut scene, "a", &format!("fn start() {{ {call} }}"));
        steps(&mut scene, 1);
        let message = scene.take_script_messages().remove(0).diagnostic.message;
        assert!(
            !["::", "f64", "i64", "Immutable", "Vec2", "Ref", "&"].iter().any(|word| message.contains(word)),
            "{message}"
        );
    }
}
