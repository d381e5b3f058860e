//! The results as a picture.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Fulcrum's color comes first.
const COLORS: [RGBColor; 3] = [RGBColor(0xe8, 0x74, 0x3b), RGBColor(0x5b, 0x7f, 0xa6), RGBColor(0xa9, 0xb7, 0xc6)];

/// A scene's name, and each engine's time per step in ms.
pub type Times = (String, Vec<f64>);

/// Draws a bar for each engine in each scene, as a share of the slowest there.
pub fn draw(path: &Path, engines: &[String], scenes: &[Times], threads: usize) -> Result<()> {
    let (pitch, mut svg) = (engines.len() as f64 + 1.0, String::new());
    {
        let height = 70 + (13.0 * pitch) as u32 * scenes.len() as u32;
        let area = SVGBackend::with_string(&mut svg, (720, height)).into_drawing_area();
        area.fill(&WHITE)?;
        let title = format!(
            "Milliseconds per step on {threads} thread{}; shorter is better",
            if threads > 1 { "s" } else { "" }
        );
        let mut chart = ChartBuilder::on(&area)
            .caption(title, ("sans-serif", 20))
            .margin(12)
            .build_cartesian_2d(-0.25..1.25, -pitch * scenes.len() as f64..0.0)?;
        let font = |anchor| ("sans-serif", 15).into_font().color(&BLACK).pos(Pos::new(anchor, VPos::Center));
        for (row, (scene, times)) in scenes.iter().enumerate() {
            let (top, slowest) = (-pitch * row as f64, times.iter().copied().fold(0.0, f64::max));
            chart.draw_series([Text::new(scene.clone(), (-0.02, top - 0.5 * (pitch - 1.0)), font(HPos::Right))])?;
            for (i, ((engine, &time), color)) in engines.iter().zip(times).zip(COLORS).enumerate() {
                let (top, end) = (top - i as f64, time / slowest);
                chart.draw_series([Rectangle::new([(0.0, top - 0.05), (end, top - 0.95)], color.filled())])?;
                chart.draw_series([Text::new(
                    format!("{engine} {time:.2}"),
                    (end + 0.01, top - 0.5),
                    font(HPos::Left),
                )])?;
            }
        }
        area.present()?;
    }
    Ok(std::fs::write(path, svg)?)
}
