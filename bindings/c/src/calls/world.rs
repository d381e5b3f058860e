//! Worlds: their settings, their steps and their events.

use std::sync::Mutex;

use fulcrum2d::{
    self as engine, BodyId, ColliderId, ContactDraft, Hit, JointBroken, JointId, Placement, Remains, SimdLevel, Stuck,
    Touch, Vec2, Velocity,
};

use crate::registry::{Guarded, Key};
use crate::types::defs::{BodyDef, CutDef, ExplosionDef, QueryFilter, WorldDef};
use crate::types::joint::JointDef;
use crate::types::reports::{DebugFigure, Drawing, Task, Timing};
use crate::types::values::DebugFlags;
use crate::types::{Helper, World};
use crate::wire::{Callback, Def};

calls! {
    CALLS;
    world [] {
        /// Makes an empty world.
        fn f2d_world_create(def: Def<WorldDef>) -> World { Guarded::new(engine::World::new(def.0.to_engine())?).into() }
        /// The instruction sets that this machine and this build have.
        fn f2d_world_simd_levels() -> Vec<SimdLevel> { SimdLevel::available() }
    }
    world [world: World] {
        /// Frees it and all that is in it.
        fn f2d_world_destroy() { world.destroy()? }
    }
    world [read world] {
        /// Makes another that goes on exactly as this one does.
        fn f2d_world_clone() -> World { Guarded::new(engine::World::clone(world)).into() }
        /// Its settings now.
        fn f2d_world_def() -> WorldDef { WorldDef::of(world) }
        /// In units/s².
        fn f2d_world_gravity() -> Vec2 { world.gravity() }
        /// The acceleration at a point, with the gravity and attraction of areas, in units/s².
        fn f2d_world_gravity_at(point: Vec2) -> Vec2 { world.gravity_at(point)? }
        /// The least approach speed that is reported as a hit, in units/s.
        fn f2d_world_hit_speed() -> f32 { world.hit_speed() }
        /// How many units of length make a meter.
        fn f2d_world_units_per_meter() -> f32 { world.units_per_meter() }
        /// The solver's substeps in each step.
        fn f2d_world_substeps() -> u32 { world.substeps() }
        /// Whether bodies at rest may sleep.
        fn f2d_world_allows_sleep() -> bool { world.allows_sleep() }
        /// How many bodies there are.
        fn f2d_world_body_count() -> u32 { world.body_count() as u32 }
        /// Every body.
        fn f2d_world_bodies() -> Vec<BodyId> { world.bodies().map(|it| it.id()).collect() }
        /// Every collider.
        fn f2d_world_colliders() -> Vec<ColliderId> { world.colliders().map(|it| it.id()).collect() }
        /// Every joint.
        fn f2d_world_joints() -> Vec<JointId> { world.joints().map(|it| it.id()).collect() }
        /// The body of every character.
        fn f2d_world_characters() -> Vec<BodyId> { world.characters().map(|it| it.body()).collect() }
        /// A number that is the same for the same state, on every machine and in every language, within one version.
        fn f2d_world_state_hash() -> u64 { world.state_hash() }
        /// How long the stages of the last step took.
        fn f2d_world_timings() -> Vec<Timing> { world.timings().stages().map(|(name, time)| Timing(name, time.as_secs_f32())).collect() }

        /// The solid colliders that began to touch in the last step.
        fn f2d_world_contacts_begun() -> Vec<Touch> { world.events().contacts_begun().to_vec() }
        /// Those that ceased to.
        fn f2d_world_contacts_ended() -> Vec<Touch> { world.events().contacts_ended().to_vec() }
        /// The impacts of the last step.
        fn f2d_world_hits() -> Vec<Hit> { world.events().hits().to_vec() }
        /// The colliders that entered a sensor or an area in the last step.
        fn f2d_world_sensors_entered() -> Vec<Touch> { world.events().sensors_entered().to_vec() }
        /// Those that left one. What crosses one within a step is in both lists.
        fn f2d_world_sensors_exited() -> Vec<Touch> { world.events().sensors_exited().to_vec() }
        /// The bodies that the last step moved.
        fn f2d_world_moved() -> Vec<BodyId> { world.events().moved().to_vec() }
        /// The bodies that fell asleep in it.
        fn f2d_world_fell_asleep() -> Vec<BodyId> { world.events().fell_asleep().to_vec() }
        /// The bodies that stuck to something in it.
        fn f2d_world_stuck() -> Vec<Stuck> { world.events().stuck().to_vec() }
        /// The joints that broke in it.
        fn f2d_world_joints_broken() -> Vec<JointBroken> { world.events().joints_broken().to_vec() }
        /// The bodies that broke in it, and those that were cut since the step before.
        fn f2d_world_cuts() -> Vec<Remains> { world.events().cuts().to_vec() }
        /// The bodies that it disabled, since they were about to leave the range of ±1e9.
        fn f2d_world_runaways() -> Vec<BodyId> { world.events().runaways().to_vec() }
        /// The cuts since the last step, those of explosions included.
        fn f2d_world_cuts_since_step() -> Vec<Remains> { world.cuts_since_step().to_vec() }

        /// Where some bodies are.
        fn f2d_world_poses(bodies: Vec<BodyId>) -> Vec<Placement> { filled(|poses| world.poses(&bodies, poses))? }
        /// Where they were, some share of the way through the last step.
        fn f2d_world_interpolated_poses(bodies: Vec<BodyId>, share: f32) -> Vec<Placement> {
            filled(|poses| world.interpolated_poses(&bodies, share, poses))?
        }
        /// How some bodies move.
        fn f2d_world_velocities(bodies: Vec<BodyId>) -> Vec<Velocity> { filled(|all| world.velocities(&bodies, all))? }
        /// What the engine sees, as figures in the world.
        fn f2d_world_debug_draw(flags: DebugFlags) -> Vec<DebugFigure> { draw(world, &flags) }
    }
    world [write world] {
        /// Advances it by some seconds. Keep that the same from step to step; 1/60 suits most games.
        fn f2d_world_step(seconds: f32) { world.step(seconds)? }
        /// The same, and calls a hook before each contact of a hooked collider is solved. The hook cannot use the world.
        fn f2d_world_step_with(seconds: f32, hook: Callback<ContactDraft>) {
            let key = world.key;
            world.step_with(seconds, |draft| ask_hook(&hook, key, draft))?;
        }
        /// Adds a body.
        fn f2d_world_create_body(def: Def<BodyDef>) -> BodyId { world.create_body(def.0.to_engine())? }
        /// Joins two bodies.
        fn f2d_world_create_joint(def: Def<JointDef>) -> JointId { world.create_joint(def.0.to_engine()?)? }
        /// Changes its gravity, and wakes what sleeps.
        fn f2d_world_set_gravity(gravity: Vec2) { world.set_gravity(gravity)? }
        /// Changes the least speed of a hit.
        fn f2d_world_set_hit_speed(speed: f32) { world.set_hit_speed(speed)? }
        /// Changes its substeps.
        fn f2d_world_set_substeps(substeps: u32) { world.set_substeps(substeps)? }
        /// Lets bodies sleep, or wakes them all.
        fn f2d_world_set_allows_sleep(sleep: bool) { world.set_sleep(sleep) }
        /// Changes how many threads work on a step, the caller included.
        fn f2d_world_set_threads(threads: u32) { world.set_threads(threads as usize)? }
        /// Has steps ask your own threads for help. `spawn` must be callable from any thread that steps, and not wait for its task.
        fn f2d_world_lend_threads(helpers: u32, spawn: Callback<Task>) {
            let spawn = Spawner(spawn);
            world.lend_threads(helpers as usize, move |helper| spawn.hand(helper))?;
        }
        /// Puts some bodies at some poses, at once.
        fn f2d_world_set_poses(bodies: Vec<BodyId>, poses: Vec<Placement>) { world.set_poses(&bodies, &poses)? }
        /// Gives some bodies some velocities.
        fn f2d_world_set_velocities(bodies: Vec<BodyId>, velocities: Vec<Velocity>) { world.set_velocities(&bodies, &velocities)? }
        /// Makes a point the new origin, which keeps a large world precise around it.
        fn f2d_world_shift_origin(origin: Vec2) { world.shift_origin(origin)? }
        /// Strikes each dynamic body in range, and shatters the breakable colliders that it is too much for.
        fn f2d_world_explode(explosion: Def<ExplosionDef>, filter: Def<QueryFilter>) {
            world.explode(explosion.0.to_engine().filter(filter.0.to_engine()?))?;
        }
        /// Makes a cut in each body that it reaches, and gives what is left of those. A fill goes to one body only.
        fn f2d_world_cut_all(cut: Def<CutDef>, filter: Def<QueryFilter>) -> Vec<Remains> {
            world.cut_all(&cut.0.to_engine()?, filter.0.to_engine()?)?
        }
    }
    helper [helper: Helper] {
        /// Works on a step until that has no more to share. The helper is then gone.
        fn f2d_helper_run() {
            helper.destroy()?;
            helper.lock().ok().and_then(|mut helper| helper.take()).map(engine::Helper::run)
        }
    }
}

/// What a call of the engine puts in a list.
pub(super) fn filled<T>(fill: impl FnOnce(&mut Vec<T>) -> engine::Result<()>) -> engine::Result<Vec<T>> {
    let mut list = Vec::new();
    fill(&mut list).map(|()| list)
}

fn ask_hook(hook: &Callback<ContactDraft>, world: Key, draft: &mut ContactDraft) {
    let answer = hook.ask(world, draft);
    (draft.enabled, draft.friction) = (answer.enabled != 0, answer.friction);
    (draft.restitution, draft.conveyor_speed) = (answer.restitution, answer.conveyor_speed);
}

fn draw(
    world: &engine::World,
    &DebugFlags { shapes, joints, bounds, centers, contacts }: &DebugFlags,
) -> Vec<DebugFigure> {
    use engine::DebugFlags as Flags;
    let asked = [shapes, joints, bounds, centers, contacts];
    let flags = [Flags::SHAPES, Flags::JOINTS, Flags::BOUNDS, Flags::CENTERS, Flags::CONTACTS].into_iter().zip(asked);
    let mut drawing = Drawing::default();
    world.debug_draw(
        flags.fold(Flags::NONE, |all, (flag, is_asked)| if is_asked { all | flag } else { all }),
        &mut drawing,
    );
    drawing.0
}

struct Spawner(Callback<Task>);

// SAFETY: the header asks that this callback can be called from any thread that steps the world.
unsafe impl Send for Spawner {}
// SAFETY: as above.
unsafe impl Sync for Spawner {}

impl Spawner {
    fn hand(&self, helper: engine::Helper) {
        if self.0.is_set() {
            self.0.ask(Key::default(), &Task(Mutex::new(Some(helper)).into()));
        }
    }
}
