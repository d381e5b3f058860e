//! Dragging, adding and removing the vertices of the selected entity's colliders.

use fulcrum_scene::{Collider, Entity, EntityRef, Geometry, PolygonGeometry, PolylineGeometry};
use glam::{Affine2, Vec2};

use super::draw::{collider_frame, rim};
use super::{Gesture, Glyph, Hand, Mark, Pointer, Started, Tone, select, start};
use crate::document::{Document, Refusal, Result};
use crate::space::{local_point, share_along, tidy_point};

/// A vertex shows only if it is this many points from the last that did; zoom in for the others.
const LEAST_SPACING: f32 = 5.0;

type Ring = Vec<[f32; 2]>;

/// The same shape, with vertices that can change in place and in number.
fn editable(geometry: &Geometry) -> Option<Geometry> {
    match geometry {
        Geometry::Box(shape) => {
            let mut polygon = PolygonGeometry::default();
            let core = Vec2::from(shape.size) - 2.0 * shape.rounding;
            polygon.points = rim(&Geometry::rectangle(core.into())).into_iter().map(tidy_point).collect();
            polygon.rounding = shape.rounding;
            Some(Geometry::Polygon(polygon))
        }
        Geometry::Segment(segment) => {
            let mut polyline = PolylineGeometry::default();
            polyline.points = segment.points.into();
            Some(Geometry::Polyline(polyline))
        }
        Geometry::Polygon(_) | Geometry::Polyline(_) => Some(geometry.clone()),
        _ => None,
    }
}

/// The chains of an [editable] shape, and whether they are closed.
fn rings(geometry: &mut Geometry) -> (Vec<&mut Ring>, bool) {
    match geometry {
        Geometry::Polygon(PolygonGeometry { points, holes, parts, .. }) => {
            let of_parts = parts.iter_mut().flat_map(|part| std::iter::once(&mut part.points).chain(&mut part.holes));
            (std::iter::once(points).chain(holes).chain(of_parts).collect(), true)
        }
        Geometry::Polyline(polyline) => (vec![&mut polyline.points], polyline.closed),
        _ => (Vec::new(), false),
    }
}

/// A chain of vertices, in the scene's frame.
struct Path {
    collider: usize,
    ring: usize,
    points: Vec<Vec2>,
    closed: bool,
}

/// A vertex, or the place where one would be inserted.
#[derive(Clone, Copy, PartialEq)]
struct Spot {
    collider: usize,
    ring: usize,
    index: usize,
    at: Vec2,
    is_new: bool,
}

fn frame(entity: EntityRef, collider: &Collider) -> Affine2 {
    entity.world_transform() * collider_frame(collider)
}

fn paths(entity: EntityRef) -> Vec<Path> {
    let mut paths = Vec::new();
    for (index, collider) in entity.def().colliders.iter().enumerate() {
        let Some(mut geometry) = editable(&collider.geometry) else { continue };
        let (frame, (rings, closed)) = (frame(entity, collider), rings(&mut geometry));
        paths.extend(rings.into_iter().enumerate().map(|(ring, points)| {
            let points = points.iter().map(|&point| frame.transform_point2(point.into())).collect();
            Path { collider: index, ring, points, closed }
        }));
    }
    paths
}

impl Path {
    fn vertices(&self) -> impl Iterator<Item = Spot> {
        let &Self { collider, ring, .. } = self;
        self.points.iter().enumerate().map(move |(index, &at)| Spot { collider, ring, index, at, is_new: false })
    }

    /// The place on each edge that is nearest to `point`.
    fn insertions(&self, point: Vec2) -> impl Iterator<Item = Spot> {
        let ends = self.points.iter().skip(1).chain(self.points.first().filter(|_| self.closed));
        self.vertices().zip(ends).map(move |(from, &to)| {
            let at = from.at.lerp(to, share_along(from.at, to, point));
            Spot { index: from.index + 1, at, is_new: true, ..from }
        })
    }
}

fn under(paths: &[Path], pointer: &Pointer) -> Option<Spot> {
    let vertex = pointer.nearest(paths.iter().flat_map(Path::vertices), |spot| spot.at);
    vertex.or_else(|| pointer.nearest(paths.iter().flat_map(|path| path.insertions(pointer.at)), |spot| spot.at))
}

pub fn can_edit(document: &Document) -> bool {
    let has_vertices = |collider: &Collider| {
        !matches!(collider.geometry, Geometry::Circle(_) | Geometry::Capsule(_) | Geometry::Ellipse(_))
    };
    document.single_in_reach().is_some_and(|entity| entity.def().colliders.iter().any(has_vertices))
}

pub(super) fn marks(document: &Document, pointer: &Pointer, marks: &mut Vec<Mark>) {
    let paths = document.single_in_reach().map(paths).unwrap_or_default();
    let hot = under(&paths, pointer);
    for Path { mut points, closed, .. } in paths {
        points.dedup_by(|next, last| next.distance(*last) < LEAST_SPACING * pointer.pixel);
        marks.push(if closed {
            Mark::ring(points.clone(), Tone::Selected)
        } else {
            Mark::Line(points.clone(), Tone::Selected)
        });
        marks.extend(points.into_iter().map(|point| Mark::Glyph(point, Glyph::Dot, Tone::Selected)));
    }
    marks.extend(hot.map(|spot| Mark::Glyph(spot.at, if spot.is_new { Glyph::Cross } else { Glyph::Dot }, Tone::Hot)));
}

/// The edges of an entity's outlines and polylines.
pub(super) fn edges(entity: EntityRef, pixel: f32) -> impl Iterator<Item = Mark> {
    let is_own = move |path: &Path| rim(&entity.def().colliders[path.collider].geometry).is_empty();
    paths(entity).into_iter().filter(is_own).map(move |Path { mut points, closed, .. }| {
        points.dedup_by(|next, last| next.distance(*last) < pixel);
        if closed { Mark::ring(points, Tone::Y) } else { Mark::Line(points, Tone::Y) }
    })
}

pub(super) fn press(hand: &mut Hand) -> Started {
    let found =
        hand.document.single_in_reach().and_then(|entity| Some((entity, under(&paths(entity), &hand.pointer)?)));
    let Some((entity, spot)) = found else { return select::press(hand) };
    let collider = &entity.def().colliders[spot.collider];
    let (frame, geometry) = (frame(entity, collider), collider.geometry.clone());
    start(Drag { entity: entity.handle(), spot, frame, geometry, pressed: hand.pointer.at, placed: None })
}

struct Drag {
    entity: Entity,
    spot: Spot,
    frame: Affine2,
    /// As it was at the press.
    geometry: Geometry,
    pressed: Vec2,
    placed: Option<Vec2>,
}

impl Gesture for Drag {
    fn moved(&mut self, hand: &mut Hand) -> Result {
        let Spot { collider, ring, index, at, is_new } = self.spot;
        let has_moved = hand.pointer.has_left(self.pressed) || self.placed.is_some_and(|placed| placed != at);
        let to = if has_moved { hand.snap.point(hand.pointer.at) } else { at };
        if !(has_moved || is_new) || self.placed.replace(to) == Some(to) {
            return Ok(());
        }
        let (mut geometry, point) = (self.geometry.clone(), local_point(self.frame, to));
        match &mut geometry {
            Geometry::Segment(segment) if !is_new => segment.points[index] = point,
            other => {
                *other = editable(other).unwrap_or_default();
                let points = rings(other).0.swap_remove(ring);
                points.splice(index..index + usize::from(!is_new), [point]);
                // Both halves of a segment keep its material.
                if let Geometry::Polyline(PolylineGeometry { segments, .. }) = other
                    && is_new
                    && index <= segments.len()
                {
                    segments.insert(index, segments[index - 1].clone());
                }
            }
        }
        hand.document.keep_editing(if is_new { "Add a vertex" } else { "Move a vertex" }, |editing| {
            editing.change(self.entity, |def| {
                def.colliders.get_mut(collider).into_iter().for_each(|c| c.geometry = geometry.clone())
            })
        })
    }
}

/// Removes the vertex under the pointer, and returns whether there was one.
pub(super) fn remove(document: &mut Document, pointer: &Pointer) -> Result<bool> {
    let found = document.single_in_reach().and_then(|entity| Some((entity, under(&paths(entity), pointer)?)));
    let Some((entity, spot)) = found.filter(|(_, spot)| !spot.is_new) else { return Ok(false) };
    let mut geometry = editable(&entity.def().colliders[spot.collider].geometry).unwrap_or_default();
    let (mut all, closed) = rings(&mut geometry);
    let points = all.swap_remove(spot.ring);
    if points.len() > 2 + usize::from(closed) {
        points.remove(spot.index);
        let count = points.len() - usize::from(!closed);
        if let Geometry::Polyline(PolylineGeometry { segments, .. }) = &mut geometry {
            // The segment that began there is gone, or for the last vertex the one that ended there.
            segments.drain(spot.index.min(segments.len())..(spot.index + 1).min(segments.len()));
            segments.truncate(count);
        }
    } else if let (Geometry::Polygon(polygon), 1..) = (&mut geometry, spot.ring) {
        drop_ring(polygon, spot.ring);
    } else {
        return Err(Refusal::new(format!("this shape needs at least {} vertices", 2 + usize::from(closed))));
    }
    let entity = entity.handle();
    let change = |def: &mut fulcrum_scene::EntityDef| def.colliders[spot.collider].geometry = geometry;
    document.edit("Remove a vertex", |editing| editing.change(entity, change)).map(|()| true)
}

/// Removes a hole, or a further part with its holes. Rings count as in [`rings`], and the first stays.
fn drop_ring(polygon: &mut PolygonGeometry, ring: usize) {
    let Some(mut ring) = ring.checked_sub(1 + polygon.holes.len()) else {
        polygon.holes.remove(ring - 1);
        return;
    };
    for (index, part) in polygon.parts.iter_mut().enumerate() {
        match ring {
            0 => return drop(polygon.parts.remove(index)),
            _ if ring <= part.holes.len() => return drop(part.holes.remove(ring - 1)),
            _ => ring -= 1 + part.holes.len(),
        }
    }
}
