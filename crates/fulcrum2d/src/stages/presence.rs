//! Putting a collider in play and taking it out: its proxy, its seams, and the sleepers where it appears.

use crate::base::each::Each;
use crate::base::math::{Aabb, Pose};
use crate::geometry::shape::Shape;
use crate::graph::Edit;
use crate::model::collider::Traits;
use crate::stages::seams::{disturb_foreign_seams, disturb_seams, reweld_parts, uncover_neighbors};

/// Makes a collider known to the broad phase, if its body is enabled.
pub(crate) fn enter_collider(edit: &mut Edit<'_>, collider: u32) {
    if edit.model.is_in_play(collider) {
        edit.model.in_play.count(edit.model.colliders[collider].traits, 1);
        edit.broad.insert_proxy(edit.model, collider);
        disturb_seams(edit, collider);
        edit.wake_under(collider);
    }
}

pub(crate) fn withdraw_collider(edit: &mut Edit<'_>, collider: u32) {
    if edit.model.is_in_play(collider) {
        edit.model.in_play.count(edit.model.colliders[collider].traits, -1);
        uncover_neighbors(edit, collider);
        edit.broad.remove(collider);
    }
}

/// A new shape for a collider, which differs from its old one in only some parts.
pub(crate) struct Reshaping {
    pub shape: Shape,
    /// The old parts that have gone, and the new ones with those whose rims have changed, both in rising order. `None` if
    /// the two shapes have no part in common.
    pub parts: Option<[Vec<u32>; 2]>,
    /// Where the surface has changed, in the world.
    pub cut: Aabb,
}

/// Gives a collider that is in play a new shape, and disturbs nothing away from the cut. Its body is yet to be weighed.
pub(crate) fn reshape_collider(edit: &mut Edit<'_>, collider: u32, Reshaping { shape, parts, cut }: Reshaping) {
    let old = edit.model.colliders[collider].clone();
    let [gone, new] = parts.unwrap_or_else(|| [&old.shape, &shape].each(|shape| shape.parts().collect()));
    let bounds_of = |shape: &Shape, parts: &[u32]| {
        parts.iter().fold(Aabb::EMPTY, |all, &part| all.union(shape.part(part).core_bounds()))
    };
    let around = bounds_of(&old.shape, &gone).union(bounds_of(&shape, &new));
    let around = around.grown(old.shape.radius + edit.model.settings.margin).placed(edit.model.bodies.frame(old.body));
    // The proxy of a body that stands still may stay too large.
    let keeps_proxy = !edit.model.bodies.is_dynamic(old.body) && old.shape.bounds().contains(shape.bounds());

    let data = &mut edit.model.colliders[collider];
    data.traits.set(Traits::COMPOUND, shape.compound.is_some());
    data.shape = shape;
    data.rare.iter_mut().for_each(|rare| rare.segments = None);
    edit.model.bodies.data[old.body].tally = edit.model.bodies.data[old.body].tally.with(data);
    edit.model.untally(&old);
    if !keeps_proxy {
        edit.broad.remove(collider);
        edit.broad.insert_proxy(edit.model, collider);
    }
    let is_gone = |part: u32| gone.binary_search(&part).is_ok();
    edit.reshape_pairs_of(collider, &old.shape, &is_gone, around);
    reweld_parts(edit, collider, &|part| is_gone(part) || new.binary_search(&part).is_ok(), [around, cut]);
}

/// From so many colliders on, a body's proxies are moved together, if they are not far outnumbered in their tree.
const MANY: usize = 32;

/// Puts a body's origin at `frame`.
pub(crate) fn relocate_body(edit: &mut Edit<'_>, body: u32, frame: Pose) {
    let (count, bodies) = (edit.model.bodies.colliders.len(body), &edit.model.bodies);
    let is_bulky = |collider: u32| {
        count >= MANY && edit.model.is_in_play(collider) && count * MANY >= edit.broad.layer_len(collider)
    };
    if !bodies.colliders.last(body).is_some_and(is_bulky) {
        edit.model.bodies.place(body, frame, edit.model.bodies.local_center(body));
        return edit.for_each_collider(body, relocate_collider);
    }
    disturb_foreign_seams(edit, body);
    edit.model.bodies.place(body, frame, edit.model.bodies.local_center(body));
    edit.broad.carry_proxies(edit.model, body);
    disturb_foreign_seams(edit, body);
    edit.for_each_collider(body, Edit::wake_under);
}

/// Tells the broad phase that a collider is somewhere else.
pub(crate) fn relocate_collider(edit: &mut Edit<'_>, collider: u32) {
    withdraw_collider(edit, collider);
    enter_collider(edit, collider);
}
