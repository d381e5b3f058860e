//! The distance, depth and time of impact of two shapes that are in no world.

use std::cell::Cell;

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::base::each::Each;
use crate::base::error::Result;
use crate::base::math::{Aabb, Pose, nearest_on_segment};
use crate::base::placement::Placement;
use crate::base::sort::sort_by_key;
use crate::base::twist::Twist;
use crate::geometry::collide;
use crate::geometry::motion::Relative;
use crate::geometry::shape::{Depth, Hull, Shape};

/// How many directions are tried for the way out of a concave shape.
const MAX_EXITS: usize = 32;

/// The most steps of conservative advancement for two hulls.
const MAX_SAMPLES: usize = 4096;

/// How two shapes lie to each other. See [`separation`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation {
    /// The distance between them. If they overlap it is negative, and its size is the depth.
    pub distance: f32,
    /// The unit direction in which the second should move, to get away from the first.
    pub normal: Vec2,
    /// The first's nearest or deepest point.
    pub point_a: Vec2,
    /// The second's, which is `distance` further along `normal`.
    pub point_b: Vec2,
}

/// Where two moving shapes first touch. See [`time_of_impact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// How much of the motion came before, from 0 to 1.
    pub fraction: f32,
    /// The point on the first.
    pub point: Vec2,
    /// The unit normal, from the first toward the second.
    pub normal: Vec2,
}

impl Separation {
    fn new(point_a: Vec2, normal: Vec2, distance: f32) -> Self {
        Self { distance, normal, point_a, point_b: point_a + normal * distance }
    }

    fn placed(self, pose: Pose) -> Self {
        Self::new(pose.apply(self.point_a), pose.rotation.rotate(self.normal), self.distance)
    }
}

/// How far apart the cores of two hulls are along a direction.
fn gap_along([a, b]: [Hull<'_>; 2], direction: Vec2) -> f32 {
    direction.dot(b.corners[b.support(-direction)].point - a.corners[a.support(direction)].point)
}

/// The exact separation of two hulls that are given in one frame.
///
/// Cores that are apart are nearest at a corner of one. Those that overlap are parted soonest along a face's normal.
pub(crate) fn between_hulls(hulls: [Hull<'_>; 2]) -> Separation {
    let (mut nearest, mut distance) = ([Vec2::ZERO; 2], f32::INFINITY);
    let mut face = (hulls[0].corners[0].point, Vec2::Y, f32::MIN);
    for side in 0..2 {
        let (this, other) = (hulls[side], hulls[1 - side]);
        for (i, &corner) in this.corners.iter().enumerate() {
            for tip in other.corners {
                let foot = nearest_on_segment(corner.point, this.edge_end(i), tip.point);
                if foot.distance(tip.point) < distance {
                    (nearest[side], nearest[1 - side], distance) = (foot, tip.point, foot.distance(tip.point));
                }
            }
            let gap = collide::separation(corner, other.corners);
            if gap > face.2 && this.corners.len() > 1 {
                let tip = other.corners[other.support(-corner.normal)].point;
                face = if side == 0 {
                    (tip - corner.normal * gap, corner.normal, gap)
                } else {
                    (tip, -corner.normal, gap)
                };
            }
        }
    }
    // Where a face is nearest, its normal is more exact than the way between two points that nearly coincide.
    let way = (nearest[1] - nearest[0]).normalize_or(face.1);
    let (point, normal, gap) = if gap_along(hulls, way) > face.2.max(0.0) || face.2 == f32::MIN {
        (nearest[0], way, distance)
    } else if face.2 > 0.0 {
        (nearest[0], face.1, distance)
    } else {
        face
    };
    Separation::new(point + normal * hulls[0].radius, normal, gap - hulls[0].radius - hulls[1].radius)
}

/// Two shapes, as seen from the first.
#[derive(Clone, Copy)]
struct Couple<'a> {
    shapes: [&'a Shape; 2],
    /// The second's frame.
    pose: Pose,
}

impl Couple<'_> {
    fn with_hulls<T>(self, parts: [u32; 2], visit: impl FnOnce([Hull<'_>; 2]) -> T) -> T {
        let (second, room) = (self.shapes[1].part(parts[1]), &mut ArrayVec::new());
        visit([self.shapes[0].part(parts[0]), Hull { corners: second.placed(self.pose, room), ..second }])
    }

    fn between_parts(self, parts: [u32; 2]) -> Separation {
        self.with_hulls(parts, between_hulls)
    }

    /// The length below which rounding hides a gap.
    fn rounding(self) -> f32 {
        let [a, b] = self.shapes.each(|shape| shape.bounds().reach_from(Vec2::ZERO));
        8.0 * f32::EPSILON * (a + b + self.pose.position.length())
    }

    /// The separation of the two parts that are nearest, or of two that overlap.
    fn nearest(self) -> Separation {
        let ([a, b], best) = (self.shapes, Cell::new(Separation::new(Vec2::ZERO, Vec2::Y, f32::MAX)));
        let apart = |a: Aabb, b: Aabb| (a.min - b.max).max(b.min - a.max).max(Vec2::ZERO).length();
        let (whole, bound) = (a.bounds(), || best.get().distance.max(0.0));
        b.search_parts(
            |bounds| apart(whole, bounds.placed(self.pose)),
            |j| {
                let own = Aabb::around(b.part(j).corners.iter().map(|it| self.pose.apply(it.point))).grown(b.radius);
                a.search_parts(
                    |bounds| Some(apart(own, bounds)).filter(|&it| it <= bound()).unwrap_or(f32::INFINITY),
                    |i| {
                        let found = self.between_parts([i, j]);
                        best.update(|best| if found.distance < best.distance { found } else { best });
                        bound()
                    },
                );
                bound()
            },
        );
        best.get()
    }

    fn for_each_overlap(self, visit: &mut dyn FnMut([Hull<'_>; 2], Separation)) {
        let rounding = self.rounding();
        self.shapes[0].near_parts(self.shapes[1], Depth::Solid, self.pose, Vec2::ZERO, 0.0, |parts| {
            self.with_hulls(parts, |hulls| {
                let found = between_hulls(hulls);
                if found.distance < -0.25 * rounding {
                    visit(hulls, found);
                }
            });
        });
    }

    /// How far the second must go in a direction before they are apart, if that is less than `limit`.
    fn exit_along(self, direction: Vec2, limit: f32) -> Option<f32> {
        let mut travel = 0.0;
        while travel < limit {
            // Two hulls are apart once any axis parts them. Having left some parts, it may have entered others.
            // Where one line crosses another at a corner, no two of their parts overlap, so this looks a little beyond.
            let (mut stride, beyond) = (0.0_f32, travel + 8.0 * self.rounding());
            Self { pose: self.pose.moved_by(direction * beyond), ..self }.for_each_overlap(&mut |hulls, found| {
                let faces =
                    hulls[0].corners.iter().map(|it| it.normal).chain(hulls[1].corners.iter().map(|it| -it.normal));
                let axes = faces.chain([direction, found.normal]).filter(|axis| axis.dot(direction) > 0.0);
                let exit = |axis| (hulls[0].radius + hulls[1].radius - gap_along(hulls, axis)) / axis.dot(direction);
                stride = stride.max(axes.map(exit).fold(f32::MAX, f32::min));
            });
            if stride == 0.0 {
                return Some(travel);
            }
            travel = beyond + stride;
        }
        None
    }

    /// The shortest way out of an overlap, of those along the normals of the parts that overlap and those toward the
    /// nearest boundary. A part's own shortest way may lead into the next part.
    fn way_out(self) -> Option<Separation> {
        let mut ways = Vec::new();
        self.for_each_overlap(&mut |hulls, found| {
            ways.push((-found.distance, found.normal));
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                let pose = [Pose::IDENTITY, self.pose][side];
                let middle = pose.unapply(hulls[1 - side].middle());
                if let Some(exit) = self.shapes[side].nearest_boundary(middle) {
                    let way = (exit.point - middle).normalize_or(exit.normal);
                    ways.extend([way, -way, exit.normal].each(|way| (0.0, pose.rotation.rotate(way) * sign)));
                }
                let normals = hulls[side].corners.iter().map(|it| it.normal * sign).filter(|&it| it != Vec2::ZERO);
                ways.extend(
                    normals.map(|normal| (hulls[0].radius + hulls[1].radius - gap_along(hulls, normal), normal)),
                );
            }
        });
        sort_by_key(&mut ways, |way| way.0);
        let (mut tried, mut best) = (ArrayVec::<Vec2, MAX_EXITS>::new(), None::<(f32, Vec2)>);
        for (_, way) in ways {
            if tried.iter().all(|other| other.dot(way) < 0.99999) && tried.try_push(way).is_ok() {
                best = self.exit_along(way, best.map_or(f32::MAX, |best| best.0)).map(|depth| (depth, way)).or(best);
            }
        }
        let (depth, normal) = best?;
        let parted = Self { pose: self.pose.moved_by(normal * depth), ..self };
        Some(Separation::new(parted.nearest().point_a, normal, -depth))
    }
}

/// The distance between two shapes, or the depth of their overlap. A polyline counts on both sides.
///
/// A distance is exact, and so is the depth of two convex shapes. For any other, the depth is that of a straight way
/// out, and the shortest of 32 likely ones.
///
/// ```
/// # use fulcrum2d::*;
/// let (ball, wall) = (Shape::circle(0.5)?, Shape::rectangle(2.0, 10.0)?);
/// let found = separation(&wall, [0.0, 0.0], &ball, [1.25, 3.0])?;
/// assert_eq!((found.distance, found.normal), (-0.25, Vec2::X));
/// # Ok::<(), Error>(())
/// ```
pub fn separation(a: &Shape, at_a: impl Into<Placement>, b: &Shape, at_b: impl Into<Placement>) -> Result<Separation> {
    Ok(separation_at([a, b], [at_a.into().checked()?, at_b.into().checked()?]))
}

fn separation_at(shapes: [&Shape; 2], [a, b]: [Pose; 2]) -> Separation {
    let couple = Couple { shapes, pose: a.relative(b) };
    let nearest = couple.nearest();
    let has_parts = shapes.iter().any(|shape| shape.compound.is_some());
    (has_parts && nearest.distance < 0.0).then(|| couple.way_out()).flatten().unwrap_or(nearest).placed(a)
}

/// When two shapes first touch, as each goes from one placement to another. Shapes that overlap at the start do so at
/// a fraction of zero.
///
/// Each origin moves in a straight line, and each angle changes evenly, by whole turns too. The answer is never late.
/// It is early by a few roundings of the coordinates, or by more if shapes that spin stay a hair apart for long.
///
/// ```
/// # use fulcrum2d::*;
/// let (bullet, wall) = (Shape::circle(0.1)?, Shape::segment([0.0, -1.0], [0.0, 1.0])?);
/// let flight = [Placement::new([-5.1, 0.0], 0.0), Placement::new([4.9, 0.0], 0.0)];
/// let impact = time_of_impact(&wall, [Placement::default(); 2], &bullet, flight)?.unwrap();
/// assert!((impact.fraction - 0.5).abs() < 1e-4);
/// # Ok::<(), Error>(())
/// ```
pub fn time_of_impact(a: &Shape, path_a: [Placement; 2], b: &Shape, path_b: [Placement; 2]) -> Result<Option<Impact>> {
    let (shapes, paths) = ([a, b], [path_a, path_b]);
    paths.as_flattened().iter().try_for_each(|end| end.check())?;
    let velocities = paths.each(|[from, to]| Twist::new(to.position - from.position, to.angle - from.angle));
    let poses_at = |time: f32| {
        [0, 1].each(|i| {
            let (Placement { position, angle }, velocity) = (paths[i][0], velocities[i]);
            Pose::new(position + velocity.linear * time, angle + velocity.angular * time)
        })
    };
    let start = Relative::new(poses_at(0.0), velocities);
    let travel = paths.as_flattened().iter().map(|end| end.position.length()).fold(0.0, f32::max);
    let tolerance = Couple { shapes, pose: start.pose }.rounding() + 8.0 * f32::EPSILON * travel;
    let (sweep, width) = start.corridor(b.core_bounds().reach_from(Vec2::ZERO), 1.0);
    let mut first: Option<Impact> = None;
    a.near_parts(b, Depth::Solid, start.pose, sweep, width + tolerance, |parts| {
        let (swings, mut fraction) = ([0, 1].each(|i| shapes[i].part(parts[i]).swing_about(Vec2::ZERO)), 0.0);
        for samples_left in (0..MAX_SAMPLES).rev() {
            if first.map_or(fraction > 1.0, |first| fraction >= first.fraction) {
                return;
            }
            let poses = poses_at(fraction);
            let relative = Relative::new(poses, velocities);
            let found = Couple { shapes, pose: relative.pose }.between_parts(parts);
            if found.distance <= tolerance || samples_left == 0 {
                let Separation { point_a: point, normal, .. } = found.placed(poses[0]);
                return first = Some(Impact { fraction, point, normal });
            }
            fraction += relative.safe_time(found.normal, found.distance - 0.5 * tolerance, swings, 1.0 - fraction);
        }
    });
    Ok(first)
}
