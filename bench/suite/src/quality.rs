//! Judges a run from the bodies' poses alone, in `f64`, the same way for every engine.

use std::collections::HashSet;

use fulcrum2d::Vec2;
use glam::{DAffine2, DVec2};

use crate::engines::Sample;
use crate::script::{Action, Geometry, Hinge, Motion, Region, Role, Script};

/// Lengths are in meters.
#[derive(Clone, Copy, Default)]
pub struct Quality {
    /// The deepest overlap in any sample.
    pub overlap: f64,
    /// The mean over samples of the deepest overlap, which chance sways less.
    pub usual_overlap: f64,
    /// The widest joint gap in any sample.
    pub gap: f64,
    /// Dynamic bodies that were outside the scene's region, or not finite, in any sample.
    pub escaped: usize,
    /// Dynamic bodies awake at the end.
    pub awake: usize,
}

impl Quality {
    /// The worst of several worlds, and their counts together.
    pub fn measure_all(scripts: &[Script], samples: &[Sample]) -> Self {
        let each = scripts.iter().zip(samples.chunks(samples.len() / scripts.len()));
        each.map(|(script, samples)| Self::measure(script, samples)).fold(Self::default(), |all, one| Self {
            overlap: all.overlap.max(one.overlap),
            usual_overlap: all.usual_overlap + one.usual_overlap / scripts.len() as f64,
            gap: all.gap.max(one.gap),
            escaped: all.escaped + one.escaped,
            awake: all.awake + one.awake,
        })
    }

    pub fn measure(script: &Script, samples: &[Sample]) -> Self {
        let hinge = |action: &Action| match action {
            Action::Join(hinge) => Some(*hinge),
            _ => None,
        };
        let hinges: Vec<Hinge> = script.steps.iter().flatten().filter_map(hinge).collect();
        let both_ways = |&Hinge { bodies: [a, b], .. }: &Hinge| [[a, b], [b, a]];
        let joined = hinges.iter().flat_map(both_ways).collect();

        let mut quality = Self::default();
        let mut escaped = HashSet::new();
        for sample in samples {
            let mut poses = vec![None; sample.len()];
            quality.awake = 0;
            for (i, state) in sample.iter().enumerate() {
                let Some(state) = state else { continue };
                let pose = DAffine2::from_angle_translation(state.angle.into(), wide(state.position));
                poses[i] = pose.is_finite().then_some(pose);
                if script.bodies[i].motion == Motion::Dynamic {
                    quality.awake += usize::from(state.awake);
                    if !(pose.is_finite() && contains(&script.region, pose.translation)) {
                        escaped.insert(i);
                    }
                }
            }
            let overlap = deepest_overlap(script, &poses, &joined);
            quality.overlap = quality.overlap.max(overlap);
            quality.usual_overlap += overlap / samples.len() as f64;
            let gaps = hinges.iter().filter_map(|hinge| gap(hinge, &poses));
            quality.gap = gaps.fold(quality.gap, f64::max);
        }
        quality.escaped = escaped.len();
        quality
    }

    /// The measures in which this is too much worse than `peer` for a win to count.
    pub fn shortfalls(&self, peer: &Self) -> Vec<&'static str> {
        let worse = |ours: f64, theirs: f64| ours > 1.1 * theirs + 0.001;
        let checks = [
            ("overlap", worse(self.overlap, peer.overlap)),
            ("gap", worse(self.gap, peer.gap)),
            ("escapes", self.escaped > peer.escaped),
        ];
        let failed = checks.into_iter().filter(|&(_, failed)| failed);
        failed.map(|(name, _)| name).collect()
    }
}

fn wide(v: Vec2) -> DVec2 {
    DVec2::new(v.x.into(), v.y.into())
}

fn contains(region: &Region, point: DVec2) -> bool {
    match region {
        Region::Anywhere => true,
        Region::Above { floor, x } => point.y > *floor && x.contains(&point.x),
        Region::Disc(radius) => point.length() < *radius,
    }
}

fn gap(hinge: &Hinge, poses: &[Option<DAffine2>]) -> Option<f64> {
    let end = |k: usize| Some(poses[hinge.bodies[k]]?.transform_point2(wide(hinge.anchors[k])));
    Some(end(0)?.distance(end(1)?))
}

/// All points within `radius` of a point, a segment or a counter-clockwise polygon.
struct Convex {
    core: Vec<DVec2>,
    radius: f64,
}

impl Convex {
    fn pieces(geometry: &Geometry, pose: DAffine2) -> Vec<Self> {
        let piece = |core: &[Vec2], radius: f32| Self {
            core: core.iter().map(|&p| pose.transform_point2(wide(p))).collect(),
            radius: radius.into(),
        };
        vec![match *geometry {
            Geometry::Circle { radius } => piece(&[Vec2::ZERO], radius),
            Geometry::Capsule { a, b, radius } => piece(&[a, b], radius),
            Geometry::Segment { a, b } => piece(&[a, b], 0.0),
            Geometry::Rectangle { size, center } => {
                let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
                piece(&corners.map(|c| center + size * Vec2::from(c)), 0.0)
            }
            Geometry::Convex(ref points) => piece(points, 0.0),
            Geometry::Chain(ref points) => {
                return (0..points.len()).map(|i| piece(&[points[i], points[(i + 1) % points.len()]], 0.0)).collect();
            }
            Geometry::Concave(ref concave) => {
                return concave.pieces.iter().map(|p| piece(p, 0.0)).collect();
            }
        }]
    }

    fn bounds(&self) -> [DVec2; 2] {
        let min = self.core.iter().copied().fold(DVec2::MAX, DVec2::min);
        let max = self.core.iter().copied().fold(DVec2::MIN, DVec2::max);
        [min - self.radius, max + self.radius]
    }

    /// Each edge of the core as its start and its vector, with `other`'s core
    /// relative to that start.
    fn edges_facing<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (DVec2, impl Iterator<Item = DVec2>)> {
        let ends = self.core.iter().cycle().skip(1);
        let edges = self.core.iter().zip(ends);
        edges.map(|(&a, &b)| (b - a, other.core.iter().map(move |&p| p - a)))
    }

    /// The shortest move that parts the two, or minus their distance if they are apart.
    fn overlap(&self, other: &Self) -> f64 {
        let edges = || self.edges_facing(other).chain(other.edges_facing(self));
        let separation = edges()
            .filter_map(|(edge, points)| {
                let outward = -edge.try_normalize()?.perp();
                points.map(|p| p.dot(outward)).reduce(f64::min)
            })
            .reduce(f64::max);
        // Edge normals give the depth of crossing cores, but not the distance of others.
        let distance = separation.filter(|&s| s < -1e-12).unwrap_or_else(|| {
            let distances = edges().flat_map(|(edge, points)| {
                let length = edge.length_squared().max(f64::MIN_POSITIVE);
                points.map(move |p| p.distance(edge * (p.dot(edge) / length).clamp(0.0, 1.0)))
            });
            distances.fold(f64::MAX, f64::min)
        });
        self.radius + other.radius - distance
    }
}

fn deepest_overlap(script: &Script, poses: &[Option<DAffine2>], joined: &HashSet<[usize; 2]>) -> f64 {
    let mut shapes = Vec::new();
    for (i, (body, pose)) in script.bodies.iter().zip(poses).enumerate() {
        if let (Role::Solid | Role::Chassis, Some(pose)) = (body.role, pose) {
            let pieces = body.colliders.iter().flat_map(|g| Convex::pieces(g, *pose));
            shapes.extend(pieces.map(|piece| (piece.bounds(), i, piece)));
        }
    }
    shapes.sort_by(|a, b| a.0[0].x.total_cmp(&b.0[0].x));

    let is_dynamic = |body: usize| script.bodies[body].motion == Motion::Dynamic;
    let are_chassis = |bodies: [usize; 2]| bodies.iter().all(|&body| script.bodies[body].role == Role::Chassis);
    let collide =
        |a, b| a != b && (is_dynamic(a) || is_dynamic(b)) && !joined.contains(&[a, b]) && !are_chassis([a, b]);
    let mut deepest = 0.0f64;
    for (i, ([min, max], body, shape)) in shapes.iter().enumerate() {
        let beside = shapes[i + 1..].iter().take_while(|s| s.0[0].x <= max.x);
        for ([other_min, other_max], other_body, other) in beside {
            if other_min.y <= max.y && min.y <= other_max.y && collide(*body, *other_body) {
                deepest = deepest.max(shape.overlap(other));
            }
        }
    }
    deepest
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::engines::BodyState;
    use crate::scenes::Scene;
    use crate::script::Body;

    /// The quality of the bodies that exist before the first step.
    fn measure_as_built(script: Script) -> Quality {
        let script = script.run_for(1);
        let mut sample = vec![None; script.bodies.len()];
        for action in &script.steps[0] {
            if let Action::Create(i) = *action {
                let body = &script.bodies[i];
                sample[i] = Some(BodyState { position: body.position, angle: body.angle, awake: body.awake });
            }
        }
        Quality::measure(&script, &[sample])
    }

    #[test]
    fn every_scene_starts_without_overlaps_gaps_or_escapes() {
        for (i, scene) in Scene::value_variants().iter().enumerate() {
            let quality = measure_as_built(scene.scripts().unwrap().remove(0));
            assert!(quality.overlap < 1e-5 && quality.gap < 1e-4, "scene {i}");
            assert_eq!(quality.escaped, 0, "scene {i}");
        }
    }

    #[test]
    fn overlap_is_the_shortest_move_that_parts_two_shapes() {
        let (a, b) = (Vec2::NEG_X, Vec2::X);
        let square = || Geometry::square(2.0);
        let ball = || Geometry::Circle { radius: 1.0 };
        let capsule = || Geometry::Capsule { a, b, radius: 0.5 };
        for (first, second, offset, expected) in [
            (square(), square(), [1.75, 0.5], 0.25),
            (square(), square(), [2.0, 2.5], 0.0),
            (square(), ball(), [1.3, 1.4], 0.5),
            (square(), ball(), [0.75, 0.0], 1.25),
            (ball(), ball(), [0.9, 1.2], 0.5),
            (capsule(), capsule(), [2.75, 0.0], 0.25),
            (Geometry::Segment { a, b }, square(), [0.0, 0.75], 0.25),
        ] {
            let mut script = Script::new(Region::Anywhere);
            script.create(Body::new(Motion::Static, Vec2::ZERO, [first]));
            script.create(Body::new(Motion::Dynamic, offset, [second]));
            let overlap = measure_as_built(script).overlap;
            assert!((overlap - expected).abs() < 1e-6, "{offset:?}: {overlap}");
        }
    }

    #[test]
    fn joined_bodies_have_a_gap_but_no_overlap() {
        let mut script = Script::new(Region::Disc(1.0));
        let body = |x| Body::new(Motion::Dynamic, [x, 0.0], [Geometry::square(2.0)]);
        let bodies = [0.0, 1.0].map(|x| script.create(body(x)));
        script.act(Action::Join(script.hinge(bodies, Vec2::ZERO)));
        script.bodies[1].position.x += 0.5;
        let quality = measure_as_built(script);
        assert_eq!((quality.overlap, quality.gap), (0.0, 0.5));
        assert_eq!((quality.escaped, quality.awake), (1, 2));
        assert_eq!(quality.shortfalls(&Quality::default()), ["gap", "escapes"]);
    }
}
