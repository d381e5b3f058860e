//! Rollback, as in a networked game.
//!
//! The other player's key presses arrive some steps late. Rather than wait, the game guesses that
//! nothing was pressed. When a press turns up, it goes back to that step and runs forward again.

use std::collections::{BTreeSet, VecDeque};
use std::error::Error;

use fulcrum_scene::{Scene, SceneFile, Settings, Source};

const LEVEL: &str = "
fulcrum: 1
entities:
  - colliders: [box: {size: [100, 1]}]
  - id: ball
    transform: {position: [-4, 1]}
    body: {type: dynamic}
    colliders: [circle: {radius: 0.5}]
  - transform: {position: [2, 1.5]}
    body: {type: dynamic}
    colliders: [box: {size: [0.5, 2]}]
";

/// How many steps a press takes to arrive.
const LAG: u64 = 6;
const STEPS: u64 = 240;

/// Takes one step, and kicks the ball first if the key was pressed at that step.
fn step(scene: &mut Scene, presses: &BTreeSet<u64>) -> Result<(), Box<dyn Error>> {
    if presses.contains(&scene.steps()) {
        let ball = scene.find("ball").ok_or("the level has no ball")?;
        scene.body_mut(ball).ok_or("the ball has no body")?.apply_impulse([2.0, 2.5])?;
    }
    Ok(scene.step()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let level = SceneFile::parse(&Source::from_bytes("level", LEVEL.as_bytes())?)?;
    let presses = BTreeSet::from([20, 75, 78, 150]);

    let mut remote = Scene::start(&level, &Settings::default())?;
    let mut local = Scene::start(&level, &Settings::default())?;
    let mut known = BTreeSet::new();
    // The state before each of the last steps, oldest first.
    let mut history = VecDeque::new();

    for now in 0..STEPS {
        step(&mut remote, &presses)?;

        if let Some(&late) = now.checked_sub(LAG).and_then(|sent| presses.get(&sent)) {
            println!("step {now}: a press of step {late} arrives; going back");
            known.insert(late);
            local.restore(&history[0])?;
            history.clear();
        }
        while local.steps() <= now {
            history.extend(local.snapshot());
            step(&mut local, &known)?;
        }
        if history.len() as u64 > LAG {
            history.pop_front();
        }
    }

    let [local, remote] = [&local, &remote].map(|scene| scene.world().map_or(0, |world| world.state_hash()));
    println!("local {local:016x}, remote {remote:016x}");
    assert_eq!(local, remote, "both sides end with the same bits");
    Ok(())
}
