//! Working out what a cut does to a body, before anything is changed.

use glam::Vec2;

use super::search::{Fate, Node, Search};
use crate::base::each::Each;
use crate::base::error::{Error, Result};
use crate::base::math::{Aabb, Pose};
use crate::base::settings::Settings;
use crate::base::thresholds::{ARC_TOLERANCE, DUST};
use crate::geometry::cracks::{Blow, CRACK_RANGE, Cracks};
use crate::geometry::outline::{Points, overlay, signed_area};
use crate::geometry::shape::{Moments, Polygon, PolylineDef, Replacement, Shape, solid};
use crate::geometry::surgery::{Operation, Surgery, operate, sliver_width};
use crate::model::body::{BodyDef, BodyType};
use crate::model::cut::{Cut, Shatter, Tool};
use crate::stages::query::{QueryFilter, closest_point, each_near, passes};
use crate::world::{Body, World};

/// What a cut does to one collider, before anything has come off.
pub(super) struct Incision {
    pub collider: u32,
    /// The collider's shape as a mesh, which has other parts unless it was one.
    pub before: Shape,
    pub surgery: Surgery,
    /// Whether each face is a shard, which holds on to nothing.
    pub shards: Vec<bool>,
    pub after: Replacement,
}

/// A body that is to come off.
pub(super) struct PiecePlan {
    pub def: BodyDef,
    pub offset: Vec2,
    /// Its shapes in its own frame, each with the collider that it comes from.
    pub shapes: Vec<(u32, Shape)>,
    pub is_shard: bool,
}

/// What becomes of a collider that stays on the body: nothing, or a shape and the parts in which that differs.
pub(super) type Outcome = Option<(Shape, Option<[Vec<u32>; 2]>)>;

pub(super) struct Plan {
    pub body: u32,
    /// In rising order of the colliders.
    pub outcomes: Vec<(u32, Outcome)>,
    pub pieces: Vec<PiecePlan>,
    /// Where the surface changes, in the world.
    pub bounds: Aabb,
    pub lost_area: f32,
    pub is_fill: bool,
    /// Whether it takes away what it reaches, or adds to it, and so must wake whatever is there.
    pub digs: bool,
}

/// The tool of a cut in some frame, as a shape that holds all that it can change.
fn tool_in(cut: &Cut, frame: Pose, settings: &Settings) -> Result<Shape> {
    match &cut.tool {
        Tool::Carve(shape, at) | Tool::Fill(shape, at) => shape.clone().at_pose(frame.relative(at.checked()?)),
        Tool::Slice(stroke) => {
            Shape::polyline(stroke.iter().map(|&point| frame.unapply(point)), PolylineDef::default())
        }
        Tool::Shatter(point, shatter) => {
            Shape::circle(shatter.radius.map_or(settings.slop, |radius| CRACK_RANGE * radius))?
                .placed(frame.unapply(*point), 0.0)
        }
    }
}

/// The same in the world.
pub(super) fn reach_of(cut: &Cut, settings: &Settings) -> Result<Shape> {
    tool_in(cut, Pose::IDENTITY, settings)
}

/// A cut of one body, in that body's frame.
pub(super) struct Cutter<'a> {
    pub world: &'a World,
    pub body: u32,
    pub cut: &'a Cut,
    pub frame: Pose,
    pub dust: f32,
    tool: Shape,
    /// The edges of a slice or of the cracks.
    pub segments: Vec<[Vec2; 2]>,
    pub incisions: Vec<Incision>,
}

impl Plan {
    /// `None` if the cut changes nothing. Only the colliders that pass the filter are cut.
    pub fn new(world: &World, body: u32, cut: &Cut, filter: &QueryFilter) -> Result<Option<Self>> {
        let (settings, frame) = (&world.model.settings, world.model.bodies.frame(body));
        let (tool, dust) = (tool_in(cut, frame, settings)?, cut.dust.unwrap_or(DUST * settings.unit));
        let mut cutter = Cutter { world, body, cut, frame, dust, tool, segments: Vec::new(), incisions: Vec::new() };
        let mut bounds = cutter.tool.bounds().grown(settings.margin).placed(frame);
        if cutter.breaks_whole() {
            bounds = Body { world, index: body }.bounds().unwrap_or(bounds).grown(settings.margin);
        }
        cutter.incise(bounds, filter)?;
        if cutter.incisions.is_empty() {
            return Ok(None);
        }
        let is_fill = matches!(cut.tool, Tool::Fill(..));
        let digs = is_fill || matches!(cut.tool, Tool::Carve(..));
        let parted = if is_fill { Vec::new() } else { Search::new(&cutter).finish() };
        if parted.is_empty() && !digs {
            return Ok(None);
        }
        let mut plan = Self { body, outcomes: Vec::new(), pieces: Vec::new(), bounds, lost_area: 0.0, is_fill, digs };
        let (mut lost, mut leaving) = (-cutter.incisions.iter().map(|it| it.surgery.growth).sum::<f64>(), Vec::new());
        for (fate, mut nodes) in parted {
            nodes.sort_unstable();
            lost += nodes.iter().map(|&node| cutter.moments_of(node).area()).sum::<f64>();
            if fate != Fate::Dust {
                let piece = cutter.piece_of(&nodes, fate)?;
                lost -= piece.shapes.iter().map(|(_, shape)| shape.moments().area()).sum::<f64>();
                plan.pieces.extend((!piece.shapes.is_empty()).then_some(piece));
            }
            leaving.append(&mut nodes);
        }
        leaving.sort_unstable();
        let mut colliders: Vec<u32> = leaving.iter().map(|node| node.collider()).collect();
        colliders.extend(cutter.incisions.iter().map(|incision| incision.collider));
        colliders.sort_unstable();
        colliders.dedup();
        for collider in colliders {
            let [from, to] = [collider, collider + 1].each(|it| leaving.partition_point(|node| node.collider() < it));
            let parts: Vec<u32> = leaving[from..to].iter().map(|node| node.part()).collect();
            if digs || !parts.is_empty() {
                let outcome = cutter.outcome_of(collider, &parts).filter(|(shape, _)| cutter.is_large_enough(shape));
                plan.outcomes.push((collider, outcome));
            }
        }
        Ok(Some(Self { lost_area: lost as f32, ..plan }))
    }
}

impl Cutter<'_> {
    fn settings(&self) -> &Settings {
        &self.world.model.settings
    }

    fn breaks_whole(&self) -> bool {
        matches!(self.cut.tool, Tool::Shatter(_, Shatter { radius: None, .. }))
    }

    fn is_large_enough(&self, shape: &Shape) -> bool {
        shape.bounds().size().length() >= self.settings().least_size
    }

    /// The body's solid colliders that may reach into a box of the world, in rising order.
    pub fn solids_in(&self, bounds: Aabb) -> Vec<u32> {
        let (model, mut solids) = (&self.world.model, Vec::new());
        if model.bodies.colliders.len(self.body) <= 4 {
            solids.extend(model.bodies.colliders_of(self.body));
        } else {
            each_near(self.world.view(), bounds, &QueryFilter::default(), |collider| solids.push(collider));
        }
        solids.retain(|&it| model.colliders[it].body == self.body && model.colliders[it].is_solid());
        solids.sort_unstable();
        solids
    }

    /// A collider's shape as a mesh, and the parts of that which the tool comes near.
    fn expose(&self, collider: u32) -> Result<(Shape, Vec<u32>)> {
        let (shape, tolerance) = (&self.world.model.colliders[collider].shape, ARC_TOLERANCE * self.settings().slop);
        // The edges that stand for an arc stray from it, most of all where they are too few for the tolerance.
        let margin = self.settings().margin + 1e-4 * (self.tool.radius + shape.radius) + 2.0 * sliver_width(shape, 0.0);
        if shape.mesh().is_none() && !self.breaks_whole() && shape.parts_near(&self.tool, margin).is_empty() {
            return Ok((shape.clone(), Vec::new()));
        }
        let mesh = shape.meshed(tolerance)?;
        let parts = if self.breaks_whole() { mesh.parts().collect() } else { mesh.parts_near(&self.tool, margin) };
        Ok((mesh, parts))
    }

    fn incise(&mut self, bounds: Aabb, filter: &QueryFilter) -> Result<()> {
        let (model, tolerance) = (&self.world.model, ARC_TOLERANCE * self.settings().slop);
        let is_chosen = |collider: u32| {
            passes(model, collider, filter) && self.cut.collider.is_none_or(|only| only == model.collider_id(collider))
        };
        let mut solids = self.solids_in(bounds);
        let mut exposed = Vec::new();
        if let Tool::Fill(..) = self.cut.tool {
            let target = self.target_of_fill(&is_chosen)?;
            solids.retain(|&other| other != target);
            let (Some(rings), (mesh, parts)) = (self.filling(&solids, tolerance)?, self.expose(target)?) else {
                return Ok(());
            };
            let operation = Operation::Add(&rings, self.dust * self.dust);
            return self.operate((target, mesh.meshed(tolerance)?, parts), operation, None);
        }
        for collider in solids.into_iter().filter(|&collider| is_chosen(collider)) {
            let (mesh, parts) = self.expose(collider)?;
            exposed.extend((!parts.is_empty()).then_some((collider, mesh, parts)));
        }
        let (mut rings, mut cracks) = (Vec::new(), None);
        match &self.cut.tool {
            _ if exposed.is_empty() => {}
            Tool::Carve(..) | Tool::Fill(..) => rings = self.tool.straight_rings(tolerance)?,
            Tool::Slice(_) => self.segments.extend((0..self.tool.edge_count()).filter_map(|edge| self.tool.edge(edge))),
            &Tool::Shatter(point, Shatter { shards, seed, radius }) => {
                let blow = Blow { point: self.frame.unapply(point), radius, shards, seed, spacing: 2.0 * self.dust };
                let bounds = exposed.iter().fold(Aabb::EMPTY, |all, (_, mesh, _)| all.union(mesh.bounds()));
                let contains = |point: Vec2| exposed.iter().any(|(_, mesh, _)| mesh.core_contains(point));
                self.segments.clone_from(&cracks.insert(Cracks::new(blow, bounds, &contains)).segments);
            }
        }
        let segments = self.segments.clone();
        let operation = if rings.is_empty() { Operation::Split(&segments) } else { Operation::Subtract(&rings) };
        exposed.into_iter().try_for_each(|target| self.operate(target, operation, cracks.as_ref()))
    }

    fn operate(
        &mut self,
        (collider, before, parts): (u32, Shape, Vec<u32>),
        operation: Operation<'_>,
        cracks: Option<&Cracks>,
    ) -> Result<()> {
        let Some(mesh) = before.mesh() else { return Ok(()) };
        let width = sliver_width(&before, self.settings().least_size);
        let surgery = operate(mesh, parts, operation, width)?;
        if matches!(operation, Operation::Split(_)) || surgery.growth.abs() > f64::from(width * width) {
            let is_shard = |face: &Vec<Polygon>| cracks.is_some_and(|cracks| cracks.is_shard_at(inner_point(face)));
            let (shards, after) =
                (surgery.faces.iter().map(is_shard).collect(), mesh.replace(&surgery.removed, &surgery.faces));
            self.incisions.push(Incision { collider, before, surgery, shards, after });
        }
        Ok(())
    }

    fn target_of_fill(&self, is_chosen: &dyn Fn(u32) -> bool) -> Result<u32> {
        let (model, center) = (&self.world.model, self.frame.apply(self.tool.bounds().center()));
        let accepts =
            |it: u32| model.colliders[it].body == self.body && model.colliders[it].is_solid() && is_chosen(it);
        let nearest = closest_point(
            self.world.view(),
            center,
            f32::MAX,
            &QueryFilter::default(),
            &accepts as &dyn Fn(u32) -> bool,
        );
        nearest
            .map(|it| it.collider.0.index)
            .ok_or(Error::Unsupported("only a body with a solid collider can be filled"))
    }

    /// What the tool covers and some other colliders do not, so that nothing weighs twice.
    fn filling(&self, others: &[u32], tolerance: f32) -> Result<Option<Vec<Vec<Vec2>>>> {
        let mut taken = Vec::new();
        for &other in others {
            let (mesh, parts) = self.expose(other)?;
            taken.extend(parts.into_iter().map(|part| mesh.polygon(part).to_vec()));
        }
        Ok(overlay(self.tool.straight_rings(tolerance)?, &taken, &Points::default())?.map(|it| it.to_rings()))
    }

    pub fn incision_of(&self, collider: u32) -> Option<&Incision> {
        self.incisions.binary_search_by_key(&collider, |it| it.collider).ok().map(|at| &self.incisions[at])
    }

    /// A collider's shape once the incisions are made.
    pub fn shape_of(&self, collider: u32) -> Option<&Shape> {
        self.incision_of(collider)
            .map_or(Some(&self.world.model.colliders[collider].shape), |it| it.after.shape.as_ref())
    }

    pub fn moments_of(&self, node: Node) -> Moments {
        self.shape_of(node.collider()).map_or(Moments::ZERO, |shape| shape.part(node.part()).moments())
    }

    /// The body that some parts make, in rising order.
    fn piece_of(&self, nodes: &[Node], fate: Fate) -> Result<PiecePlan> {
        let parent = Body { world: self.world, index: self.body };
        let center = nodes.iter().fold(Moments::ZERO, |all, &node| all + self.moments_of(node)).properties().center;
        let (offset, mut shapes) = (if fate == Fate::Alike { Vec2::ZERO } else { center }, Vec::new());
        for own in nodes.chunk_by(|a, b| a.collider() == b.collider()) {
            let collider = own[0].collider();
            let Some(cut) = self.shape_of(collider) else { continue };
            let (old, incision) = (&self.world.model.colliders[collider].shape, self.incision_of(collider));
            let is_whole = own.len() == cut.parts().take(own.len() + 1).count();
            let shape = if is_whole && incision.is_none_or(|it| it.surgery.growth.abs() < 1e-9 * old.moments().area()) {
                old.clone()
            } else {
                Shape { radius: cut.radius, ..solid(own.iter().map(|node| cut.polygon(node.part())).collect(), &[]) }
                    .unmeshed()
            };
            let shape = shape.placed(-offset, 0.0)?;
            shapes.extend(self.is_large_enough(&shape).then_some((collider, shape)));
        }
        let mut def = parent.def().awake(true).without_mass().without_tail_drag();
        if fate != Fate::Alike {
            let position = self.frame.apply(offset);
            def = BodyDef { body_type: BodyType::Dynamic, ..def }
                .position(position)
                .velocity(parent.velocity_at(position));
        }
        def.check().map(|()| PiecePlan { def, offset, shapes, is_shard: fate == Fate::Shard })
    }

    /// What is left of a collider when some parts leave it, in rising order. Cracks between those that stay are healed.
    fn outcome_of(&self, collider: u32, leaving: &[u32]) -> Outcome {
        let (old, stays) =
            (&self.world.model.colliders[collider].shape, |part: &u32| leaving.binary_search(part).is_err());
        let (before, removed, after) = match self.incision_of(collider) {
            Some(Incision { before, surgery, after, .. }) if leaving.is_empty() => {
                (before, surgery.removed.clone(), after.clone())
            }
            Some(Incision { before, surgery, after, .. }) => {
                let polygons = surgery.faces.iter().flatten().zip(&after.added);
                let face = polygons.filter(|(_, part)| stays(part)).map(|(polygon, _)| polygon.clone()).collect();
                let is_old = |part: &&u32| before.has_part(**part);
                let mut removed: Vec<u32> = leaving.iter().filter(is_old).chain(&surgery.removed).copied().collect();
                removed.sort_unstable();
                removed.dedup();
                let after = before.mesh()?.replace(&removed, &[face]);
                (before, removed, after)
            }
            None => (old, leaving.to_vec(), old.mesh()?.replace(leaving, &[])),
        };
        let shape = Shape { radius: before.radius, ..after.shape? }.unmeshed();
        let is_akin = before.shares_points_with(old) && shape.mesh().is_some();
        Some((shape, is_akin.then_some([removed, after.changed])))
    }
}

/// A point well inside a face: the middle of its largest part.
pub(super) fn inner_point(face: &[Polygon]) -> Vec2 {
    let area = |polygon: &Polygon| signed_area(polygon);
    let largest = face.iter().reduce(|a, b| if area(b) > area(a) { b } else { a });
    largest.map_or(Vec2::ZERO, |polygon| polygon.iter().sum::<Vec2>() / polygon.len() as f32)
}
