use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fulcrum_scene::{SceneFile, Source};

use super::*;

const PILE: &str = "
fulcrum: 1
entities:
  - {colliders: [box: {size: [40, 1]}], transform: {position: [0, -0.5]}}
  - {id: ball, body: {type: dynamic}, colliders: [circle: {radius: 0.5}], transform: {position: [0.2, 3]}}
  - {id: crate, body: {type: dynamic}, colliders: [box: {size: [1, 1]}], transform: {position: [0, 1]}}
";

struct Window(Harness<'static, (Playback, Scene, Console)>);

impl Window {
    /// Each of its frames lasts two steps.
    fn new(text: &str) -> Self {
        let file = SceneFile::parse(&Source::from_bytes("test", text.as_bytes()).unwrap()).unwrap();
        let show = |ui: &mut egui::Ui, (playback, scene, console): &mut (Playback, Scene, Console)| {
            let commands = [ui.horizontal(|ui| playback.controls(ui, scene)).inner, playback.timeline(ui, scene)];
            commands.into_iter().flatten().for_each(|command| playback.command(command, scene, console));
            let response = &ui.allocate_response([400.0, 200.0].into(), egui::Sense::click_and_drag());
            playback.update(ui.ctx(), scene, &Viewport { response, to_screen: Affine2::IDENTITY }, console);
            playback.plots(ui, scene);
        };
        let state = (Playback::default(), Scene::from_file(&file).unwrap(), Console::default());
        Self(Harness::builder().with_step_dt(1.0 / 30.0).build_ui_state(show, state))
    }

    fn command(&mut self, command: Command) {
        let (playback, scene, console) = self.0.state_mut();
        playback.command(command, scene, console);
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(2);
    }

    fn scene(&self) -> &Scene {
        &self.0.state().1
    }

    fn state(&self) -> (u64, u64) {
        (self.scene().steps(), self.scene().world().unwrap().state_hash())
    }

    fn position(&self, id: &str) -> Vec2 {
        self.scene().entity(self.scene().find(id).unwrap()).unwrap().pose().translation
    }

    fn drag(&mut self, id: &str, point: Option<Vec2>) {
        let (playback, scene, _) = self.0.state_mut();
        playback.drag(scene, scene.find(id).zip(point));
    }
}

#[test]
fn the_buttons_play_pause_step_and_stop() {
    let mut window = Window::new(PILE);
    let start = window.scene().to_file();
    window.click("Play");
    window.0.run_steps(20);
    window.click("Pause");
    let (paused_at, _) = window.state();
    assert!(paused_at >= 40 && window.position("ball").y < 2.0);
    window.click("Step");
    assert_eq!(window.state().0, paused_at + 1);
    window.click("Step back");
    assert_eq!(window.state().0, paused_at);

    let rail = window.0.get_by_label("Timeline").rect();
    window.0.drag_at(rail.center());
    window.0.drop_at(rail.center());
    window.0.run_steps(2);
    assert!(window.state().0.abs_diff(paused_at / 2) <= 1);
    window.click("Stop");
    assert_eq!(window.scene().to_file(), start);
}

#[test]
fn slow_motion_takes_fewer_steps() {
    let mut window = Window::new(PILE);
    window.click("Speed");
    window.click("0.25×");
    window.command(Command::Play);
    window.0.run_steps(41);
    assert!(window.state().0.abs_diff(20) <= 1);
}

#[test]
fn scrubbing_gives_back_every_state_with_its_drags_and_edits() {
    let mut window = Window::new(PILE);
    let mut random = fastrand::Rng::with_seed(3);
    window.command(Command::Play);
    let mut seen = Vec::new();
    for frame in 0..100 {
        let pointer = Vec2::new(0.1 * frame as f32 - 2.0, 0.5);
        window.drag("crate", (frame / 20 % 2 == 1).then_some(pointer));
        if frame % 7 == 3 {
            let (playback, scene, _) = window.0.state_mut();
            let (ball, spin) = (scene.find("ball").unwrap(), 300.0 * random.f32());
            let change = move |scene: &mut Scene| scene.edit(ball, |def| def.body.as_mut().unwrap().spin = spin);
            change(scene).unwrap();
            playback.note(std::rc::Rc::new(change));
        }
        window.0.step();
        seen.push(window.state());
    }
    assert!(window.position("crate").x > 1.0);
    random.shuffle(&mut seen);
    for state in seen {
        window.command(Command::Seek(state.0));
        assert_eq!(window.state(), state);
    }
}

#[test]
fn resuming_in_the_middle_of_a_drag_lets_go_and_starts_a_new_future() {
    let mut window = Window::new(PILE);
    window.command(Command::Play);
    for frame in 0..100 {
        window.drag("ball", Some(Vec2::new(0.2, 3.0 + 0.1 * frame as f32)));
        window.0.step();
    }
    window.drag("ball", None);
    window.command(Command::Seek(40));
    assert!(window.position("ball").y > 4.0);
    window.command(Command::Play);
    window.0.run_steps(60);
    assert!(window.position("ball").y < 2.0);
    let end = window.state();
    window.command(Command::Seek(u64::MAX));
    assert_eq!(window.state(), end);
}

#[test]
fn a_scene_that_cannot_play_says_why() {
    let mut window = Window::new("{fulcrum: 1, entities: [{name: Bad, colliders: [circle: {radius: -1}]}]}");
    window.click("Play");
    assert!(!window.scene().is_playing());
    assert!(window.0.state().2.lines().any(|line| line.text.contains("radius") && line.text.contains("Bad")));
}

const PUPPET: &str = "{fulcrum: 1, entities: [{id: puppet, script: puppet.rhai}]}";

/// A window that plays a script in a folder of its own.
fn scripted(script: &str) -> (Window, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("puppet.rhai"), script).unwrap();
    let mut window = Window::new(PUPPET);
    window.0.state_mut().1.set_folder(Folder::on_disk(folder.path()));
    window.command(Command::Play);
    window.0.run_steps(2);
    (window, folder)
}

#[test]
fn keys_and_clicks_reach_scripts_in_the_same_frame_and_are_replayed() {
    let (mut window, _folder) = scripted(
        r#"fn update(dt) {
            if key_down("right") { this.position += vec(1, 0); }
            if key_pressed("mouse_left") { this.position = pointer(); }
        }"#,
    );
    let (start, _) = window.state();
    let frame = |window: &mut Window, event| {
        window.0.input_mut().events.push(event);
        window.0.step();
        (window.state().0, window.position("puppet"))
    };
    let (key, modifiers) = (egui::Key::ArrowRight, egui::Modifiers::NONE);
    let arrow = |pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    let click =
        |pos| egui::Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed: true, modifiers };
    let events = [arrow(true), arrow(false), click(egui::pos2(100.0, 150.0))];
    let seen = events.map(|event| frame(&mut window, event));
    assert_eq!(seen.map(|(_, position)| position.to_array()), [[2.0, 0.0], [2.0, 0.0], [100.0, 150.0]]);
    let mut recording = Recording::new();
    window.0.state().0.update_recording(&mut recording);
    let mut rerun = Scene::start(
        &SceneFile::parse(&Source::from_bytes("test", PUPPET.as_bytes()).unwrap()).unwrap(),
        &Settings::default(),
    )
    .unwrap();
    rerun.set_folder(window.scene().folder().clone());
    for (step, position) in seen {
        while rerun.steps() < step {
            rerun.set_controls(recording.at(rerun.steps() + 1));
            rerun.step().unwrap();
        }
        assert_eq!(rerun.entity(rerun.find("puppet").unwrap()).unwrap().pose().translation, position);
    }
    for (step, position) in [(start, Vec2::ZERO)].into_iter().chain(seen) {
        window.command(Command::Seek(step));
        assert_eq!(window.position("puppet"), position);
    }
}

#[test]
fn a_saved_script_is_reloaded_and_its_errors_reach_the_console() {
    let (mut window, folder) = scripted("fn update(dt) {}");
    for (script, expected) in
        [("\nfn update(dt) { ( }", "puppet.rhai:2"), ("fn update(dt) { print(\"anew\"); }", "anew")]
    {
        fulcrum_scene::write_atomically(folder.path().join("puppet.rhai"), script).unwrap();
        let has_come = |_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            window.0.step();
            window.0.state().2.lines().any(|line| line.text.contains(expected))
        };
        assert!((0..3000).any(has_come), "{expected} never came");
    }
}

#[test]
fn a_chord_that_is_over_within_a_frame_reaches_scripts() {
    let (mut window, _folder) =
        scripted(r#"fn update() { if key_down("control") && key_pressed("c") { this.position = vec(7, 0); } }"#);
    let (key, modifiers) = (egui::Key::C, egui::Modifiers::CTRL);
    let events =
        [true, false].map(|pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
    window.0.input_mut().events.extend(events);
    window.0.step();
    assert_eq!(window.position("puppet").x, 7.0);
}
