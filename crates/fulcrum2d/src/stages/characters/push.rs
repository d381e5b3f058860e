//! What a character does to dynamic bodies: pushing, lifting, and weighing on them.
//!
//! None of these goes through a contact, where the character's mass would be infinite. Each is a force or an impulse on the
//! bodies, and the character then moves among them as they have ended the step. Friction, joints and whatever else holds
//! them back are not modeled here but measured: they are what is missing from the acceleration that the last force gave.

use std::ops::Range;

use glam::Vec2;

use super::Walker;
use super::probe::ProbeHit;
use crate::base::each::Each;
use crate::base::math::nearest_on_segment;
use crate::base::thresholds::{LEANING_WEIGHTS, MAX_CHARACTER_LOAD, ONWARD_COSINE, PUSH_ACCELERATION};
use crate::base::twist::Twist;
use crate::graph::{Edit, Pair};
use crate::model::Model;
use crate::model::body::State;
use crate::stages::drives::velocity_ahead;

/// The most bodies that one character pushes together. Any beyond those only hold them back.
const MAX_TRAIN: usize = 32;

/// The share of what a character would lean on a train with, above which the train's resistance says that it is stuck.
const STUCK: f32 = 0.4;

/// The share of the push on the bodies ahead that goes through the nearest.
const PASSED_ON: f32 = 0.25;

/// A body of a train.
#[derive(Clone, Copy)]
struct Wagon {
    body: u32,
    /// From its center to where it is pushed, and its mass as that point has it.
    arm: Vec2,
    mass: f32,
    /// Its speed along the way at the start of the step.
    speed: f32,
    /// For a *passenger*, which is not pushed but taken along: the most acceleration that it is sure to be given.
    grip: Option<f32>,
}

impl Wagon {
    fn new(model: &Model, body: u32, point: Vec2, way: Vec2) -> Self {
        let (arm, mass) = (point - model.bodies.poses[body].position, 1.0 / model.inverse_mass_at(body, point, way));
        Self { body, arm, mass, speed: model.bodies.velocities[body].at(arm).dot(way), grip: None }
    }

    /// Flat against a crate, a character pushes as near to the middle as it can, so as not to tip it.
    fn at(model: &Model, hit: &ProbeHit, way: Vec2) -> Self {
        let center = model.bodies.poses[hit.body].position;
        Self::new(model, hit.body, nearest_on_segment(hit.face[0], hit.face[1], center), way)
    }

    fn load(&self, push: Vec2) -> Twist {
        Twist::new(push, self.arm.perp_dot(push))
    }

    /// An impulse that would take it past the largest speed is refused, and not needed.
    fn strike(&self, edit: &mut Edit<'_>, impulse: Vec2) {
        if let Ok(velocity) = edit.model.velocity_after(self.body, self.load(impulse)) {
            edit.set_dynamic_velocity(self.body, velocity);
        }
    }
}

/// The mass of some bodies, and their mean speed along a way.
fn mass_and_speed(train: &[Wagon]) -> (f32, f32) {
    let mass: f32 = train.iter().map(|wagon| wagon.mass).sum();
    (mass, train.iter().map(|wagon| wagon.mass / mass * wagon.speed).sum())
}

/// A *train* is the bodies that a character presses on, and those that they press on in turn. Each gets its share of the
/// push directly, so that a light one is not crushed against a heavy one and no step is lost in passing it along.
#[derive(Default)]
pub(super) struct Trains {
    /// Those that characters push, end to end.
    wagons: Vec<Wagon>,
    /// Of the character that is being planned: where its own begin there, the way that it pushes them and the speed
    /// that it needs of them; and what is over its head.
    first: usize,
    goal: Option<(Vec2, f32)>,
    overhead: Vec<Wagon>,
}

/// A push that is to be judged after the solve.
pub(super) struct Effort {
    train: Range<usize>,
    way: Vec2,
    force: f32,
}

impl Trains {
    pub fn clear(&mut self) {
        self.wagons.clear();
        self.first = 0;
    }

    /// Notes a body that must go faster along a way by some amount, which may be negative.
    pub fn push(&mut self, model: &Model, hit: &ProbeHit, way: Vec2, faster: f32) {
        let (way, speed) = self.goal.unwrap_or((way, f32::MIN));
        if self.wagons[self.first..].iter().all(|wagon| wagon.body != hit.body) {
            self.wagons.push(Wagon::at(model, hit, way));
        }
        self.goal = Some((way, speed.max(velocity_ahead(model, hit.body, hit.spot().point).dot(way) + faster)));
    }

    pub fn lift(&mut self, model: &Model, hit: &ProbeHit, up: Vec2) {
        if self.overhead.iter().all(|wagon| wagon.body != hit.body) {
            self.overhead.push(Wagon::at(model, hit, up));
        }
    }
}

/// Adds to a list, from some place on, the dynamic bodies that those in it touch on the side that a way points to. Or, given
/// the direction `up`, adds as passengers those that rest on them or are joined to them.
fn couple(edit: &Edit<'_>, wagons: &mut Vec<Wagon>, first: usize, way: Vec2, up: Option<Vec2>) {
    let (model, links, mut next) = (&*edit.model, edit.graph.links(), first);
    while let Some(&Wagon { body, grip, .. }) = wagons.get(next) {
        next += 1;
        let touched = links.contacts_of(body).filter_map(|(pair, side, other)| {
            let normal = edit.graph.contact_of(model, pair, side)?.normal;
            let Pair { colliders, parts, .. } = links.pairs()[pair];
            let own = |_| {
                (model.material_of(colliders, parts).friction * model.fall_rate(other)).min(grip.unwrap_or(f32::MAX))
            };
            (normal.dot(up.unwrap_or(way)) > ONWARD_COSINE).then(|| (other, up.map(|up| own(up).max(0.0))))
        });
        let joined = model.bodies.partners_of(body).filter(|_| up.is_some()).map(|(_, other)| (other, Some(0.0)));
        for (other, grip) in touched.chain(joined) {
            let train = &wagons[first..];
            if train.len() < MAX_TRAIN && model.bodies.is_dynamic(other) && train.iter().all(|it| it.body != other) {
                wagons.push(Wagon { grip, ..Wagon::new(model, other, model.bodies.poses[other].position, way) });
            }
        }
    }
}

/// Loads what a character pushes with the force that will bring it to the character's speed by the end of the step.
pub(super) fn exert(edit: &mut Edit<'_>, walker: &mut Walker, Trains { wagons, first, goal, .. }: &mut Trains) {
    let Some((way, goal)) = goal.take() else { return };
    let (character, settings) = (&edit.model.characters.list[walker.at], &edit.model.settings);
    let touched = wagons.len() - *first;
    couple(edit, wagons, *first, way, None);
    let pushed = *first..wagons.len();
    couple(edit, wagons, *first, way, Some(character.gait.up));
    let train = std::mem::replace(first, wagons.len())..wagons.len();

    let (mass, speed) = mass_and_speed(&wagons[pushed.clone()]);
    let (all, acceleration) = (&wagons[train.clone()], (goal - speed) / edit.model.dt);
    let needed = |wagon: &Wagon| wagon.mass * wagon.grip.map_or(acceleration, |grip| acceleration.min(grip).max(-grip));
    let weighed: f32 = all.iter().map(|wagon| edit.model.bodies.data[wagon.body].mass.mass).sum();
    let lean = LEANING_WEIGHTS * settings.gravity.length() + PUSH_ACCELERATION * settings.unit;
    // What holds back harder than friction is likely to is stuck, and is only leaned on.
    let force = character.resistance + all.iter().map(needed).sum::<f32>();
    let force = if character.resistance > STUCK * lean * weighed { force.min(lean * weighed) } else { force };
    let force = force.min(edit.model.push_force(character)).max(0.0);
    // Those ahead get a little less than their shares, and the rest through their contacts, which so stay closed.
    let (nearest, ahead) = wagons[pushed].split_at(touched);
    let [near_mass, far_mass] = [nearest, ahead].each(|wagons| mass_and_speed(wagons).0);
    let passed_on = PASSED_ON * (force * far_mass / mass).min(lean * near_mass);
    for (wagon, i) in nearest.iter().chain(ahead).zip(0..).filter(|_| force > 0.0) {
        let acceleration = force / mass + if i < touched { passed_on / near_mass } else { -passed_on / far_mass };
        edit.wake(wagon.body);
        let loads = &mut edit.model.bodies.loads;
        loads[wagon.body] = loads[wagon.body].plus(wagon.load(way * (acceleration * wagon.mass)));
    }
    walker.effort = Some(Effort { train, way, force });
}

/// Finds how hard what a character pushed held back.
pub(super) fn measure(model: &mut Model, walker: &Walker, trains: &Trains) {
    // What recoils from a wall for a step is as stuck as it was.
    let kept = if walker.is_pressing { model.characters.list[walker.at].resistance } else { 0.0 };
    let resistance = walker.effort.as_ref().map_or(kept, |Effort { train, way, force }| {
        let gained =
            |wagon: &Wagon| wagon.mass * (model.bodies.velocities[wagon.body].at(wagon.arm).dot(*way) - wagon.speed);
        force - trains.wagons[train.clone()].iter().map(gained).sum::<f32>() / model.dt
    });
    model.characters.list[walker.at].resistance = if resistance.is_finite() { resistance } else { 0.0 };
}

/// Has a character in the air share its upward momentum with what is over its head. Returns what that adds to the
/// velocity that was planned for it, which stops short of them.
pub(super) fn lift(edit: &mut Edit<'_>, walker: &Walker, Trains { overhead, .. }: &mut Trains) -> Vec2 {
    if overhead.is_empty() {
        return Vec2::ZERO;
    }
    let character = &edit.model.characters.list[walker.at];
    let (up, own) = (character.gait.up, edit.model.character_mass(character.body) + walker.burden);
    couple(edit, overhead, 0, up, None);
    let (mass, speed) = mass_and_speed(overhead);
    let closing = (character.rise + character.carried.dot(up).max(0.0) - speed).max(0.0);
    let gain = closing * (own / (own + mass));
    edit.model.characters.list[walker.at].rise -= closing - gain;
    overhead.drain(..).for_each(|wagon| wagon.strike(edit, up * (wagon.mass * gain)));
    up * gain
}

/// A body that slides away under a character's feet.
pub(super) struct Slip {
    pub body: u32,
    /// From its center to the feet, and its velocity there relative to theirs.
    pub arm: Vec2,
    pub velocity: Vec2,
}

/// Has the friction that drags a character along hold back the ground that does so.
pub(super) fn brake_ground(edit: &mut Edit<'_>, walker: &Walker) {
    let Some(Slip { body, arm, velocity }) = walker.slip else { return };
    let (model, character) = (&*edit.model, &edit.model.characters.list[walker.at]);
    let (way, speed) = velocity.normalize_and_length();
    let (wagon, mass) =
        (Wagon::new(model, body, model.bodies.poses[body].position + arm, way), model.character_mass(character.body));
    let impulse = (speed / (1.0 / wagon.mass + 1.0 / mass)).min(mass * model.grip_of(character));
    wagon.strike(edit, way * -impulse);
}

/// Has the dynamic body under a character feel its landing, and its weight in the next step.
///
/// A character of mass `m` on ground that accelerates downward at `a` presses it with `F = m (g − a)`. Each newton more adds
/// at most `w`, the ground's own inverse mass, to `a`. So Newton's step for `F` is `(m (g − a) − F) / (1 + m w)`. It is exact
/// for a free body, and errs on the gentle side for one that is held.
pub(super) fn weigh_down(edit: &mut Edit<'_>, walker: &Walker) {
    let (model, character) = (&*edit.model, &edit.model.characters.list[walker.at]);
    let ground = character.footing().filter(|ground| model.bodies.is_dynamic(ground.body.0.index));
    if ground.is_none() && walker.landing.is_none() {
        return edit.model.characters.list[walker.at].load = 0.0;
    }
    let (up, gravity, old) = (character.gait.up, model.fall_rate(character.body), character.load);
    let (mass, is_walking) = (model.character_mass(character.body) + walker.burden, character.pace() != 0.0);
    if let Some(ground) = ground {
        let (wagon, bodies) = (Wagon::new(model, ground.body.0.index, ground.point, up), &model.bodies);
        let sinking = (bodies.previous[wagon.body].at(wagon.arm).dot(up) - wagon.speed) / model.dt;
        let most =
            if model.is_jointed(wagon.body) { MAX_CHARACTER_LOAD * MAX_CHARACTER_LOAD } else { MAX_CHARACTER_LOAD };
        let load = old + (mass * (gravity - sinking) - old) / (1.0 + mass / wagon.mass);
        let load = load.min((most * wagon.mass).min(LEANING_WEIGHTS * mass) * gravity).max(0.0);
        edit.model.characters.list[walker.at].load = load;
        // Its weight alone keeps nothing awake.
        if is_walking {
            edit.wake(wagon.body);
        }
        if edit.model.bodies.status[wagon.body].state == State::Awake {
            let loads = &mut edit.model.bodies.loads;
            loads[wagon.body] = loads[wagon.body].plus(wagon.load(up * -load));
        }
    }
    if let Some((hit, approach)) = &walker.landing {
        let wagon = Wagon::at(edit.model, hit, hit.normal);
        wagon.strike(edit, hit.normal * (-approach / (1.0 / wagon.mass + 1.0 / mass)));
    }
}
