//! Ropes, rods and springs that hold a character.
//!
//! To the solver the character's end of a joint cannot yield, so it is held here, before it moves. The impulse acts along
//! the rope as that lies at the start of the step, and is what brings the end of the step onto the rope's circle. That is
//! the SHAKE method of Ryckaert, Ciccotti and Berendsen, which loses no height in a swing. A chain of links counts as one
//! rope of its whole length, like the long-range attachments of Kim, Chentanez and Müller-Fischer.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Walker;
use crate::base::twist::Twist;
use crate::graph::Edit;
use crate::model::Model;
use crate::model::joint::{Freedom, Kernel, LIMITS, MOTOR, SPRING};
use crate::stages::drives::velocity_ahead;

/// The most links that a chain is followed for.
const MAX_LINKS: usize = 256;

/// The fastest that a character is taken in by a rope that is too short, in m/s.
const REEL_SPEED: f32 = 30.0;

struct Tether {
    /// The character's end, and the far one with its body.
    own: Vec2,
    far: Vec2,
    body: u32,
    freedom: Freedom,
}

/// A joint's anchor on one of its bodies, then its other anchor and body, and how far apart it lets them be.
fn span_of(model: &Model, joint: u32, body: u32) -> Option<Tether> {
    let (data, anchors) = (&model.joints[joint], model.joint_anchors(joint));
    let (rows, side) = (model.joint_rows(data).filter(|_| !data.is_lock())?, usize::from(data.bodies[1] == body));
    let freedom = match rows.kernel {
        Kernel::Distance => rows.sliding,
        Kernel::Hinge | Kernel::Weld => Freedom::new(Some([0.0; 2]), None, None, 0.0),
        Kernel::Slider | Kernel::Slot | Kernel::Servo => return None,
    };
    Some(Tether { own: anchors[side], far: anchors[1 - side], body: data.bodies[1 - side], freedom })
}

/// What holds a character through one of its joints.
fn tether_of(model: &Model, mut joint: u32, character: u32) -> Option<Tether> {
    let mut tether = span_of(model, joint, character)?;
    for _ in 0..MAX_LINKS {
        let is_link = model.bodies.is_dynamic(tether.body) && model.bodies.joints.len(tether.body) == 2;
        let next = model.bodies.joints_of(tether.body).find(|&other| other != joint).filter(|_| is_link);
        let Some((next, span)) = next.and_then(|next| Some((next, span_of(model, next, tether.body)?))) else { break };
        if tether.freedom.features != LIMITS || span.freedom.features != LIMITS || span.body == character {
            break;
        }
        let length = tether.freedom.upper + tether.far.distance(span.own) + span.freedom.upper;
        (joint, tether) =
            (next, Tether { own: tether.own, freedom: Freedom::new(Some([0.0, length]), None, None, 0.0), ..span });
    }
    Some(tether)
}

/// The change in the speed at which two ends part, along `way`, that a freedom asks for. They start `offset` apart, with a
/// mean relative velocity over the step, and a unit impulse changes that by `inverse_mass`.
fn correction(freedom: &Freedom, [offset, way, velocity]: [Vec2; 3], inverse_mass: f32, dt: f32) -> f32 {
    let (length, before) = (offset.length(), velocity.dot(way));
    let mut speed = before;
    if freedom.features & SPRING != 0 {
        // Implicit Euler for x″ = −ω² x − 2 ζ ω x′.
        let phase = TAU * freedom.hertz * dt;
        speed = (speed - phase * phase * (length - freedom.rest) / dt)
            / (1.0 + phase * (2.0 * freedom.damping_ratio + phase));
    }
    if freedom.features & MOTOR != 0 {
        let most = (freedom.max_effort * dt * inverse_mass).min(f32::MAX);
        speed += (freedom.speed - speed).max(-most).min(most);
    }
    // It may end where it starts, if that is outside its limits. Taking it in is not to give it speed.
    let (across, lower, upper) = (velocity.perp_dot(way) * dt, freedom.lower.min(length), freedom.upper.max(length));
    let reaching = |radius: f32| ((radius * radius - across * across).max(0.0).sqrt() - length) / dt;
    speed.min(reaching(upper)).max(if lower > 0.0 { reaching(lower) } else { f32::MIN }) - before
}

/// Has each of a character's joints act on it for this step.
pub(super) fn pull(edit: &mut Edit<'_>, walker: &mut Walker) {
    let body = edit.model.characters.list[walker.at].body;
    let mut broken = None;
    edit.for_each_joint(body, |edit, joint| {
        let is_in_play = |tether: &Tether| edit.model.bodies.is_enabled(tether.body);
        let Some(tether) = tether_of(edit.model, joint, body).filter(is_in_play) else { return };
        let solved = edit.graph.joint_state(joint).load.linear
            * if edit.model.joints[joint].bodies[1] == body { 1.0 } else { -1.0 };
        let force = hold(edit, walker, &tether, solved);
        let data = &edit.model.joints[joint];
        broken = broken.or((force.length() > data.break_force).then_some(joint));
        edit.graph.set_outside_load(joint, if data.bodies[1] == body { force } else { -force });
    });
    broken.into_iter().for_each(|joint| edit.break_joint(joint));
}

/// Returns the force on the character. `solved` is the force on it that the solver found in the last step, which is what it
/// took to drag a dynamic body along against friction and gravity.
fn hold(
    edit: &mut Edit<'_>,
    walker: &mut Walker,
    &Tether { own, far, body, ref freedom }: &Tether,
    solved: Vec2,
) -> Vec2 {
    let (model, character, dt) = (&*edit.model, &edit.model.characters.list[walker.at], edit.model.dt);
    let (offset, footing, intended) = (own - far, character.footing(), model.own_velocity(character));
    let fall = if footing.is_some() || character.flying { 0.0 } else { 0.5 * model.fall_rate(character.body) * dt };
    let velocity =
        intended + character.carried - character.gait.up * fall - walker.credit / dt - velocity_ahead(model, body, far);
    let way =
        if offset.length() > model.settings.least_size { offset } else { offset + velocity * dt }.normalize_or_zero();

    let [mine, theirs] = [1.0 / model.character_mass(character.body), model.inverse_mass_at(body, far, way)];
    let (drag, most) = ((-solved.dot(way) * dt).max(0.0), REEL_SPEED * model.settings.unit * dt);
    let change = correction(freedom, [offset, way, velocity + way * (drag * theirs)], mine + theirs, dt);
    let excess = offset.length() - offset.length().min(freedom.upper).max(freedom.lower);
    walker.tug -= way * (excess.max(-most).min(most) * mine / (mine + theirs));
    let parting = (velocity.dot(way) + change).max(0.0);
    if offset.length() + 2.0 * parting * dt > freedom.upper {
        walker.restraint += way * parting;
    }
    if change == 0.0 || !change.is_finite() {
        return Vec2::ZERO;
    }

    // One that walks to the end of its rope pulls no harder than it can push. It is only held back, and not thrown back.
    let (mut impulse, walked) = (change / (mine + theirs), intended.dot(way));
    if footing.is_some() && change * walked < 0.0 && (impulse * mine).abs() <= 1.01 * walked.abs() + drag * theirs {
        let strength = if theirs > 0.0 { model.push_force(character) * dt } else { f32::MAX };
        impulse = impulse.min(strength).max(-strength);
        walker.credit += intended * ((-(change - impulse * theirs) / walked).min(1.0) * dt);
    } else {
        edit.model.urge_character(walker.at, way * (impulse * mine));
    }
    // The solver will give the body the rest.
    let given = way * if impulse < 0.0 { (-impulse - drag).max(0.0) } else { -impulse };
    let arm = far - edit.model.bodies.poses[body].position;
    if edit.model.bodies.is_dynamic(body)
        && let Ok(velocity) = edit.model.velocity_after(body, Twist::new(given, arm.perp_dot(given)))
    {
        edit.set_dynamic_velocity(body, velocity);
    }
    way * (impulse / dt)
}
