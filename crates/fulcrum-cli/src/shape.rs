//! `fulcrum shape`.

use std::io::{self, Write};

use fulcrum_import::{Input, read_outline};
use fulcrum_render::{DrawList, Picture, View};
use fulcrum_scene::Diagnostic;
use fulcrum2d::Outline;
use glam::Vec2;
use serde::Serialize;

use crate::args::ShapeArgs;
use crate::messages::warn;
use crate::output::{Output, json_line, print};

#[derive(Serialize)]
struct Report {
    area: f32,
    centroid: [f64; 2],
    inertia: f32,
    pieces: Vec<Vec<[f64; 2]>>,
}

pub fn shape(args: &ShapeArgs, input: &Input) -> Result<(), Diagnostic> {
    let imported = read_outline(input, &args.import_options())?;
    imported.warnings.iter().for_each(warn);
    let [png] = Output::open_all([&args.png], std::iter::once(&args.file))?;
    let outline = &imported.value.outline;
    let pieces =
        outline.convex_pieces(args.max_vertices as usize).map_err(|error| input.diagnostic(error.to_string()))?;

    if let Some(mut png) = png {
        let list = DrawList::of_pieces(outline, &pieces);
        let picture = Picture::paint(&list, &View::of_all(&list, args.resolution.aspect()), args.resolution);
        png.write(|out| picture.write_png(out))?;
        png.commit()?;
    }
    // Printed in full: the shortest digits of an f32 could bend a nearly straight corner inward.
    let place = |point: &Vec2| (imported.value.origin + point.as_dvec2()).to_array();
    let report = Report {
        area: outline.area(),
        centroid: place(&outline.centroid()),
        inertia: outline.inertia(),
        pieces: pieces.iter().map(|piece| piece.iter().map(place).collect()).collect(),
    };
    print(|out| if args.json { json_line(out, &report) } else { write_summary(out, &report, outline) })
}

fn write_summary(out: &mut dyn Write, report: &Report, outline: &Outline) -> io::Result<()> {
    let parts = outline.parts().len();
    let largest = report.pieces.iter().map(Vec::len).max().unwrap_or(0);
    // As many decimals as give seven digits across the outline.
    let decimals = (7.0 - report.area.sqrt().log10().ceil()).max(0.0) as usize;
    writeln!(out, "parts     {parts}")?;
    writeln!(out, "holes     {}", outline.rings().len() - parts)?;
    writeln!(out, "vertices  {}", outline.rings().map(<[Vec2]>::len).sum::<usize>())?;
    writeln!(out, "area      {:?}", report.area)?;
    writeln!(out, "centroid  {:.decimals$}, {:.decimals$}", report.centroid[0], report.centroid[1])?;
    writeln!(out, "inertia   {:?} (about the centroid, at density 1)", report.inertia)?;
    writeln!(out, "pieces    {}, of at most {largest} vertices", report.pieces.len())
}
