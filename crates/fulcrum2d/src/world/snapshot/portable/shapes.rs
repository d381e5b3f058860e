//! The geometry of shapes, to and from its records.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{ensure, records};
use crate::base::each::Each;
use crate::base::error::{Result, bounded, bounded_vector, finite, non_negative, require};
use crate::geometry::shape::{Boundary, Compound, Corner, MAX_CORNERS, Rim, Shape, assemble};

/// Keeps one record for all the shapes that share their points.
#[derive(Default)]
pub(super) struct Geometries {
    pub records: Vec<records::Geometry>,
    indices: FxHashMap<*const Corner, u32>,
}

impl Geometries {
    pub fn index_of(&mut self, shape: &Shape) -> u32 {
        *self.indices.entry(shape.corners.as_ptr()).or_insert_with(|| {
            let Shape { corners, compound, radius: _ } = shape;
            self.records.push(records::Geometry {
                corners: corners.iter().map(|corner| [corner.point.into(), corner.normal.into()]).collect(),
                compound: compound.as_deref().map(save_compound),
            });
            self.records.len() as u32 - 1
        })
    }
}

fn save_compound(
    Compound { starts, rims, boundary, thickness, tree: _, skin: _, places: _ }: &Compound,
) -> records::Compound {
    let points = |ring: &Vec<Vec2>| ring.iter().map(Vec2::to_array).collect();
    records::Compound {
        boundary: match *boundary {
            Boundary::Rings(ref rings) => records::Boundary::Rings(rings.iter().map(points).collect()),
            Boundary::Line { one_sided } => records::Boundary::Line { one_sided },
        },
        part_sizes: starts.windows(2).map(|part| (part[1] - part[0]) as u8).collect(),
        rims: rims.iter().map(|&Rim { open, wedge }| (open, wedge.map(|wedge| wedge.each(Into::into)))).collect(),
        thickness: *thickness,
    }
}

fn point(point: &records::Point) -> Result<Vec2> {
    bounded_vector("a point", (*point).into())
}

/// A direction, or zero where there is none.
fn heading(value: records::Point) -> Result<Vec2> {
    let length = Vec2::from(value).length();
    require(length < 1.01, "a direction", "of length one or zero", length).map(|_| value.into())
}

fn load_rim(&([from, to], wedge): &([f32; 2], Option<[records::Point; 2]>)) -> Result<Rim> {
    let wedge = wedge.map(|[first, last]| heading(first).and_then(|first| Ok([first, heading(last)?]))).transpose()?;
    Ok(Rim { open: [finite("a rim", from)?, finite("a rim", to)?], wedge })
}

pub(super) fn load(record: &records::Geometry) -> Result<Shape> {
    let corner = |[at, normal]: &[records::Point; 2]| Ok(Corner { point: point(at)?, normal: heading(*normal)? });
    let corners: Vec<Corner> = record.corners.iter().map(corner).collect::<Result<_>>()?;
    let Some(compound) = &record.compound else {
        ensure((1..=MAX_CORNERS).contains(&corners.len()), "a hull must have from 1 to 12 corners")?;
        return Ok(Shape { corners: Arc::from(corners), radius: 0.0, compound: None });
    };
    let (boundary, sizes) = match compound.boundary {
        records::Boundary::Line { one_sided } => (Boundary::Line { one_sided }, 2..=2),
        records::Boundary::Rings(ref rings) => {
            ensure(
                !rings.is_empty() && rings.iter().all(|ring| ring.len() > 2),
                "an outline needs rings with an area",
            )?;
            let rings = rings.iter().map(|ring| ring.iter().map(point).collect()).collect::<Result<_>>()?;
            (Boundary::Rings(rings), 3..=MAX_CORNERS)
        }
    };
    let (mut starts, mut end) = (vec![0], 0);
    for size in compound.part_sizes.iter().map(|&size| usize::from(size)) {
        ensure(sizes.contains(&size), "a part has too few or too many corners")?;
        end += size;
        starts.push(end as u32);
    }
    ensure(end > 0 && end == corners.len() && end == compound.rims.len(), "its parts, corners and rims do not add up")?;
    let rims = compound.rims.iter().map(load_rim).collect::<Result<_>>()?;
    let thickness = non_negative("thickness", bounded("thickness", compound.thickness)?)?;
    Ok(assemble(corners, starts, rims, boundary, thickness))
}
