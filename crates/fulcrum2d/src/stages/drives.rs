//! Moving static and kinematic bodies.
//!
//! Every body's center travels in a straight line during a step while the body turns about it. To
//! turn a body about some other point, that point is made its center. The arc is then exact for
//! contacts and sweeps alike, and the radius has no way to drift.

use std::f64::consts::{PI, TAU};

use glam::Vec2;

use crate::base::math::{Pose, angle_of, rotation_of};
use crate::base::twist::Twist;
use crate::graph::Edit;
use crate::model::Model;
use crate::model::body::{Bodies, Drive, Once, State, Steady, is_in_range};
use crate::stages::presence::relocate_collider;
use crate::stages::seams::settle_seams;

fn wrapped(angle: f64) -> f64 {
    angle - TAU * libm::floor((angle + PI) / TAU)
}

/// The body's drive, made if need be and listed for the next step.
pub(crate) fn drive<'a>(edit: &'a mut Edit<'_>, body: u32) -> &'a mut Drive {
    if edit.model.bodies.data[body].drive.is_none() {
        edit.model.bodies.unfix(body);
        let angle = angle_of(edit.model.bodies.poses[body].rotation).into();
        edit.model.bodies.data[body].drive =
            Some(Box::new(Drive { steady: Steady::Free(Twist::ZERO), once: None, angle, place: None }));
        // Its colliders now belong with those that move, and are no longer flush with other bodies.
        edit.for_each_collider(body, relocate_collider);
    }
    let drive = edit.model.bodies.data[body].drive.as_mut().expect("the drive was just made");
    if drive.place.is_none() {
        drive.place = Some(edit.model.bodies.driven.len() as u32);
        edit.model.bodies.driven.push(body);
    }
    drive
}

pub(crate) fn drive_freely(edit: &mut Edit<'_>, body: u32, velocity: Twist) {
    drive(edit, body).steady = Steady::Free(velocity);
    resume_steady(edit, body);
}

pub(crate) fn halt(edit: &mut Edit<'_>, body: u32) {
    if edit.model.bodies.data[body].drive.is_some() {
        drive_freely(edit, body, Twist::ZERO);
    }
}

/// Replaces whatever a character's body was told with a straight path for this step.
pub(crate) fn coast(edit: &mut Edit<'_>, body: u32, velocity: Vec2) {
    drive(edit, body).once = None;
    center_on(edit, body, None);
    drive_freely(edit, body, Twist::new(velocity, 0.0));
}

/// Has a body that coasted in this step turn out to have gone straight from one place to another.
pub(crate) fn arrive(edit: &mut Edit<'_>, body: u32, from: Vec2, to: Vec2) {
    if edit.model.bodies.status[body].state == State::Still {
        if from == to {
            return;
        }
        drive(edit, body);
        set_off(edit, body);
    }
    let (travel, start) = (Twist::new(to - from, 0.0), Pose { position: from, ..edit.model.bodies.poses[body] });
    edit.model.bodies.place(body, Pose { position: to, ..start }, Vec2::ZERO);
    (edit.model.bodies.moves[body], edit.model.bodies.velocities[body]) =
        (travel.with_rest_time(0.0), travel.scaled(1.0 / edit.model.dt));
    edit.broad.cover_path(edit.model, body, start, travel);
}

fn set_off(edit: &mut Edit<'_>, body: u32) {
    edit.model.bodies.status[body].state = State::Driven;
    edit.wake_around(body);
    edit.activate_pairs_of(body);
}

pub(crate) fn stop_driving(edit: &mut Edit<'_>, body: u32) {
    let bodies = &mut edit.model.bodies;
    if let Some(place) = bodies.data[body].drive.take().and_then(|drive| drive.place) {
        bodies.driven.swap_remove(place as usize);
        if let Some(&last) = bodies.driven.get(place as usize) {
            list_at(bodies, last, place);
        }
    }
}

fn list_at(bodies: &mut Bodies, body: u32, place: u32) {
    bodies.driven[place as usize] = body;
    bodies.data[body].drive.as_mut().expect("a listed body has a drive").place = Some(place);
}

/// Makes a world point the body's center, or with `None` its origin.
fn center_on(edit: &mut Edit<'_>, body: u32, pivot: Option<Vec2>) {
    let bodies = &mut edit.model.bodies;
    match pivot {
        None if bodies.local_center(body) == Vec2::ZERO => return,
        Some(point) if bodies.poses[body].position == point => return,
        None => bodies.recenter(body, Vec2::ZERO),
        Some(point) => {
            let frame = Pose { position: bodies.position(body), ..bodies.poses[body] };
            bodies.place(body, frame, frame.unapply(point));
            bodies.poses[body].position = point;
            bodies.data[body].placed.1.position = point;
        }
    }
    edit.model.update_extent(body);
    edit.wake_around(body);
    edit.refresh_constraints(body);
}

pub(crate) fn resume_steady(edit: &mut Edit<'_>, body: u32) {
    let Some(drive) = &edit.model.bodies.data[body].drive else { return };
    let (pivot, velocity) = match drive.steady {
        Steady::Free(velocity) => (None, velocity),
        Steady::Pivot { point, rate } => (Some(point), Twist::new(Vec2::ZERO, rate)),
    };
    // A body at rest keeps its last pivot, which the next turn is likely to share.
    if !velocity.is_zero() {
        center_on(edit, body, pivot);
    }
    edit.model.bodies.velocities[body] = velocity;
}

/// The velocity that a point of any body is about to have, before [`start_drives`].
pub(crate) fn velocity_ahead(model: &Model, body: u32, point: Vec2) -> Vec2 {
    let bodies = &model.bodies;
    let (center, velocity) = match bodies.data[body].drive.as_deref() {
        Some(&Drive { once: Some(Once::Turn { point, angle }), .. }) => {
            (point, Twist::new(Vec2::ZERO, angle / model.dt))
        }
        Some(&Drive { once: Some(Once::Reach { position, angle }), angle: from, .. }) => {
            let change = Twist::new(position - bodies.position(body), wrapped(f64::from(angle) - from) as f32);
            (bodies.position(body), change.scaled(1.0 / model.dt))
        }
        _ => (bodies.poses[body].position, bodies.velocities[body]),
    };
    velocity.at(point - center)
}

/// Gives each driven body its velocity for this step, and wakes what those that start will move.
pub(crate) fn start_drives(edit: &mut Edit<'_>, runaways: &mut Vec<u32>) {
    let mut kept = 0;
    for i in 0..edit.model.bodies.driven.len() {
        let body = edit.model.bodies.driven[i];
        if start_drive(edit, body, runaways) {
            list_at(&mut edit.model.bodies, body, kept);
            kept += 1;
        }
    }
    edit.model.bodies.driven.truncate(kept as usize);
}

/// Returns whether the body moves in this step.
fn start_drive(edit: &mut Edit<'_>, body: u32, runaways: &mut Vec<u32>) -> bool {
    let Some(drive) = &edit.model.bodies.data[body].drive else { return false };
    match (drive.once, drive.angle) {
        (None, _) => resume_steady(edit, body),
        (Some(Once::Turn { point, angle }), _) => {
            center_on(edit, body, Some(point));
            edit.model.bodies.velocities[body] = Twist::new(Vec2::ZERO, angle / edit.model.dt);
        }
        (Some(Once::Reach { position, angle }), from) => {
            center_on(edit, body, None);
            let turn = wrapped(f64::from(angle) - from) as f32;
            let change = Twist::new(position - edit.model.bodies.poses[body].position, turn);
            edit.model.bodies.velocities[body] = change.scaled(1.0 / edit.model.dt);
        }
    }
    let velocity = edit.model.bodies.velocities[body];
    let end = edit.model.bodies.poses[body].position + velocity.linear * edit.model.dt;
    if !velocity.is_zero() && !is_in_range(end, velocity) {
        edit.model.bodies.velocities[body] = Twist::ZERO;
        let enabled = edit.model.bodies.status[body].state != State::Disabled;
        runaways.extend(enabled.then_some(body));
    }
    let moving = !edit.model.bodies.velocities[body].is_zero();
    edit.model.bodies.moves[body] = Twist::ZERO;
    match (edit.model.bodies.status[body].state, moving) {
        (State::Still, true) => set_off(edit, body),
        (State::Driven, false) => {
            edit.model.bodies.status[body].state = State::Still;
            edit.for_each_collider(body, settle_seams);
        }
        _ => {}
    }
    if let (false, Some(drive)) = (moving, &mut edit.model.bodies.data[body].drive) {
        (drive.place, drive.once) = (None, None);
    }
    moving
}

pub(crate) fn move_driven_bodies(model: &mut Model) {
    let bodies = &mut model.bodies;
    for &body in &bodies.driven {
        let (State::Driven, Some(drive)) = (bodies.status[body].state, &mut bodies.data[body].drive) else {
            continue;
        };
        let (velocity, pose) = (bodies.velocities[body], &mut bodies.poses[body]);
        bodies.moves[body] = velocity.scaled(model.dt).with_rest_time(0.0);
        // Targets are met exactly, rather than through a rounded velocity.
        (pose.position, drive.angle) = match drive.once {
            Some(Once::Reach { position, angle }) => (position, angle.into()),
            Some(Once::Turn { angle, .. }) => (pose.position, wrapped(drive.angle + f64::from(angle))),
            None => (
                pose.position + velocity.linear * model.dt,
                wrapped(drive.angle + f64::from(velocity.angular) * f64::from(model.dt)),
            ),
        };
        pose.rotation = rotation_of(drive.angle);
    }
}

pub(crate) fn finish_drives(edit: &mut Edit<'_>) {
    for i in 0..edit.model.bodies.driven.len() {
        let body = edit.model.bodies.driven[i];
        if edit.model.bodies.data[body].drive.as_mut().is_some_and(|drive| drive.once.take().is_some()) {
            resume_steady(edit, body);
        }
    }
}
