//! How time and memory grow with a scene.

use anyhow::{Context, Result};

use crate::compare::{mean_step, median_ms, name};
use crate::engines::Engine;
use crate::scenes::growth::Case;
use crate::script::Motion;

pub fn print_table(cases: &[Case], engines: &[Engine], threads: usize, repeats: usize) -> Result<()> {
    println!(
        "Threads: {threads}. Runs: {repeats}. Times are ms per step, and bytes are Fulcrum's, per dynamic body.\n"
    );
    print!("{:<12} {:>7} {:>7}", "case", "count", "bodies");
    engines.iter().for_each(|&engine| print!(" {:>9}", name(engine)));
    println!(" {:>6}", "bytes");
    for (case, count) in cases.iter().flat_map(|&case| case.sizes().iter().map(move |&count| (case, count))) {
        let script = case.script(count);
        let bodies = script.bodies.iter().filter(|body| body.motion == Motion::Dynamic).count();
        let (mut times, mut bytes) = (vec![Vec::new(); engines.len()], None);
        for _ in 0..repeats {
            for (&engine, times) in engines.iter().zip(&mut times) {
                let run =
                    engine.run(&script, threads).with_context(|| format!("{} in {}", name(case), name(engine)))?;
                times.push(mean_step(&run));
                if engine == Engine::Fulcrum && case != Case::Churn {
                    bytes = run.bytes.checked_div(bodies);
                }
            }
        }
        print!("{:<12} {count:>7} {bodies:>7}", name(case));
        times.into_iter().for_each(|times| print!(" {:>9.4}", median_ms(times)));
        println!(" {:>6}", bytes.map_or_else(String::new, |bytes| bytes.to_string()));
    }
    Ok(())
}
