//! Input by the step, and its file.

use fastrand::Rng;
use fulcrum_scene::{Controls, InputQueue, Key, Recording, Source};
use glam::Vec2;

use crate::support::{playing, position, prints, script};

fn key(name: &str) -> Key {
    Key::named(name).unwrap()
}

fn parse(text: &str) -> Result<Recording, String> {
    Recording::parse(&Source::from_bytes("keys", text.as_bytes()).unwrap()).map_err(|error| error.to_string())
}

#[test]
fn each_press_reaches_exactly_one_step_at_any_frame_rate() {
    for frames_per_second in [7.0, 30.0, 60.0, 144.0, 1000.0] {
        let mut scene = playing(&["{id: a}"]);
        script(
            &mut scene,
            "a",
            r#"fn update() { if key_pressed("x") { print("down") } if key_released("x") { print("up") } }"#,
        );
        let (mut queue, mut rng, mut taps) = (InputQueue::new(), Rng::with_seed(1), 0);
        for frame in 0..frames_per_second as u32 * 4 {
            for _ in 0..if frame < 20 { rng.u32(0..3) } else { 0 } {
                queue.press(key("x"));
                queue.press(key("x"));
                queue.release(key("x"));
                taps += 1;
            }
            scene.advance_with(1.0 / frames_per_second, |scene| scene.set_controls(queue.take())).unwrap();
        }
        assert_eq!(prints(&mut scene), ["down", "up"].repeat(taps), "at {frames_per_second} Hz");
    }
}

#[test]
fn a_press_moves_a_body_in_the_same_step_and_then_counts_as_held() {
    let mut scene = playing(&["{id: a, body: {type: kinematic}}"]);
    script(
        &mut scene,
        "a",
        r#"fn update() { if key_pressed("right") { print(1) } this.velocity.x = 60 * key_axis("left", "right"); }"#,
    );
    let mut queue = InputQueue::new();
    queue.press(key("right"));
    scene.set_controls(queue.take());
    for x in [1.0, 2.0] {
        scene.step().unwrap();
        assert!((position(&scene, "a").x - x).abs() < 1e-5);
    }
    assert_eq!(prints(&mut scene), ["1"]);
}

#[test]
fn each_click_is_seen_where_it_was_made() {
    let mut queue = InputQueue::new();
    for (x, button) in [(1.0, "mouse_left"), (2.0, "mouse_right")] {
        queue.move_pointer([x, 0.0]);
        queue.press(key(button));
    }
    queue.move_pointer([3.0, 0.0]);
    queue.move_pointer([f32::NAN, 0.0]);
    let seen = [(); 3].map(|()| queue.take()).map(|now| (now.pointer().x, now.was_pressed(key("mouse_right"))));
    assert_eq!(seen, [(1.0, false), (2.0, true), (3.0, false)]);
    queue.release_all();
    let last = queue.take();
    assert!(last.was_released(key("mouse_left")) && !Key::all().any(|key| last.is_down(key)));
}

#[test]
fn a_recording_reads_back_equal_even_after_rewinds() {
    let keys: Vec<Key> = Key::all().collect();
    for seed in 0..10 {
        let (mut rng, mut queue, mut recording) = (Rng::with_seed(seed), InputQueue::new(), Recording::new());
        let mut given: Vec<Controls> = Vec::new();
        for _ in 0..150 {
            let key = keys[if rng.bool() { rng.usize(..4) } else { rng.usize(..keys.len()) }];
            match rng.u32(0..40) {
                0 => given.truncate(given.len() / 2),
                1..10 => queue.press(key),
                10..16 => queue.release(key),
                16..20 => queue.move_pointer([rng.f32() * 1e3, -rng.f32() / 1e3]),
                _ => {
                    given.push(queue.take());
                    recording.record(given.len() as u64, given[given.len() - 1]);
                }
            }
        }
        let read = parse(&recording.to_yaml().unwrap()).unwrap();
        assert_eq!(read, recording);
        assert_eq!(Vec::from_iter((1..=given.len() as u64).map(|step| read.at(step))), given);
    }
}

#[test]
fn a_written_file_gives_the_keys_of_each_step() {
    let text =
        "fulcrum_input: 1\nevents:\n- {step: 2, press: [Left, 1, y], pointer: [3, 4]}\n- {step: 5, release: [left]}";
    let recording = parse(text).unwrap();
    let left = (1..=6).map(|step| recording.at(step).is_down(key("left")));
    assert_eq!(Vec::from_iter(left), [false, true, true, true, false, false]);
    assert!(recording.at(99).is_down(key("1")) && !recording.at(3).was_pressed(key("y")));
    assert_eq!((recording.steps(), recording.at(4).pointer()), (5, Vec2::new(3.0, 4.0)));
}

#[test]
fn a_bad_input_file_is_refused_with_its_line() {
    let events = |events: &str| format!("fulcrum_input: 1\nsteps: 9\nevents:\n{events}");
    for (text, line, cause) in [
        (events("- {step: 1, press: [lfet]}"), 4, "did you mean `left`"),
        (events("- {step: 0}"), 4, "steps count from 1"),
        (events("- {step: 3}\n- {step: 3}"), 5, "must come after 3"),
        (events("- {step: 10}"), 2, "an event at step 10"),
        (events("- {step: 1, pointer: [.nan, 0]}"), 4, "finite"),
        (events("- {step: 1, pres: [a]}"), 4, "did you mean `press`"),
        ("fulcrum_input: 2".into(), 1, "version 2"),
        ("fulcrum: 1".into(), 1, "this is a scene"),
    ] {
        let error = parse(&text).unwrap_err();
        assert!(error.starts_with(&format!("keys:{line}:")) && error.contains(cause), "{error}");
    }
}
