//! Playing a scene in a window: real time, slow motion, input, and the way back.

mod grab;
mod history;
mod input;
mod panels;
mod plot;
mod run;
mod scripts;
#[cfg(test)]
mod tests;

use egui::{Context, Response};
use fulcrum_scene::{Entity, Folder, InputQueue, Recording, Scene, SceneError, SceneFile, Settings};
use glam::{Affine2, Vec2};

use crate::console::Console;
use crate::speaker::Speaker;
pub use run::Blow;
use run::{Orders, Run};
use scripts::Scripts;

/// The most bytes that the timeline's snapshots take.
const MEMORY: usize = 256 << 20;
/// For how many steps a hit is shown.
const HIT_STEPS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Starts, or goes on from where the timeline is.
    Play,
    Pause,
    TogglePause,
    /// Pauses, and goes one step on.
    Step,
    StepBack,
    /// Pauses at a step of the timeline.
    Seek(u64),
    Stop,
}

/// A scene that is playing, whose images and scripts are in `folder`.
pub fn start(file: &SceneFile, folder: &Folder) -> Result<Scene, SceneError> {
    let mut scene = Scene::start(file, &Settings::default())?;
    scene.set_folder(folder.clone());
    Ok(scene)
}

/// Where the scene is shown.
pub struct Viewport<'a> {
    pub response: &'a Response,
    /// From the scene's frame to the screen's points.
    pub to_screen: Affine2,
}

pub struct Playback {
    run: Option<Run>,
    /// Simulated seconds in a real one.
    speed: f32,
    /// For the next step, but for its keys, which are still in the queue.
    orders: Orders,
    queue: InputQueue,
    held: input::Held,
    scripts: Scripts,
    pub speaker: Speaker,

    /// When time was last let pass, on egui's clock. `None` while it stands still.
    clock: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            run: None,
            speed: 1.0,
            orders: Orders::default(),
            queue: InputQueue::new(),
            held: input::Held::default(),
            scripts: Scripts::default(),
            speaker: Speaker::default(),
            clock: None,
        }
    }
}

impl Playback {
    /// The hits of the last second, the latest first.
    pub fn recent_hits(&self) -> impl Iterator<Item = &Blow> {
        self.run.iter().flat_map(|run| run.latest(HIT_STEPS).rev()).flat_map(|tick| &tick.blows)
    }

    /// Errors go to the console, and leave the scene stopped or paused.
    pub fn command(&mut self, command: Command, scene: &mut Scene, console: &mut Console) {
        if !scene.is_playing() {
            console.script_faults.clear();
        }
        if let Err(error) = self.carry_out(command, scene) {
            console.error(error);
        }
        report_scripts(scene, console);
    }

    fn carry_out(&mut self, command: Command, scene: &mut Scene) -> Result<(), SceneError> {
        self.clock = None;
        if !scene.is_playing() {
            self.run = None;
            if !matches!(command, Command::Play | Command::TogglePause | Command::Step) {
                return Ok(());
            }
            scene.play()?;
            self.queue = InputQueue::new();
            scene.set_paused(true);
        }
        self.run = self.run.take().or_else(|| Run::start(scene, MEMORY));
        let Some(run) = &mut self.run else { return Ok(()) };
        scene.set_paused(!(command == Command::Play || command == Command::TogglePause && scene.is_paused()));
        match command {
            Command::Play | Command::Pause | Command::TogglePause => Ok(()),
            Command::Step if run.position() == *run.span().end() => {
                run.step(scene, Orders { controls: self.queue.take(), ..self.orders })
            }
            Command::Step => run.seek(scene, run.position() + 1),
            Command::StepBack => run.seek(scene, run.position().saturating_sub(1)),
            Command::Seek(step) => run.seek(scene, step),
            Command::Stop => {
                scene.stop();
                self.run = None;
                Ok(())
            }
        }
    }

    /// Takes note of a change that was just made during play, so that the timeline can make it again.
    pub fn note(&mut self, change: run::Change) {
        if let Some(run) = &mut self.run {
            run.note(change);
        }
    }

    /// Pulls an entity's body toward a point of the scene's frame, by the spot that was there at
    /// the first call. `None` lets go.
    pub fn drag(&mut self, scene: &Scene, pull: Option<(Entity, Vec2)>) {
        let to_physics = scene.physics_to_world().inverse();
        self.orders.pull = pull.map(|(entity, point)| (entity, to_physics.transform_point2(point)));
    }

    /// Adds the steps that `recording` lacks. If the run has started over, so does the recording.
    pub fn update_recording(&self, recording: &mut Recording) {
        let Some(run) = &self.run else { return };
        if run.position() < recording.steps() {
            *recording = Recording::new();
        }
        for tick in run.latest((run.position() - recording.steps()) as usize) {
            recording.record(recording.steps() + 1, tick.orders.controls);
        }
    }

    /// Sets whose speed is plotted.
    pub fn follow(&mut self, entity: Option<Entity>) {
        self.orders.followed = entity;
    }

    /// Lets the frame's time pass. Call it before drawing, so that input shows in the same frame.
    pub fn update(&mut self, ctx: &Context, scene: &mut Scene, viewport: &Viewport, console: &mut Console) {
        self.scripts.reload_if_saved(ctx, scene, console);
        report_scripts(scene, console);
        self.speaker.update(scene, console);
        if !scene.is_playing() {
            self.run = None;
        }
        let Some(run) = &mut self.run else { return };
        input::collect(ctx, viewport, &mut self.held, &mut self.queue);
        if scene.is_paused() {
            // What is held stays held for single steps, but presses must not pile up.
            self.queue.take();
            return;
        }
        let now = ctx.input(|input| input.time);
        let seconds = self.clock.replace(now).map_or(0.0, |before| (now - before).max(0.0) as f32);
        if let Err(error) =
            run.advance(scene, seconds * self.speed, || Orders { controls: self.queue.take(), ..self.orders })
        {
            console.error(error);
            scene.set_paused(true);
        }
        if scene.has_quit() {
            console.info("The game has quit.");
            scene.set_paused(true);
        }
        report_scripts(scene, console);
        self.speaker.update(scene, console);
        ctx.request_repaint();
    }
}

fn report_scripts(scene: &mut Scene, console: &mut Console) {
    scene.take_script_messages().iter().for_each(|message| scripts::report(message, console));
}
