//! Finding what is in each area, for the [solver](crate::solver::Bath) to act on.
//!
//! An area is a sensor, so its pairs are kept as any sensor's are. For each collider that moves in one, this finds the faces of
//! the area that it can reach in the step. Nearly always that is one or none, and the collider goes into a lane.

mod figure;
mod floors;
mod probe;

use figure::{Figures, Traced};
use glam::Vec2;
pub(crate) use probe::{gravity_at, submersion, weigh_characters};

use crate::base::arena::{BodyId, Table};
use crate::base::math::{NONE, Pose};
use crate::base::saved::carry;
use crate::base::sort::{key_of, sort_by_key};
use crate::base::thresholds::{AFLOAT_ERROR, AFLOAT_REST};
use crate::base::twist::Twist;
use crate::base::wide::{Real, Vector, prefetch};
use crate::geometry::shape::Corner;
use crate::geometry::wetted::Lie;
use crate::graph::Edit;
use crate::model::Model;
use crate::model::body::State;
use crate::model::collider::{Area, Traits};
use crate::solver::{Bath, Bather, Figure, Medium, Shore, Solver, Surround, Term};

/// An area that has something awake in it.
struct Active {
    collider: u32,
    size: f64,
    /// Of its body's origin, and of its center.
    frame: Pose,
    center: Pose,
    media: std::ops::Range<u32>,
    density: f32,
    floor: Option<f32>,
}

/// What is known of a body in this step.
#[derive(Clone, Copy)]
struct Noted {
    /// Its place among its batch's bathers, or [`NONE`].
    bather: u32,
    /// One over the area of its solids.
    share: f32,
}

#[derive(Default)]
pub(crate) struct Areas {
    /// The [reaction](Bather::reaction) that each body ended its last step in an area with.
    reactions: Table<(BodyId, Twist)>,
    figures: Figures,
    /// Each an area and a collider that is awake, whose proxies overlap.
    pairs: Vec<[u32; 2]>,
    active: Vec<Active>,
    /// By collider, its place in that list, and by body what is known of it.
    places: Table<u32>,
    noted: Table<Noted>,

    /// Each a body, and the place of a floor that it may be on.
    floors: Vec<u64>,
}

carry!(Areas { cached: [reactions], scratch: [figures, pairs, active, places, noted, floors] });

/// The fluids of an area, the first of which has its fields too. `center` is that of its shape, from its body's.
fn media_of(area: &Area, base: Medium, center: Vec2) -> impl Iterator<Item = Medium> + use<> {
    let Area { water, wind, attract, gravity, linear_damping, angular_damping, floor: _ } = *area;
    let (damping, attraction) = (Vec2::new(linear_damping, angular_damping), attract.map(|it| (center, it)));
    let fields = Medium { damping, gravity, attraction, ..base };
    let water = water.map(|it| {
        let (viscous, form) = (it.density * it.drag, 0.5 * it.density * it.form_drag);
        Medium { flow: it.flow, density: it.density, viscous, form, ..fields }
    });
    let has_fields = damping != Vec2::ZERO || gravity.is_some() || attract.is_some();
    let wind = wind.map(|wind| Medium { flow: wind.velocity, form: 0.5 * wind.density, ..base });
    water.or(has_fields.then_some(fields)).into_iter().chain(wind)
}

/// The way that a body's points may go in this step, as seen from an area's body, and how far they may stray from it.
fn travel(model: &Model, body: u32, area: &Active) -> (Vec2, f32) {
    let (bodies, reach) = (&model.bodies, model.bodies.extents[body].reach);
    let (own, other) = (bodies.velocities[body], bodies.velocities[model.colliders[area.collider].body]);
    let way = (own.linear - other.at(bodies.poses[body].position - area.center.position)) * model.dt;
    let turn = ((own.angular - other.angular).abs() * model.dt).capped(2.0);
    // Within the step it may be sped up or knocked aside.
    let stray = reach * (turn + 0.1) + 0.5 * way.abs().element_sum() + model.settings.margin;
    (area.frame.rotation.unrotate(way), stray)
}

/// Keeps awake what is in an area that moves.
pub(crate) fn stir_areas(edit: &mut Edit<'_>) {
    // Waking a body adds its pairs to the list.
    let mut at = 0;
    while let Some(sensing) = edit.graph.sensing().get(at) {
        let (pair, model) = (&edit.graph.links().pairs()[sensing.pair], &*edit.model);
        let is_fast = |body: u32| {
            let (velocity, least) = (
                model.bodies.velocities[body],
                if model.bodies.is_dynamic(body) { model.settings.sleep_speed } else { 0.0 },
            );
            velocity.linear.length() + velocity.angular.abs() * model.bodies.extents[body].reach > least
        };
        let stirs = |&side: &usize| {
            model.colliders[pair.colliders[side]].traits.contains(Traits::AREA)
                && model.bodies.is_moving(pair.bodies[side])
                && is_fast(pair.bodies[side])
        };
        if let Some(side) = (0..2).find(stirs).filter(|_| pair.is_sensing()) {
            edit.wake(pair.bodies[1 - side]);
        }
        at += 1;
    }
}

impl Areas {
    /// Gives the solver the terms of this step.
    pub fn gather(&mut self, edit: &Edit<'_>, solver: &mut Solver) {
        let (model, links) = (&*edit.model, edit.graph.links());
        self.pairs.clear();
        for pair in edit.graph.sensing().iter().map(|sensing| &links.pairs()[sensing.pair]) {
            let traits = |side: usize| model.colliders[pair.colliders[side]].traits;
            let side = usize::from(!traits(0).contains(Traits::SENSOR));
            if traits(side).contains(Traits::AREA)
                && !traits(1 - side).contains(Traits::SENSOR)
                && model.bodies.status[pair.bodies[1 - side]].state == State::Awake
            {
                self.pairs.push([pair.colliders[side], pair.colliders[1 - side]]);
                self.prefetch(model, pair.bodies[1 - side], pair.colliders[1 - side]);
            }
        }
        self.figures.tidy();
        self.list_media(model, solver.surround());
        self.noted.0.resize(model.bodies.data.slots(), Noted { bather: NONE, share: 0.0 });
        (0..edit.graph.batch_count() as u32).for_each(|batch| solver.bath(batch).clear());
        for i in 0..self.pairs.len() {
            self.add_pair(edit, self.pairs[i], solver);
        }
        self.stand_on_floors(edit, solver);
        // The solver has them on loan until it has finished.
        std::mem::swap(&mut self.figures.edges, &mut solver.surround().edges);
    }

    /// The solver's rows have pushed all this out of the cache since the last step.
    #[inline(always)]
    fn prefetch(&self, model: &Model, body: u32, collider: u32) {
        self.figures.prefetch(collider);
        self.reactions.0.get(body as usize).map(prefetch);
        prefetch(&model.colliders[collider].shape);
        prefetch(&model.bodies.origins[body]);
        prefetch(&model.bodies.data[body]);
    }

    /// Lists the areas of the pairs, the smallest first, and their media.
    fn list_media(&mut self, model: &Model, surround: &mut Surround) {
        self.active.drain(..).for_each(|old| self.places[old.collider] = NONE);
        self.places.0.resize(self.places.0.len().max(model.colliders.slots()), NONE);
        for &[collider, _] in &self.pairs {
            let data = &model.colliders[collider];
            if let (NONE, Some(area)) = (std::mem::replace(&mut self.places[collider], 0), data.area()) {
                let (frame, center) = (model.bodies.frame(data.body), model.bodies.poses[data.body]);
                let (density, floor) = (area.water.map_or(0.0, |it| it.density), area.floor.map(|it| it.friction));
                self.active.push(Active {
                    collider,
                    size: data.shape.moments().area(),
                    frame,
                    center,
                    media: 0..0,
                    density,
                    floor,
                });
            }
        }
        sort_by_key(&mut self.active, |area| (area.size, area.collider));
        let Surround { media, faces, parts, .. } = surround;
        media.clear();
        faces.clear();
        parts.clear();
        media.push(Medium::default());
        for (active, place) in self.active.iter_mut().zip(0..) {
            let (data, start) = (&model.colliders[active.collider], media.len() as u32);
            let center = self.figures.trace(active.collider, &data.shape, &model.settings).center;
            let base =
                Medium { pose: active.center, velocity: model.bodies.velocities[data.body], ..Medium::default() };
            let center = center + model.bodies.origins[data.body].position;
            media.extend(data.area().into_iter().flat_map(|area| media_of(area, base, center)));
            (active.media, self.places[active.collider]) = (start..media.len() as u32, place);
        }
    }

    /// A body's place among its batch's bathers, to which it is added if need be.
    #[inline(always)]
    fn bather_of(&mut self, model: &Model, body: u32, Bath { bathers, .. }: &mut Bath) -> u32 {
        if self.noted[body].bather == NONE {
            let mut area = 0.0;
            for collider in model.bodies.colliders_of(body).filter(|&it| !model.colliders[it].is_sensor()) {
                area += self.figures.trace(collider, &model.colliders[collider].shape, &model.settings).area;
            }
            self.noted[body] = Noted { bather: bathers.len() as u32, share: area.inverse() };
            let known = self.reactions.0.get(body as usize).filter(|known| known.0 == model.bodies.id(body));
            let reaction = known.map_or(Twist::ZERO, |known| known.1);
            bathers.push(Bather { body, reaction, grip: 0.0, floor: Twist::ZERO, density: 0.0, submerged: 0.0 });
        }
        self.noted[body].bather
    }

    #[inline(always)]
    fn add_pair(&mut self, edit: &Edit<'_>, [area, collider]: [u32; 2], solver: &mut Solver) {
        let (model, place) = (&*edit.model, self.places[area]);
        let (data, active) = (&model.colliders[collider], &self.active[place as usize]);
        if active.floor.is_some() {
            self.floors.push(key_of([data.body, place]));
        }
        if active.media.is_empty() {
            return;
        }
        self.figures.trace(collider, &data.shape, &model.settings);
        let (traced, region) = (self.figures.get(collider), &self.figures.get(area).flat);
        let ((way, stray), frame) = (travel(model, data.body, active), model.bodies.frame(data.body));
        let center = active.frame.unapply(frame.apply(traced.center)) + 0.5 * way;
        let bounds = || traced.flat.bounds().placed(active.frame.relative(frame)).swept(way).grown(stray);
        let lie = region.lie_of_disc(center, traced.radius + stray + 0.5 * way.abs().element_sum());
        let shore = match lie.unwrap_or_else(|| region.lie_of(bounds())) {
            Lie::Outside => return,
            Lie::Inside => Shore::Far,
            Lie::Across(Corner { point, normal }) => {
                // In the world, the line is rounded alike in every step, so what floats at it feels no noise.
                let normal = active.frame.rotation.rotate(normal);
                Shore::Line(normal, normal.dot(active.frame.apply(point) - model.bodies.poses[data.body].position))
            }
            Lie::AtCorner => {
                let (Surround { faces, parts, .. }, origin) =
                    (solver.surround(), model.bodies.origins[model.colliders[area].body]);
                let (first_face, first_part) = (faces.len(), parts.len() as u32);
                let mut start = first_face as u32;
                region.faces_in(bounds(), faces, &mut |end| {
                    parts.push(std::mem::replace(&mut start, end as u32)..end as u32)
                });
                faces[first_face..].iter_mut().for_each(|face| face.point += origin.position);
                Shore::Parts(first_part..parts.len() as u32)
            }
        };
        let (figure, media, density) =
            (figure_of(model, collider, traced, &shore), active.media.clone(), active.density);
        let bath = solver.bath(edit.graph.links().batch_of(data.body));
        let (bather, share) = (self.bather_of(model, data.body, bath), self.noted[data.body].share);
        let densest = &mut bath.bathers[bather as usize].density;
        *densest = densest.at_least(density);
        for medium in media {
            bath.terms.push(Term { bather, medium, figure: figure.clone(), shore: shore.clone(), share });
        }
    }

    /// Keeps what the solver has left of each bather. One that floats must be far slower than others to sleep, or it would
    /// stop at the top of a bob, or in a slow stream.
    pub fn finish(&mut self, edit: &mut Edit<'_>, solver: &mut Solver) {
        std::mem::swap(&mut self.figures.edges, &mut solver.surround().edges);
        let (unit, bodies, links) = (edit.model.settings.unit, &mut edit.model.bodies, edit.graph.links());
        for &Bather { body, reaction, submerged, .. } in solver.bathers() {
            self.reactions.0.resize(self.reactions.0.len().max(body as usize + 1), (BodyId::from_bits(0), Twist::ZERO));
            let is_sound = reaction.linear.is_finite() && reaction.angular.is_finite();
            self.reactions[body] = (bodies.id(body), if is_sound { reaction } else { Twist::ZERO });
            self.noted[body].bather = NONE;
            let (velocity, extent) = (bodies.velocities[body], bodies.extents[body]);
            // What has a draft `d` bobs at √(g/d), so a speed `v` leaves it `v / √(g d)` of its draft off.
            let bobbing = || AFLOAT_ERROR * (20.0 * unit * submerged * extent.thickness).sqrt();
            let limit =
                || bobbing().at_least(AFLOAT_REST[0] * extent.sleep_speed).at_most(AFLOAT_REST[1] * extent.sleep_speed);
            if submerged > 0.0
                && bodies.moves[body].rest_time() > 0.0
                && (submerged < 0.99 || links.nodes()[body].contacts() == 0)
                && velocity.linear.length() + velocity.angular.abs() * extent.reach > limit()
            {
                bodies.moves[body] = bodies.moves[body].with_rest_time(0.0);
            }
        }
    }
}

#[inline(always)]
fn figure_of(model: &Model, collider: u32, traced: &Traced, shore: &Shore) -> Figure {
    let data = &model.colliders[collider];
    let origin = model.bodies.origins[data.body].position;
    match (traced.disc, shore) {
        (Some(center), Shore::Far | Shore::Line(..)) => Figure::Disc(center + origin, data.shape.radius),
        _ => Figure::Edges(origin, traced.edges.clone()),
    }
}
