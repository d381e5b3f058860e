//! The geometry of shapes, to and from its records.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{ensure, records};
use crate::base::each::Each;
use crate::base::error::{Result, bounded, bounded_vector, finite, non_negative, require};
use crate::geometry::shape::{Compound, Corner, Form, MAX_CORNERS, Rim, Shape, assemble};

/// Keeps one record for all the shapes that share their points.
#[derive(Default)]
pub(super) struct Geometries {
    pub records: Vec<records::Geometry>,
    indices: FxHashMap<*const (), u32>,
}

impl Geometries {
    pub fn index_of(&mut self, shape: &Shape) -> u32 {
        *self.indices.entry(shape.address()).or_insert_with(|| {
            let Shape { corners: _, compound, radius: _ } = shape;
            self.records.push(records::Geometry {
                corners: shape.all_corners().map(|corner| [corner.point.into(), corner.normal.into()]).collect(),
                compound: compound.as_deref().map(save_compound),
            });
            self.records.len() as u32 - 1
        })
    }
}

fn save_compound(compound: &Compound) -> records::Compound {
    let (points, parts) = (|ring: &Vec<Vec2>| ring.iter().map(Vec2::to_array).collect(), 0..compound.slots());
    let rim = |&Rim { open, wedge }: &Rim| (open, wedge.map(|wedge| wedge.each(Into::into)));
    records::Compound {
        boundary: match compound.form {
            Form::Solid => records::Boundary::Rings(compound.rings().iter().map(points).collect()),
            Form::Line { one_sided } => records::Boundary::Line { one_sided },
        },
        part_sizes: parts.clone().map(|part| compound.corners(part).len() as u8).collect(),
        rims: parts.flat_map(|part| compound.rims(part)).map(rim).collect(),
        thickness: compound.thickness,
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
    let are_sound = |rings: &[Vec<Vec2>]| {
        ensure(!rings.is_empty() && rings.iter().all(|ring| ring.len() > 2), "an outline needs rings with an area")
    };
    let (form, rings) = match compound.boundary {
        records::Boundary::Line { one_sided } => (Form::Line { one_sided }, Vec::new()),
        records::Boundary::Rings(ref rings) => {
            let rings: Vec<_> = rings.iter().map(|ring| ring.iter().map(point).collect()).collect::<Result<_>>()?;
            are_sound(&rings).map(|()| (Form::Solid, rings))?
        }
    };
    let sizes = || compound.part_sizes.iter().map(|&size| usize::from(size));
    let fits = |size| if form == Form::Solid { size == 0 || (3..=MAX_CORNERS).contains(&size) } else { size == 2 };
    ensure(sizes().all(fits), "a part has too few or too many corners")?;
    let end: usize = sizes().sum();
    ensure(end > 0 && end == corners.len() && end == compound.rims.len(), "its parts, corners and rims do not add up")?;
    let rims: Vec<Rim> = compound.rims.iter().map(load_rim).collect::<Result<_>>()?;
    let thickness = non_negative("thickness", bounded("thickness", compound.thickness)?)?;
    let shape = assemble(form, &compound.part_sizes, (&corners, &rims), &rings, thickness);
    shape.mesh().map_or(Ok(()), |mesh| are_sound(mesh.rings())).map(|()| shape)
}
