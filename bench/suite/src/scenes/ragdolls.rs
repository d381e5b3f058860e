//! Ragdolls rain on tiled floors.

use std::collections::VecDeque;
use std::ops::Range;

use fastrand::Rng;
use fulcrum2d::Vec2;

use super::between;
use crate::script::Motion::{Dynamic, Static};
use crate::script::{Action, Body, Geometry, Hinge, Region, Script};

const POPULATION: usize = 1000;
const DROPS_PER_STEP: usize = 4;
const FLOORS: usize = 5;
const COLUMNS: usize = 40;
const FLOOR_SPACING: f32 = 15.0;

/// A capsule that hangs from its parent by its first end.
struct Bone {
    parent: Option<usize>,
    ends: [Vec2; 2],
    radius: f32,
    /// Radians either way.
    swing: f32,
}

/// A figure seen from the front. Only bones that share a hinge overlap.
fn skeleton() -> Vec<Bone> {
    let bone = |parent, ends: [[f32; 2]; 2], radius, swing| Bone { parent, ends: ends.map(Vec2::from), radius, swing };
    let mut bones = vec![
        bone(None, [[0.0, -0.05], [0.0, 0.15]], 0.12, 0.0),
        bone(Some(0), [[0.0, 0.2], [0.0, 0.45]], 0.13, 0.4),
        bone(Some(1), [[0.0, 0.66], [0.0, 0.76]], 0.1, 0.6),
    ];
    for side in [-1.0, 1.0] {
        let [thigh, arm] = [bones.len(), bones.len() + 2];
        let mirrored = |ends: [[f32; 2]; 2]| ends.map(|[x, y]| [side * x, y]);
        bones.extend([
            bone(Some(0), mirrored([[0.1, -0.12], [0.16, -0.5]]), 0.07, 0.9),
            bone(Some(thigh), mirrored([[0.16, -0.54], [0.18, -0.9]]), 0.06, 1.2),
            bone(Some(1), mirrored([[0.17, 0.47], [0.42, 0.4]]), 0.05, 1.2),
            bone(Some(arm), mirrored([[0.45, 0.39], [0.7, 0.32]]), 0.045, 1.4),
        ]);
    }
    bones
}

fn drop_ragdoll(script: &mut Script, bones: &[Bone], origin: Vec2, angle: f32) -> Range<usize> {
    let first = script.bodies.len();
    let place = |point: Vec2| origin + Vec2::from_angle(angle).rotate(point);
    for bone in bones {
        let center = bone.ends[0].midpoint(bone.ends[1]);
        let [a, b] = bone.ends.map(|end| end - center);
        let radius = bone.radius;
        let body =
            script.create(Body { angle, ..Body::new(Dynamic, place(center), [Geometry::Capsule { a, b, radius }]) });
        if let Some(parent) = bone.parent {
            script.act(Action::Join(Hinge {
                limits: Some([-bone.swing, bone.swing]),
                ..script.hinge([first + parent, body], place(bone.ends[0]))
            }));
        }
    }
    first..script.bodies.len()
}

pub fn script() -> Script {
    let mut rng = Rng::with_seed(1);
    let x = -70.0..70.0;
    let mut script = Script::new(Region::Above { floor: 0.0, x });
    for floor in 0..FLOORS {
        let tile = |i: i8| Geometry::rectangle([1.0, 1.0], [f32::from(i) + 0.5, -0.5]);
        let height = FLOOR_SPACING * floor as f32;
        script.create(Body::new(Static, [0.0, height], (-70..70).map(tile)));
    }

    // Each place gets a ragdoll in turn, by when the last has fallen clear.
    let bones = skeleton();
    let mut places = (0..COLUMNS * FLOORS).cycle();
    let mut living = VecDeque::new();
    for _ in 0..600 {
        for place in places.by_ref().take(DROPS_PER_STEP) {
            if living.len() == POPULATION {
                for body in living.pop_front().into_iter().flatten() {
                    script.act(Action::Remove(body));
                }
            }
            let x = 3.0 * (place / FLOORS) as f32 - 58.5 + between(&mut rng, -0.4, 0.4);
            let y = FLOOR_SPACING * (place % FLOORS) as f32 + 7.0;
            let angle = between(&mut rng, -1.5, 1.5);
            living.push_back(drop_ragdoll(&mut script, &bones, Vec2::new(x, y), angle));
        }
        script.step();
    }
    script
}
