//! Runs the engines in turn on each scene, and reports.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::Serialize;

use crate::engines::{Engine, Run};
use crate::quality::Quality;
use crate::scenes::Scene;

pub struct Comparison {
    pub scenes: Vec<Scene>,
    pub engines: Vec<Engine>,
    pub threads: usize,
    pub repeats: usize,
    pub continuous: bool,
}

#[derive(Serialize)]
struct Timing {
    scene: String,
    engine: String,
    threads: usize,
    ms_per_step: f64,
    worst_ms: f64,
}

struct Row {
    engine: Engine,
    timing: Timing,
    quality: Quality,
    /// The run of median speed.
    run: Run,
}

impl Comparison {
    pub fn print_json(&self) -> Result<()> {
        let mut timings = Vec::new();
        for &scene in &self.scenes {
            timings.extend(self.measure(scene, false)?.into_iter().map(|row| row.timing));
        }
        println!("{}", serde_json::to_string_pretty(&timings)?);
        Ok(())
    }

    pub fn print_table(&self, chart: Option<&Path>) -> Result<()> {
        println!("Threads: {}. Runs: {}.", self.threads, self.repeats);
        let mut speedups = Vec::new();
        let (mut wins, mut times) = (0, Vec::new());
        for &scene in &self.scenes {
            let rows = self.measure(scene, true)?;
            println!("\n{:<14} ms/step  worst ms  overlap mm  (usual)    gap mm  escaped   awake", name(scene));
            rows.iter().for_each(print_row);
            times.push((name(scene), rows.iter().map(|row| row.timing.ms_per_step).collect()));
            if let Some((speedup, counts)) = print_verdict(&rows) {
                speedups.push(speedup);
                wins += usize::from(counts);
            }
        }
        if !speedups.is_empty() {
            let count = speedups.len();
            let mean = (speedups.iter().map(|s| s.ln()).sum::<f64>() / count as f64).exp();
            println!("\nGeometric mean: {mean:.2} times the faster peer's speed.");
            println!("Wins that count: {wins} of {count}.");
        }
        let Some(path) = chart else { return Ok(()) };
        let engines: Vec<_> = self.engines.iter().map(|&engine| name(engine)).collect();
        crate::chart::draw(path, &engines, &times, self.threads)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn measure(&self, scene: Scene, judged: bool) -> Result<Vec<Row>> {
        let mut scripts = scene.scripts()?;
        scripts.iter_mut().for_each(|script| script.continuous = self.continuous);
        let mut runs: Vec<Vec<Run>> = self.engines.iter().map(|_| Vec::new()).collect();
        for _ in 0..self.repeats {
            for (&engine, runs) in self.engines.iter().zip(&mut runs) {
                let run = engine.run_all(&scripts, self.threads);
                runs.push(run.with_context(|| format!("{} in {}", name(scene), name(engine)))?);
            }
        }

        let row = |(&engine, mut runs): (&Engine, Vec<Run>)| {
            let worst = |run: &Run| run.step_times.iter().copied().max().unwrap_or_default();
            let timing = Timing {
                scene: name(scene),
                engine: name(engine),
                threads: self.threads,
                ms_per_step: median_ms(runs.iter().map(mean_step).collect()),
                worst_ms: median_ms(runs.iter().map(worst).collect()),
            };
            runs.sort_by_key(mean_step);
            let run = runs.swap_remove(runs.len() / 2);
            Row {
                engine,
                timing,
                quality: if judged { Quality::measure_all(&scripts, &run.samples) } else { Quality::default() },
                run,
            }
        };
        Ok(self.engines.iter().zip(runs).map(row).collect())
    }
}

pub fn name(value: impl ValueEnum) -> String {
    let value = value.to_possible_value();
    value.map_or_else(String::new, |value| value.get_name().to_owned())
}

pub fn mean_step(run: &Run) -> Duration {
    run.step_times.iter().sum::<Duration>() / run.step_times.len() as u32
}

pub fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]).as_secs_f64() * 500.0
}

fn print_row(row: &Row) {
    let Row { timing, quality, run, .. } = row;
    print!(
        "  {:<10} {:>9.3} {:>9.2} {:>11.1} {:>8.1} {:>9.1} {:>8} {:>7}",
        timing.engine,
        timing.ms_per_step,
        timing.worst_ms,
        quality.overlap * 1e3,
        quality.usual_overlap * 1e3,
        quality.gap * 1e3,
        quality.escaped,
        quality.awake,
    );
    if run.ray_hits + run.sensor_entries > 0 {
        print!("  {} ray hits, {} sensor entries", run.ray_hits, run.sensor_entries);
    }
    println!();

    if !run.stages.is_empty() {
        let total: Duration = run.step_times.iter().sum();
        let rest = total.saturating_sub(run.stages.iter().map(|&(_, time)| time).sum());
        let stages = run.stages.iter().copied().chain([("other", rest)]);
        let shares: Vec<String> =
            stages.map(|(stage, time)| format!("{stage} {:.0}%", 100.0 * time.div_duration_f64(total))).collect();
        println!("    {}", shares.join(", "));
    }
}

/// Returns Fulcrum's speed over the faster peer's, and whether it is a win that counts.
fn print_verdict(rows: &[Row]) -> Option<(f64, bool)> {
    let ours = rows.iter().find(|row| row.engine == Engine::Fulcrum)?;
    let peers = rows.iter().filter(|row| row.engine != Engine::Fulcrum);
    let peer = peers.min_by(|a, b| a.timing.ms_per_step.total_cmp(&b.timing.ms_per_step))?;
    let speedup = peer.timing.ms_per_step / ours.timing.ms_per_step;
    let shortfalls = ours.quality.shortfalls(&peer.quality);
    let verdict = match (speedup > 1.0, shortfalls.is_empty()) {
        (true, true) => "the win counts".to_owned(),
        (true, false) => format!("the win does not count (worse {})", shortfalls.join(", ")),
        (false, true) => "a loss".to_owned(),
        (false, false) => format!("a loss, with worse {}", shortfalls.join(", ")),
    };
    println!("  {speedup:.2} times {}: {verdict}", peer.timing.engine);
    Some((speedup, speedup > 1.0 && shortfalls.is_empty()))
}
