//! Putting a collider in play and taking it out: its proxy, its seams, and the sleepers where it appears.

use crate::graph::Edit;
use crate::stages::seams::{disturb_seams, uncover_neighbors};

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

/// Tells the broad phase that a collider is somewhere else.
pub(crate) fn relocate_collider(edit: &mut Edit<'_>, collider: u32) {
    withdraw_collider(edit, collider);
    enter_collider(edit, collider);
}
