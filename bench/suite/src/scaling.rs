//! Predicting the speed on many threads, from the pieces of work that they would share.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::compare::name;
use crate::engines::{Engine, Sharing};
use crate::scenes::Scene;
use crate::scenes::growth::Case;

/// What it is taken to cost to begin and end a shared stage.
const HANDOVER: Duration = Duration::from_micros(2);

pub fn print_table(scenes: &[Scene]) -> Result<()> {
    println!("One thread did all the work. The speed-ups are predictions, and the rest is for 16 threads.\n");
    println!("{:<14} {:>7} {:>7} {:>7} {:>7} {:>7} {:>7}", "scene", "2", "8", "16", "serial", "chain", "stages");
    let piles = (name(Case::Piles), Ok(vec![Case::Piles.script(8)]));
    for (name, scripts) in scenes.iter().map(|&scene| (name(scene), scene.scripts())).chain([piles]) {
        let mut scripts = scripts?;
        scripts.iter_mut().for_each(|script| (script.rehearsed, script.samples) = (true, 0));
        print!("{name:<14}");
        let mut shares = String::new();
        for threads in [2, 8, 16] {
            let run = Engine::Fulcrum.run_all(&scripts, threads).with_context(|| name.clone())?;
            let Sharing { stages, work, chain, span } = run.sharing;
            let total: Duration = run.step_times.iter().sum();
            let serial = total.saturating_sub(work);
            print!(" {:>7.1}", total.div_duration_f64(serial + span + HANDOVER * stages));
            let [serial, chain] = [serial, serial + chain].map(|time| 100.0 * time.div_duration_f64(total));
            shares = format!("{serial:>6.0}% {chain:>6.0}% {:>7}", stages as usize / run.step_times.len());
        }
        println!(" {shares}");
    }
    Ok(())
}
