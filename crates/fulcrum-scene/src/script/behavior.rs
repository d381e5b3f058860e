//! The hooks of a script, for logic that is written in Rust.

use std::any::Any;
use std::error::Error;

use glam::Vec2;

use crate::{Aftermath, Entity, Scene};

/// An error stops the behavior that gave it, and goes to [`Scene::take_script_messages`].
pub type HookResult = Result<(), Box<dyn Error>>;

/// An entity's logic. Its hooks are those of a script, and are called in the same order.
///
/// It is cloned for play, stop, snapshots in memory and copies of its entity, so keep its state in
/// its own fields. Snapshots as bytes do not hold it.
///
/// ```
/// use fulcrum_scene::{Behavior, Entity, EntityDef, HookResult, Scene};
///
/// #[derive(Clone)]
/// struct Fuse(f32);
///
/// impl Behavior for Fuse {
///     fn update(&mut self, scene: &mut Scene, this: Entity, dt: f32) -> HookResult {
///         self.0 -= dt;
///         if self.0 <= 0.0 {
///             scene.despawn(this)?;
///         }
///         Ok(())
///     }
/// }
///
/// let mut scene = Scene::new();
/// let bomb = scene.spawn(&EntityDef::default(), None)?;
/// scene.set_behavior(bomb, Fuse(0.05))?;
/// scene.play()?;
/// scene.advance(0.1)?;
/// assert!(scene.is_empty());
/// # Ok::<(), fulcrum_scene::SceneError>(())
/// ```
#[expect(unused_variables, reason = "the names are for those who implement it")]
pub trait Behavior: Clone + Send + Sync + 'static {
    /// Called once, in the first step at whose start the entity is active.
    fn start(&mut self, scene: &mut Scene, this: Entity) -> HookResult {
        Ok(())
    }

    /// Called in each step, before physics, with the step's length in seconds.
    fn update(&mut self, scene: &mut Scene, this: Entity, dt: f32) -> HookResult {
        Ok(())
    }

    /// It hit something, or was hit, in the step before.
    fn on_hit(&mut self, scene: &mut Scene, this: Entity, hit: &Impact) -> HookResult {
        Ok(())
    }

    /// It stuck to something, or something to it.
    fn on_stick(&mut self, scene: &mut Scene, this: Entity, hit: &Impact) -> HookResult {
        Ok(())
    }

    /// Something entered its sensor, or it entered another's.
    fn on_sensor_enter(&mut self, scene: &mut Scene, this: Entity, other: Entity) -> HookResult {
        Ok(())
    }

    /// Such an overlap ended. `other` may be gone.
    fn on_sensor_exit(&mut self, scene: &mut Scene, this: Entity, other: Entity) -> HookResult {
        Ok(())
    }

    /// A joint that held it to `other`, or else to the world, broke.
    fn on_joint_break(&mut self, scene: &mut Scene, this: Entity, other: Option<Entity>) -> HookResult {
        Ok(())
    }

    /// Its body fell asleep.
    fn on_sleep(&mut self, scene: &mut Scene, this: Entity) -> HookResult {
        Ok(())
    }

    /// Its body was cut, or broke. If that has destroyed it, this is the last hook to be called.
    fn on_cut(&mut self, scene: &mut Scene, this: Entity, cut: &Aftermath) -> HookResult {
        Ok(())
    }

    /// One of its solid colliders began to touch one of `other`.
    fn on_contact_begin(&mut self, scene: &mut Scene, this: Entity, other: Entity) -> HookResult {
        Ok(())
    }

    /// They ceased to touch. `other` may be gone.
    fn on_contact_end(&mut self, scene: &mut Scene, this: Entity, other: Entity) -> HookResult {
        Ok(())
    }

    /// Called in place of `update` while the game is [frozen](Scene::set_frozen).
    fn on_paused(&mut self, scene: &mut Scene, this: Entity, dt: f32) -> HookResult {
        Ok(())
    }
}

/// A hit, as one of its two sides felt it, in the physics root's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The entity of the other body.
    pub other: Entity,
    /// The entity that lists the other collider: `other`, or one below it.
    pub part: Entity,
    /// Where they met.
    pub point: Vec2,
    /// The direction in which this side was pushed.
    pub normal: Vec2,
    /// How fast they were closing along the normal, in units/s.
    pub speed: f32,
    /// The impulse along the normal, in kg·units/s.
    pub impulse: f32,
}

/// A call of a hook, with its argument.
#[derive(Clone, Copy)]
pub(super) enum Hook<'a> {
    Start,
    Update(f32),
    Hit(Impact),
    Stick(Impact),
    SensorEnter(Entity),
    SensorExit(Entity),
    JointBreak(Option<Entity>),
    Sleep,
    Cut(&'a Aftermath),
    ContactBegin(Entity),
    ContactEnd(Entity),
    Paused(f32),
}

impl Hook<'_> {
    pub const NAMES: [&'static str; 12] = [
        "start",
        "update",
        "on_hit",
        "on_stick",
        "on_sensor_enter",
        "on_sensor_exit",
        "on_joint_break",
        "on_sleep",
        "on_cut",
        "on_contact_begin",
        "on_contact_end",
        "on_paused",
    ];

    /// Its place in [`Hook::NAMES`].
    pub fn index(self) -> usize {
        match self {
            Self::Start => 0,
            Self::Update(_) => 1,
            Self::Hit(_) => 2,
            Self::Stick(_) => 3,
            Self::SensorEnter(_) => 4,
            Self::SensorExit(_) => 5,
            Self::JointBreak(_) => 6,
            Self::Sleep => 7,
            Self::Cut(_) => 8,
            Self::ContactBegin(_) => 9,
            Self::ContactEnd(_) => 10,
            Self::Paused(_) => 11,
        }
    }
}

/// A [`Behavior`] of any type.
trait Erased: Any + Send + Sync {
    fn call(&mut self, scene: &mut Scene, this: Entity, hook: Hook) -> HookResult;
    fn copy(&self) -> Box<dyn Erased>;
}

impl<T: Behavior> Erased for T {
    fn call(&mut self, scene: &mut Scene, this: Entity, hook: Hook) -> HookResult {
        match hook {
            Hook::Start => self.start(scene, this),
            Hook::Update(dt) => self.update(scene, this, dt),
            Hook::Hit(hit) => self.on_hit(scene, this, &hit),
            Hook::Stick(hit) => self.on_stick(scene, this, &hit),
            Hook::SensorEnter(other) => self.on_sensor_enter(scene, this, other),
            Hook::SensorExit(other) => self.on_sensor_exit(scene, this, other),
            Hook::JointBreak(other) => self.on_joint_break(scene, this, other),
            Hook::Sleep => self.on_sleep(scene, this),
            Hook::Cut(cut) => self.on_cut(scene, this, cut),
            Hook::ContactBegin(other) => self.on_contact_begin(scene, this, other),
            Hook::ContactEnd(other) => self.on_contact_end(scene, this, other),
            Hook::Paused(dt) => self.on_paused(scene, this, dt),
        }
    }

    fn copy(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }
}

/// The component that holds a behavior.
pub(super) struct Attached {
    /// Absent while one of its hooks runs.
    behavior: Option<Box<dyn Erased>>,
    name: &'static str,
    /// The entity that it started on. On a copy of that entity, it has yet to start.
    started_on: Option<Entity>,
    stopped_on: Option<Entity>,
}

impl Clone for Attached {
    fn clone(&self) -> Self {
        Self { behavior: self.behavior.as_deref().map(Erased::copy), ..*self }
    }
}

impl Attached {
    /// Calls a hook of the entity's behavior, if that is due. An error comes with the behavior's type.
    pub fn call(scene: &mut Scene, this: Entity, hook: Hook) -> Result<(), (&'static str, String)> {
        let is_due = |attached: &&mut Self| {
            attached.stopped_on != Some(this) && (attached.started_on == Some(this)) != matches!(hook, Hook::Start)
        };
        let Some(attached) = scene.get_mut::<Self>(this).filter(is_due) else { return Ok(()) };
        let (Some(mut behavior), name) = (attached.behavior.take(), attached.name) else { return Ok(()) };
        attached.started_on = Some(this);
        let result = behavior.call(scene, this, hook);
        // The hook may have removed its entity, or given it another behavior.
        if let Some(attached) = scene.get_mut::<Self>(this).filter(|attached| attached.behavior.is_none()) {
            attached.behavior = Some(behavior);
            attached.stopped_on = result.is_err().then_some(this);
        }
        result.map_err(|error| (name, error.to_string()))
    }
}

impl Scene {
    /// Gives an entity a behavior, in place of any that it had. It may have a script as well.
    pub fn set_behavior<T: Behavior>(&mut self, entity: Entity, behavior: T) -> Result<(), crate::SceneError> {
        let (behavior, name) = (Some(Box::new(behavior) as Box<dyn Erased>), std::any::type_name::<T>());
        self.insert(entity, Attached { behavior, name, started_on: None, stopped_on: None })
    }

    /// An entity's behavior, if that is a `T` and none of its hooks is running.
    pub fn behavior_mut<T: Behavior>(&mut self, entity: Entity) -> Option<&mut T> {
        (self.get_mut::<Attached>(entity)?.behavior.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// Takes an entity's behavior off, and says whether it had one.
    pub fn remove_behavior(&mut self, entity: Entity) -> bool {
        matches!(self.remove::<Attached>(entity), Ok(Some(_)))
    }
}
