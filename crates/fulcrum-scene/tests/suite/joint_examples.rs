//! The examples of joints show what they are meant to.

use fulcrum_scene::{EventKind, Scene};
use fulcrum2d::JointKind;

use crate::joints::body;

/// Runs an example, and calls `watch` after each step.
fn play(text: &str, steps: u32, mut watch: impl FnMut(&Scene)) -> Scene {
    let mut scene = crate::load(text).unwrap();
    for _ in 0..steps {
        scene.step().unwrap();
        watch(&scene);
    }
    scene
}

fn widest_hinge(scene: &Scene) -> f32 {
    let hinges = scene.world().unwrap().joints().filter(|joint| matches!(joint.kind(), JointKind::Revolute(_)));
    hinges.map(|hinge| hinge.length()).fold(0.0, f32::max)
}

#[test]
fn the_car_crosses_the_hills_on_its_wheels() {
    let mut highest = 0f32;
    let scene = play(include_str!("../../../../examples/car.scene.yaml"), 600, |scene| {
        let car = body(scene, "car");
        assert!(car.angle().abs() < 1.0, "tipped at {}", car.position());
        highest = highest.max(car.position().y);
    });
    assert!(highest > 3.0 && body(&scene, "car").position().x > 60.0);
}

#[test]
fn the_bridge_holds_the_crate_and_breaks_under_the_boulder() {
    let mut broke = false;
    let scene = play(include_str!("../../../../examples/bridge.scene.yaml"), 400, |scene| {
        if scene.events().any(|event| matches!(event.kind, EventKind::JointBroken(_))) && !broke {
            broke = true;
            assert!(body(scene, "boulder").position().x < 6.0 && body(scene, "crate").position().y > -1.5);
        }
    });
    assert!(broke && body(&scene, "boulder").position().y < -3.0);
}

#[test]
fn the_ragdoll_tumbles_down_in_one_piece_and_comes_to_rest_within_its_limits() {
    let scene = play(include_str!("../../../../examples/ragdoll.scene.yaml"), 400, |scene| {
        // The thinnest limb has a radius of 63 mm, so no gap shows.
        assert!(widest_hinge(scene) < 0.05);
    });
    for joint in scene.world().unwrap().joints() {
        let JointKind::Revolute(hinge) = joint.kind() else { panic!() };
        let [least, most] = hinge.limits.unwrap();
        assert!((least - 0.02..most + 0.02).contains(&joint.angle()));
    }
    assert!(body(&scene, "chest").position().y < 1.5);
}

#[test]
fn the_wrecking_ball_fells_the_tower_without_stretching_its_chain() {
    let scene = play(include_str!("../../../../examples/wrecking-ball.scene.yaml"), 400, |scene| {
        let reach = body(scene, "ball").position().distance([0.0, 10.0].into());
        assert!(reach < 8.2 * 1.01, "{reach} at step {}", scene.steps());
    });
    let tower = scene.entity(scene.find("tower").unwrap()).unwrap();
    // It stood 7.2 m high.
    assert!(tower.subtree().filter_map(|part| part.body()).all(|part| part.position().y < 7.2 / 2.0));
}

#[test]
fn the_weight_lifts_the_rack_and_the_gears_stay_in_mesh() {
    let mut highest = 0f32;
    play(include_str!("../../../../examples/pulley.scene.yaml"), 300, |scene| {
        let joint = |id| {
            let (entity, index) = scene.find_joint(id).unwrap();
            scene.world().unwrap().joint(scene.entity(entity).unwrap().joint_id(index).unwrap()).unwrap()
        };
        let (travel, pinion) = (joint("slide").translation(), joint("pinion-axle").angle());
        assert!((travel - 0.8 * pinion).abs() < 0.01 && (pinion + 2.0 * joint("wheel-axle").angle()).abs() < 0.01);
        assert!(travel + body(scene, "weight").position().y > 4.0 - 0.01, "the rope stretched");
        highest = highest.max(travel);
    });
    assert!(highest > 3.3);
}
