//! Asking what areas do at one place.

use glam::Vec2;

use super::figure::{Traced, flat_of};
use crate::base::math::{Aabb, Pose};
use crate::base::sort::sort_by_key;
use crate::base::twist::Twist;
use crate::broad_phase::Layer;
use crate::geometry::wetted::{Clipper, Wetted};
use crate::graph::{Edit, View};
use crate::model::collider::Traits;
use crate::solver::pull_of;

/// The areas whose proxies overlap a box and that are `chosen`, the smallest first.
fn areas_in(View { model, broad, .. }: View<'_>, bounds: Aabb, chosen: &dyn Fn(u32) -> bool) -> Vec<u32> {
    let mut areas = Vec::new();
    if model.in_play.areas > 0 {
        broad.overlap(model.settings.level, Layer::ALL, bounds, &mut |collider| {
            areas.extend(
                (model.colliders[collider].traits.contains(Traits::AREA) && chosen(collider)).then_some(collider),
            );
        });
    }
    sort_by_key(&mut areas, |&area| (model.colliders[area].shape.moments().area(), area));
    areas
}

/// The acceleration of a free point, if any of the areas that are `chosen` changes it from the world's.
pub(crate) fn gravity_at(view: View<'_>, point: Vec2, chosen: &dyn Fn(u32) -> bool) -> Option<Vec2> {
    let (model, mut gravity, mut pull) = (view.model, None, None);
    let h = model.dt.max(1e-7) / model.settings.substeps as f32;
    for collider in areas_in(view, Aabb::new(point, point), chosen).into_iter().map(|area| &model.colliders[area]) {
        let (frame, shape) = (model.bodies.frame(collider.body), &collider.shape);
        let local = frame.unapply(point);
        let Some(area) = collider.area().filter(|_| shape.nearest_point(local) == local) else { continue };
        gravity = gravity.or(area.gravity.map(|gravity| frame.rotation.rotate(gravity)));
        if let Some(attraction) = area.attract {
            let way = frame.apply(shape.mass_properties(1.0).center) - point;
            *pull.get_or_insert(Vec2::ZERO) += pull_of::<f32>(attraction, way, h);
        }
    }
    gravity.or(pull).map(|_| gravity.unwrap_or(model.settings.gravity) + pull.unwrap_or_default())
}

/// Tells each character the gravity at its middle.
pub(crate) fn weigh_characters(edit: &mut Edit<'_>) {
    for at in 0..edit.model.characters.list.len() {
        let (model, body) = (&*edit.model, edit.model.characters.list[at].body);
        let solid =
            model.bodies.colliders_of(body).find(|&it| model.in_play.areas > 0 && !model.colliders[it].is_sensor());
        let gravity = solid.filter(|_| model.bodies.is_enabled(body)).and_then(|own| {
            let middle = model.bodies.frame(body).apply(model.colliders[own].shape.bounds().center());
            gravity_at(edit.view(), middle, &|area| model.may_go_on([area, own]))
        });
        edit.model.characters.list[at].gravity = gravity;
    }
}

/// The share of a body's area that is in water, and the area that has the most of it.
pub(crate) fn submersion(view: View<'_>, body: u32) -> (f32, Option<u32>) {
    let (model, mut clipper) = (view.model, Clipper::default());
    let (mut whole, mut wet, mut deepest) = (0.0, 0.0, (0.0, None));
    let is_counted = |&own: &u32| model.in_play.areas > 0 && model.is_in_play(own) && !model.colliders[own].is_sensor();
    for own in model.bodies.colliders_of(body).filter(is_counted) {
        let mut edges = Vec::new();
        let figure = Traced::new(&model.colliders[own].shape, &model.settings, &mut edges);
        let is_water =
            |it: u32| model.colliders[it].area().is_some_and(|area| area.water.is_some()) && model.may_go_on([it, own]);
        whole += figure.area;
        for area in areas_in(view, view.broad.bounds(own), &is_water) {
            let place = model.bodies.frame(body).relative(model.bodies.frame(model.colliders[area].body));
            let bounds = figure.flat.bounds().placed(place.relative(Pose::IDENTITY)).grown(model.settings.margin);
            let (mut faces, mut ends, mut wetted) = (Vec::new(), vec![0], Wetted::nothing(0.0));
            let region = flat_of(&model.colliders[area].shape, &model.settings);
            region.faces_in(bounds, &mut faces, &mut |end| ends.push(end));
            for part in ends.windows(2) {
                clipper.add(&mut wetted, &edges, &faces[part[0]..part[1]], place, Twist::ZERO);
            }
            wet += wetted.area.total;
            deepest = if wetted.area.total > deepest.0 { (wetted.area.total, Some(area)) } else { deepest };
        }
    }
    (if whole > 0.0 { (wet / whole).clamp(0.0, 1.0) } else { 0.0 }, deepest.1)
}
