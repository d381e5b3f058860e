//! The player of exported pages. `page/` has the JavaScript on the other side of these calls, which paints on a canvas,
//! plays sounds and passes on input.

#![allow(unsafe_code, reason = "JavaScript calls it by name")]
#![cfg_attr(not(target_family = "wasm"), allow(dead_code))]

mod host;
mod screen;

use std::cell::RefCell;

use fulcrum_render::{Framer, Painter, View};
use fulcrum_scene::{Diagnostic, InputQueue, Key, Package, Recording, Scene, Settings, Voice};
use glam::{Affine2, Vec2};
use serde_json::{Value, json};

use screen::Screen;

struct Player {
    scene: Scene,
    framer: Framer,
    painter: Painter,
    screen: Screen,
    queue: InputQueue,
    recording: Recording,
    /// From the canvas's pixels to the scene's frame, in the last frame; and where the pointer is among those.
    to_scene: Affine2,
    pointer: Option<Vec2>,
    /// The scene's revision, and the number of keys that it had read, when the page was last told.
    told: (u64, usize),
}

thread_local! {
    static PLAYER: RefCell<Option<Player>> = const { RefCell::new(None) };
    /// Where the page puts bytes for the next call.
    static INBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn with(action: impl FnOnce(&mut Player)) {
    PLAYER.with_borrow_mut(|player| player.as_mut().map(action));
}

fn tell(subject: &str, content: Value) {
    let text = json!([subject, content]).to_string();
    host::tell(text.as_ptr(), text.len());
}

fn voices(voices: Vec<Voice>) -> Value {
    let one = |it: Voice| json!({ "file": it.file, "volume": it.volume, "pitch": it.pitch });
    voices.into_iter().map(one).collect()
}

impl Player {
    fn new(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let package = Package::from_bytes(bytes)?;
        package.files().for_each(|(name, bytes)| host::file(name.as_ptr(), name.len(), bytes.as_ptr(), bytes.len()));
        let mut scene = package.start(&Settings::default())?;
        let window = &scene.world_settings().window;
        let pad = &window.gamepad;
        let gamepad = [&pad.south, &pad.east, &pad.west, &pad.north, &pad.start].map(|name| name.to_lowercase());
        let keys: Vec<_> = Key::all().map(Key::name).collect();
        tell(
            "start",
            json!({ "size": window.size, "fullScreen": window.full_screen, "gamepad": gamepad, "keys": keys }),
        );
        Ok(Self {
            framer: Framer::looking_ahead(&mut scene),
            painter: Painter::new(scene.folder().clone()),
            scene,
            screen: Screen::default(),
            queue: InputQueue::new(),
            recording: Recording::new(),
            to_scene: Affine2::IDENTITY,
            pointer: None,
            told: (0, 0),
        })
    }

    /// The view may move under a pointer that is still.
    fn place_pointer(&mut self) {
        self.pointer.into_iter().for_each(|at| self.queue.move_pointer(self.to_scene.transform_point2(at)));
    }

    fn advance(&mut self, seconds: f32) {
        self.place_pointer();
        let advanced = self.scene.advance_with(seconds, |scene| {
            let controls = self.queue.take();
            self.recording.record(scene.total_steps() + 1, controls);
            scene.set_controls(controls);
        });
        advanced.err().into_iter().for_each(|error| tell("fault", error.to_string().into()));
        for message in self.scene.take_script_messages() {
            tell(if message.is_error { "error" } else { "print" }, message.to_string().into());
        }
        Some(self.scene.take_sounds())
            .filter(|sounds| !sounds.is_empty())
            .into_iter()
            .for_each(|it| tell("sounds", voices(it)));
        let now = (self.scene.revision(), self.scene.keys_read().len());
        let before = std::mem::replace(&mut self.told, now);
        if before.0 != now.0 {
            tell("loops", voices(self.scene.loops()));
        }
        if before.1 != now.1 {
            tell("keys", self.scene.keys_read().iter().map(|key| key.name()).collect());
        }
        if self.scene.has_quit() {
            tell("quit", Value::Null);
        }
    }

    fn draw(&mut self, size: Vec2) {
        let aspect = size.x / size.y;
        let view = View::through_camera(&self.scene, aspect).unwrap_or_else(|| self.framer.film(&self.scene, aspect));
        let zoom = size.y / view.height;
        let to_pixels =
            Affine2::from_scale_angle_translation(Vec2::new(zoom, -zoom), 0.0, size / 2.0) * view.pose.inverse();
        self.to_scene = to_pixels.inverse();
        self.screen.paint(&self.painter.draw_within(&self.scene, &view, aspect), to_pixels);
        self.painter.take_warnings().iter().for_each(|warning| tell("error", warning.to_string().into()));
    }
}

#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
extern "C" fn inbox(length: usize) -> *mut u8 {
    INBOX.with_borrow_mut(|inbox| {
        inbox.resize(length, 0);
        inbox.as_mut_ptr()
    })
}

/// Starts the game that is in the inbox.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
extern "C" fn start() {
    std::panic::set_hook(Box::new(|panic| tell("fault", panic.to_string().into())));
    PLAYER.set(Player::new(&INBOX.take()).inspect_err(|error| tell("fault", error.to_string().into())).ok());
}

/// `index` is a key's place among those that `start` told of.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
extern "C" fn set_key(index: usize, is_down: u32) {
    with(|player| match Key::all().nth(index) {
        Some(key) if is_down != 0 => player.queue.press(key),
        Some(key) => player.queue.release(key),
        None => {}
    });
}

#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
extern "C" fn set_pointer(x: f32, y: f32) {
    with(|player| {
        player.pointer = Some(Vec2::new(x, y));
        player.place_pointer();
    });
}

#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
extern "C" fn frame(seconds: f32, width: f32, height: f32) {
    with(|player| {
        player.advance(seconds);
        player.draw(Vec2::new(width, height).max(Vec2::ONE));
    });
}

/// Tells the hash of the world, the game's state, and the input file that leads there.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
extern "C" fn report() {
    with(|Player { scene, recording, .. }| {
        let hash = format!("{:016x}", scene.world().map_or(0, |world| world.state_hash()));
        let game: Value = scene.state_listing(None).into_iter().collect();
        tell("report", json!({ "hash": hash, "game": game, "input": recording.to_yaml().ok() }));
    });
}
