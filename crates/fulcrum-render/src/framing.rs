//! Chooses a view with no camera.
//!
//! The subject is the bodies that move. The box around everything would fail in two
//! common ways: a body that falls forever, and ground much larger than what happens
//! on it. So a body that ends far from the scenery counts only while it was near,
//! and scenery counts in full only if the subject stays large enough to see. A
//! static body that is moved, such as a plank on a pivot, counts with all that it sweeps.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use fulcrum_scene::{BodyType, Entity, EntityRef, Folder, Scene};
use glam::{Affine2, Vec2};

use crate::bounds::Bounds;
use crate::figure::farthest;
use crate::look::{Look, Looks};
use crate::{Item, View, painter};

/// Scenery is shown whole if it lies within this many body sizes of the action...
const REACH_IN_BODIES: f32 = 25.0;
/// ...or within this many times the action's own size.
const REACH_IN_ACTIONS: f32 = 1.5;
/// A piece this many times longer than the action, and this flat, is mere ground.
const GROUND_LENGTH: f32 = 4.0;
const GROUND_FLATNESS: f32 = 8.0;
/// The most of a picture's height that is spent below the floor.
const GROUND_SHARE: f32 = 0.1;

/// Watches a run and then frames it.
#[derive(Debug)]
pub struct Framer {
    looks: Looks,
    /// The entities that are among the movers or the scenery.
    known: BTreeSet<Entity>,
    movers: Vec<Mover>,
    /// What is on static bodies, with its first pose and its rim.
    fixtures: Vec<(Entity, Affine2, Vec<Vec2>)>,
    /// The box around everywhere that those of them that moved have been.
    swept: Bounds,
    /// The box around each piece that does not move, and each joint's anchor.
    scenery: Vec<Bounds>,
    /// The box around the scenery and where the movers started.
    stage: Bounds,
    /// The box around where the movers started, and the joints.
    start: Bounds,
}

#[derive(Clone, Debug)]
struct Mover {
    entity: Entity,
    /// Its outermost points in its own frame, which bound it closely however it turns.
    rim: Vec<Vec2>,
    size: f32,
    now: Bounds,
    /// Whether it is still in the scene, and enabled.
    is_present: bool,
    /// The box around everywhere that it has been.
    path: Bounds,
    /// The same, for the times that it was on the stage.
    path_on_stage: Bounds,
}

impl Framer {
    /// Starts watching, before the first step. `folder` has the scene's images, which size its sprites.
    pub fn new(scene: &Scene, folder: Folder) -> Self {
        let mut framer = Self {
            looks: Looks::new(folder),
            known: BTreeSet::new(),
            movers: Vec::new(),
            fixtures: Vec::new(),
            swept: Bounds::EMPTY,
            scenery: Vec::new(),
            stage: Bounds::EMPTY,
            start: Bounds::EMPTY,
        };
        let joints = scene.entities().flat_map(|entity| painter::joints(scene, entity));
        framer.start =
            joints.flat_map(|joint| joint.rope.into_iter().chain(joint.anchors)).map(Bounds::point).collect();
        framer.scenery.extend(Some(framer.start).filter(|anchors| !anchors.is_empty()));
        framer.observe(scene);
        framer
    }

    /// For a window: watches the next seconds of a scene that has no camera, and puts the scene back. The more entities it
    /// has, the fewer steps are watched.
    #[doc(hidden)]
    pub fn looking_ahead(scene: &mut Scene) -> Self {
        const MOST_STEPS: usize = 300;
        const MOST_WORK: usize = 500_000;
        let mut framer = Self::new(scene, scene.folder().clone());
        let Some(start) = scene.snapshot().filter(|_| View::of_camera(scene).is_none()) else { return framer };
        for _ in 0..MOST_STEPS.min(MOST_WORK / scene.len().max(1)) {
            if scene.step().is_err() || scene.level().is_some() {
                break;
            }
            framer.observe(scene);
        }
        scene.restore(&start).expect("a scene that is playing takes its own snapshot");
        // Scripts will say and play all this again.
        scene.take_script_messages();
        scene.take_sounds();
        framer
    }

    /// Notes where everything is. Call it after each step, or every few.
    pub fn observe(&mut self, scene: &Scene) {
        if self.looks.refresh(scene) {
            self.add_newcomers(scene);
        }
        let active = |entity| scene.entity(entity).filter(|entity: &EntityRef| entity.is_active());
        for (entity, first_pose, rim) in &self.fixtures {
            if let Some(entity) = active(*entity).filter(|entity| entity.pose() != *first_pose) {
                let first = around(rim, scene.drawn_physics_to_world() * *first_pose);
                self.swept = self.swept.union(first).union(around(rim, entity.drawn_pose()));
            }
        }
        self.stage = self.stage.union(self.swept);
        for mover in &mut self.movers {
            let entity = active(mover.entity);
            mover.is_present = entity.is_some();
            mover.now = entity.map_or(mover.now, |entity| around(&mover.rim, entity.drawn_pose()));
            mover.path = mover.path.union(mover.now);
            if self.stage.overlaps(mover.now) {
                mover.path_on_stage = mover.path_on_stage.union(mover.now);
            }
        }
    }

    /// Takes in each entity when it first shows.
    fn add_newcomers(&mut self, scene: &Scene) {
        for look in self.looks.all().iter().filter(|look| !look.items.is_empty() && self.known.insert(look.entity)) {
            let Some(entity) = scene.entity(look.entity) else { continue };
            let pose = entity.drawn_pose();
            if entity.body_type() == BodyType::Static {
                self.scenery.extend(look.items.iter().map(|(_, item)| item.clone().placed(pose).bounds()));
                self.fixtures.extend(entity.owner().map(|_| (look.entity, entity.pose(), rim(look))));
            } else {
                let rim = rim(look);
                let now = around(&rim, pose);
                let (entity, size) = (look.entity, now.extent());
                self.movers.push(Mover { entity, rim, size, now, is_present: true, path: now, path_on_stage: now });
                self.start = self.start.union(now);
            }
        }
        self.stage = self.scenery.iter().copied().chain([self.stage, self.start]).collect();
    }

    /// The view for one frame of a film of all that was observed. `scene` is at
    /// that frame, and `aspect` is the picture's width over its height.
    ///
    /// It stands still, unless there is no scenery and every body flies off.
    pub fn film(&self, scene: &Scene, aspect: f32) -> View {
        if self.scenery.is_empty() && self.movers.iter().all(|mover| self.has_left(mover)) {
            return self.follow(scene, aspect);
        }
        self.frame(self.action(), aspect)
    }

    /// The view for a picture of the last moment observed, which `scene` is at.
    pub fn still(&self, scene: &Scene, aspect: f32) -> View {
        let staying = self.movers.iter().filter(|mover| mover.is_present && !self.has_left(mover));
        let subject: Bounds = staying.map(|mover| mover.now).collect();
        if subject.is_empty() { self.film(scene, aspect) } else { self.frame(subject, aspect) }
    }

    /// What is above the stage may be on its way down, so it has not left until it is
    /// as far off as the stage is large.
    fn has_left(&self, mover: &Mover) -> bool {
        let mut home = self.stage.grown(self.start.extent());
        home.max.y += self.stage.extent();
        !home.overlaps(mover.now)
    }

    fn action(&self) -> Bounds {
        let path = |mover: &Mover| if self.has_left(mover) { mover.path_on_stage } else { mover.path };
        self.movers.iter().map(path).collect()
    }

    fn largest_body(&self) -> f32 {
        self.movers.iter().map(|mover| mover.size).fold(0.0, f32::max)
    }

    fn follow(&self, scene: &Scene, aspect: f32) -> View {
        let place = |mover: &Mover| Some(around(&mover.rim, scene.entity(mover.entity)?.drawn_pose()));
        let bodies: Bounds = self.movers.iter().filter_map(place).collect();
        View::around(bodies.grown(self.largest_body()), aspect)
    }

    fn frame(&self, subject: Bounds, aspect: f32) -> View {
        if subject.is_empty() {
            return View::around(self.stage, aspect);
        }
        let action = self.action().extent();
        let reach = subject.grown((REACH_IN_ACTIONS * action).max(REACH_IN_BODIES * self.largest_body()));
        let mut scenery = Bounds::EMPTY;
        for &piece in self.scenery.iter().filter(|piece| reach.overlaps(**piece)) {
            let is_ground = piece.extent() > GROUND_LENGTH * action
                && piece.extent() > GROUND_FLATNESS * piece.size().min_element();
            let whole = reach.contains(piece) && !is_ground;
            scenery = scenery.union(if whole { piece } else { piece.nearest_part(subject) });
        }
        // One small body at rest should not fill the picture.
        let least = Vec2::new(aspect, 1.0) * action.max(1.2 * self.largest_body()) / (2.0 * aspect);
        let content = subject.union(scenery).union(self.swept);
        let room = Bounds { min: content.center() - least, max: content.center() + least };
        let mut view = View::around(content.union(room), aspect);
        // Over a floor, spare height is better spent on sky than on soil.
        if scenery.min.y < subject.min.y + GROUND_SHARE * view.height {
            let center = content.min.y + (0.5 - GROUND_SHARE) * view.height;
            view.pose.translation.y = view.pose.translation.y.max(center);
        }
        view
    }
}

fn rim(look: &Look) -> Vec<Vec2> {
    const DIRECTIONS: u8 = 16;
    let directions = (0..DIRECTIONS).map(|i| Vec2::from_angle(TAU * f32::from(i) / f32::from(DIRECTIONS)));
    let tip = |item: &Item, direction: Vec2| {
        let local = item.pose.matrix2.transpose() * direction;
        Some(item.pose.transform_point2(item.figure.support(local.normalize_or_zero())?))
    };
    let support = |direction| farthest(look.items.iter().filter_map(|(_, item)| tip(item, direction)), direction);
    let mut rim: Vec<Vec2> = directions.filter_map(support).collect();
    rim.dedup();
    rim
}

fn around(points: &[Vec2], pose: Affine2) -> Bounds {
    points.iter().map(|&point| Bounds::point(pose.transform_point2(point))).collect()
}
