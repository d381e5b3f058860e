//! Stopping with the bodies left where they are.

use fastrand::Rng;

use crate::support::{assert_at, between, playing, position, steps, view};

#[test]
fn what_had_come_to_rest_on_its_joints_stays_there() {
    let joints = [
        "revolute: {anchor: [-1, 0], limits: [-30, 30]}",
        "revolute: {anchor: [-1, 0], spring: {hertz: 1, damping_ratio: 1}}",
        "prismatic: {axis: [0.3, 1], limits: [-1, 1]}",
        "prismatic: {axis: [0, 1], spring: {hertz: 0.8, damping_ratio: 1}}",
        "wheel: {spring: {hertz: 0.8, damping_ratio: 1}}",
        "distance: {to_anchor: [0, 3], spring: {hertz: 0.8, damping_ratio: 1}}",
        "weld: {anchor: [-1, 0], spring: {hertz: 1, damping_ratio: 1}, linear_spring: {hertz: 1, damping_ratio: 1}}",
    ];
    for (seed, joint) in (0..6).flat_map(|seed| joints.map(|joint| (seed, joint))) {
        let mut rng = Rng::with_seed(seed);
        let (angle, scale) = (between(&mut rng, -20.0, 20.0), if seed % 2 == 0 { 1.0 } else { -1.5 });
        let joint = if seed < 3 { joint.into() } else { joint.replacen('{', "{to: post, ", 1) };
        let mut scene = playing(&[
            "{id: post, transform: {angle: 10}, body: {}}",
            &format!(
                "{{id: a, transform: {{angle: {angle}, scale: [{scale}, 1.5]}}, joints: [{joint}], colliders: [box: {{size: [2, 0.2]}}],
                  body: {{type: dynamic, linear_damping: 3, angular_damping: 3, can_sleep: false}}}}"
            ),
        ]);
        steps(&mut scene, 900);
        let rested = view(&scene, "a").pose();
        assert!(rested.translation.length() > 0.02, "{joint}");
        scene.stop_keeping_poses();
        scene.play().unwrap();
        steps(&mut scene, 120);
        assert_at(position(&scene, "a"), rested.translation, 0.01);
        assert_at(view(&scene, "a").pose().x_axis, rested.x_axis, 0.01);
    }
}
