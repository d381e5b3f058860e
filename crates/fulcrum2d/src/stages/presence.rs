//! Putting a collider in play and taking it out: its proxy, its seams, and the sleepers where it appears.

use crate::base::math::Pose;
use crate::graph::Edit;
use crate::stages::seams::{disturb_foreign_seams, disturb_seams, uncover_neighbors};

/// Makes a collider known to the broad phase, if its body is enabled.
pub(crate) fn enter_collider(edit: &mut Edit<'_>, collider: u32) {
    if edit.model.is_in_play(collider) {
        edit.model.sensors += usize::from(edit.model.colliders[collider].is_sensor());
        edit.broad.insert_proxy(edit.model, collider);
        disturb_seams(edit, collider);
        edit.wake_under(collider);
    }
}

pub(crate) fn withdraw_collider(edit: &mut Edit<'_>, collider: u32) {
    if edit.model.is_in_play(collider) {
        edit.model.sensors -= usize::from(edit.model.colliders[collider].is_sensor());
        uncover_neighbors(edit, collider);
        edit.broad.remove(collider);
    }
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
