//! Finding what flush neighbors cover of a collider.
//!
//! The colliders stay what they are, each with its own material and events. Only their [`Rim`]s
//! change, and only around the place where something was added, moved or removed.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::base::each::Each;
use crate::base::math::{Aabb, Pose};
use crate::base::sort::sort_by_key;
use crate::base::thresholds::FLUSH_GAP;
use crate::broad_phase::Layer;
use crate::geometry::flush::{abuts, cover};
use crate::geometry::shape::{Corner, Depth, Rim};
use crate::graph::{Edit, View};
use crate::model::Model;
use crate::model::body::State;
use crate::model::collider::{ColliderData, Cover, Traits};

/// The hulls that are near each part of a collider, in its frame.
type Near = BTreeMap<u32, Vec<Vec<Corner>>>;

fn can_have_seams(model: &Model, collider: &ColliderData) -> bool {
    let has_company = !model.bodies.is_dynamic(collider.body) || model.bodies.colliders.len(collider.body) > 1;
    has_company && !collider.is_sensor() && collider.shape.radius == 0.0
}

/// Whether a body may be flush with others: it stands still, and is not a character.
fn is_scenery(model: &Model, body: u32) -> bool {
    model.bodies.status[body].state == State::Still && model.characters.find(body).is_none()
}

/// The colliders that may be flush with this one.
fn seam_neighbors(view: View<'_>, index: u32) -> Vec<u32> {
    seam_neighbors_in(view, index, view.broad.bounds(index))
}

/// Those of them that reach into a box.
fn seam_neighbors_in(view: View<'_>, index: u32, bounds: Aabb) -> Vec<u32> {
    let (body, mut neighbors) = (view.model.colliders[index].body, Vec::new());
    let (scenery, own) = (is_scenery(view.model, body), [view.broad.layer(index)]);
    let layers = if scenery { Layer::UNYIELDING } else { &own };
    view.broad.overlap(view.model.settings.level, layers, bounds, &mut |other_index| {
        let other = &view.model.colliders[other_index];
        let together = other.body == body || scenery && is_scenery(view.model, other.body);
        if other_index != index && together && can_have_seams(view.model, other) {
            neighbors.push(other_index);
        }
    });
    neighbors.sort_unstable();
    neighbors
}

/// Whether a neighbor stops whatever a collider does, for as long as neither is changed.
fn is_firm(view: View<'_>, index: u32, neighbor: u32) -> bool {
    let (own, other) = (&view.model.colliders[index], &view.model.colliders[neighbor]);
    (own.body == other.body || [index, neighbor].each(|it| view.broad.layer(it)) == [Layer::Static; 2])
        && own.filter == other.filter
        && !other.traits.contains(Traits::HOOKED)
        && (other.one_way().is_none() || own.one_way() == other.one_way())
}

/// Has the seams between a collider that has stopped moving and other bodies found.
pub(crate) fn settle_seams(edit: &mut Edit<'_>, index: u32) {
    let collider = &edit.model.colliders[index];
    let is_foreign = |other: &u32| edit.model.colliders[*other].body != collider.body;
    if can_have_seams(edit.model, collider)
        && is_scenery(edit.model, collider.body)
        && seam_neighbors(edit.view(), index).iter().any(is_foreign)
    {
        edit.model.arrived.push(index);
    }
}

/// Has the seams around a collider that has just appeared found before the next solve.
pub(crate) fn disturb_seams(edit: &mut Edit<'_>, collider: u32) {
    if can_have_seams(edit.model, &edit.model.colliders[collider]) {
        edit.model.arrived.push(collider);
    } else {
        set_seams(edit, collider, BTreeMap::new(), Vec::new());
    }
}

/// Has the seams of a collider's neighbors found again, since it is about to go.
pub(crate) fn uncover_neighbors(edit: &mut Edit<'_>, collider: u32) {
    if can_have_seams(edit.model, &edit.model.colliders[collider]) {
        let neighbors = seam_neighbors(edit.view(), collider);
        edit.model.unwelded.extend(neighbors);
    }
}

/// Has the seams between a body and others found again, since it is about to go or has just come. Those among its own
/// colliders stay as they are.
pub(crate) fn disturb_foreign_seams(edit: &mut Edit<'_>, body: u32) {
    if !is_scenery(edit.model, body) {
        return;
    }
    let (View { model, broad, .. }, mut others) = (edit.view(), Vec::new());
    let around = model.bodies.colliders_of(body).map(|collider| broad.bounds(collider)).fold(Aabb::EMPTY, Aabb::union);
    broad.overlap(model.settings.level, Layer::UNYIELDING, around, &mut |other| {
        others.extend((model.colliders[other].body != body).then_some(other))
    });
    // Neighbors find each other, so it is enough to ask those of which there are fewer.
    if others.len() > model.bodies.colliders.len(body) {
        others = model.bodies.colliders_of(body).collect();
    }
    for one in others {
        let is_own = |collider: u32| edit.model.colliders[collider].body == body;
        let mut neighbors = seam_neighbors(edit.view(), one);
        neighbors.retain(|&other| is_own(other) != is_own(one));
        edit.model.unwelded.extend(neighbors.into_iter().flat_map(|other| [one, other]));
    }
    // What is listed is part of a snapshot's bytes, which must not show the shape of the trees.
    edit.model.unwelded.sort_unstable();
    edit.model.unwelded.dedup();
}

/// Sorts a list of colliders, and keeps one of each that is in play.
fn keep_those_in_play(model: &Model, list: &mut Vec<u32>) {
    list.sort_unstable();
    list.dedup();
    list.retain(|&collider| model.colliders.is_live(collider) && model.is_in_play(collider));
}

/// Finds the seams of the colliders that have changed, and of their neighbors.
pub(crate) fn weld_seams(edit: &mut Edit<'_>) {
    let mut arrived: Vec<u32> = edit.model.arrived.split_off(0);
    let mut unwelded: Vec<u32> = edit.model.unwelded.split_off(0);
    keep_those_in_play(edit.model, &mut arrived);
    for collider in arrived {
        unwelded.push(collider);
        unwelded.extend(seam_neighbors(edit.view(), collider));
    }
    keep_those_in_play(edit.model, &mut unwelded);
    for collider in unwelded {
        let may_have = can_have_seams(edit.model, &edit.model.colliders[collider]);
        let (seams, covers) = if may_have {
            find_seams(edit.view(), collider, &seam_neighbors(edit.view(), collider), &|_| true)
        } else {
            Default::default()
        };
        set_seams(edit, collider, seams, covers);
    }
}

/// Brings seams in line with a cut, which has replaced or changed some of a collider's parts. `around` bounds those in the
/// world, and `cut` the place where its surface has changed.
pub(crate) fn reweld_parts(
    edit: &mut Edit<'_>,
    index: u32,
    is_changed: &dyn Fn(u32) -> bool,
    [around, cut]: [Aabb; 2],
) {
    let (view, collider) = (edit.view(), &edit.model.colliders[index]);
    let neighbors =
        if can_have_seams(view.model, collider) { seam_neighbors_in(view, index, around) } else { Vec::new() };
    let (mut seams, mut covers) = find_seams(view, index, &neighbors, is_changed);
    if let Some(old) = &collider.rare {
        seams.extend(old.seams.iter().filter(|seam| !is_changed(*seam.0)).map(|(&part, rims)| (part, rims.clone())));
        covers.extend(old.covers.iter().filter(|cover| !is_changed(cover.part)).cloned());
        sort_by_key(&mut covers, |cover| (cover.part, cover.neighbor));
    }
    edit.model.unwelded.extend(neighbors.into_iter().filter(|&other| edit.broad.bounds(other).overlaps(cut)));
    put_seams(edit.model, index, seams, covers);
}

/// What some neighbors cover of the parts that are `chosen`.
fn find_seams(
    view: View<'_>,
    index: u32,
    neighbors: &[u32],
    chosen: &dyn Fn(u32) -> bool,
) -> (BTreeMap<u32, Vec<Rim>>, Vec<Cover>) {
    let collider = &view.model.colliders[index];
    let (shape, frame) = (&collider.shape, view.model.bodies.frame(collider.body));
    // Far from the origin, rounding alone can open a gap wider than the usual tolerance.
    let bounds = view.broad.bounds(index);
    let rounding = 4.0 * f32::EPSILON * bounds.min.abs().max(bounds.max.abs()).max_element();
    let tolerance = (FLUSH_GAP * view.model.settings.slop).max(rounding);
    let covered = |(part, neighbors): (u32, Vec<Vec<Corner>>)| {
        let hull = shape.part(part);
        let own: Vec<Rim> = match shape.rims(part) {
            Some(rims) => rims.to_vec(),
            None => (0..hull.corners.len()).map(|corner| Rim::bare(hull, corner)).collect(),
        };
        let mut rims = own.clone();
        cover(&mut rims, hull, &neighbors, tolerance);
        (rims != own).then_some((part, rims))
    };

    let (mut firm, mut covers) = (Near::new(), Vec::new());
    for &neighbor in neighbors {
        let other = &view.model.colliders[neighbor];
        // A one-sided line hides nothing of what is solid from every side.
        if other.shape.front_of(0).is_some() && shape.front_of(0).is_none() {
            continue;
        }
        let pose = if other.body == collider.body {
            Pose::IDENTITY
        } else {
            frame.relative(view.model.bodies.frame(other.body))
        };
        let mut loose = Near::new();
        let near = if is_firm(view, index, neighbor) { &mut firm } else { &mut loose };
        shape.near_parts(&other.shape, Depth::Solid, pose, Vec2::ZERO, 3.0 * tolerance, |[mine, theirs]| {
            if !chosen(mine) {
                return;
            }
            let own = shape.part(mine).corners;
            let core: Vec<_> = other.shape.part(theirs).corners.iter().map(|corner| corner.placed(pose)).collect();
            // Pieces that only overlap have no seam to catch on, and screening a moving body's contacts is dear.
            if !view.model.bodies.is_dynamic(collider.body)
                || abuts(own, &core, tolerance)
                || abuts(&core, own, tolerance)
            {
                near.entry(mine).or_default().push(core);
            }
        });
        covers.extend(loose.into_iter().filter_map(covered).map(|(part, rims)| Cover {
            part,
            neighbor,
            pose,
            tolerance,
            rims,
        }));
    }
    sort_by_key(&mut covers, |cover| (cover.part, cover.neighbor));
    let mut seams = BTreeMap::new();
    seams.extend(firm.into_iter().filter_map(covered));
    (seams, covers)
}

fn set_seams(edit: &mut Edit<'_>, index: u32, seams: BTreeMap<u32, Vec<Rim>>, covers: Vec<Cover>) {
    if put_seams(edit.model, index, seams, covers) {
        edit.refresh_pairs_of(index);
    }
}

/// Returns whether they differ from those that the collider had.
fn put_seams(model: &mut Model, index: u32, seams: BTreeMap<u32, Vec<Rim>>, covers: Vec<Cover>) -> bool {
    let collider = &mut model.colliders[index];
    let none = seams.is_empty() && covers.is_empty();
    if collider.rare.as_ref().map_or(none, |rare| *rare.seams == seams && *rare.covers == covers) {
        return false;
    }
    collider.traits.set(Traits::SEAMED, !none);
    let rare = collider.rare.get_or_insert_default();
    (rare.seams, rare.covers) = (seams.into(), covers.into());
    true
}
