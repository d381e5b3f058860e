use fulcrum_render::{Framer, View};
use fulcrum_scene::Folder;
use glam::Vec2;

const ASPECT: f32 = 1.6;

fn ball(x: f32, y: f32, keys: &str) -> String {
    format!(
        "{{transform: {{position: [{x}, {y}]}}, body: {{type: dynamic, {keys}}}, colliders: [circle: {{radius: 0.5}}]}}"
    )
}

fn ground(width: f32, depth: f32) -> String {
    format!("{{colliders: [{{box: {{size: [{width}, {depth}]}}, offset: [0, {}]}}]}}", -depth / 2.0)
}

/// The views of the film's last frame and of the still, and the first entity's path.
fn frame(entities: &[&str]) -> (View, View, Vec<Vec2>) {
    let mut scene = crate::scene(entities);
    let mut framer = Framer::new(&scene, Folder::default());
    let mut path = Vec::new();
    for _ in 0..600 {
        scene.step().unwrap();
        framer.observe(&scene);
        path.push(scene.entities().next().unwrap().pose().translation);
    }
    (framer.film(&scene, ASPECT), framer.still(&scene, ASPECT), path)
}

fn shows(view: View, point: Vec2) -> bool {
    (point - view.pose.translation).abs().cmple(Vec2::new(ASPECT, 1.0) * view.height / 2.0).all()
}

#[test]
fn huge_ground_does_not_shrink_the_action() {
    for ground in [ground(5000.0, 1.0), ground(2000.0, 2000.0)] {
        let (film, still, path) = frame(&[&ball(0.0, 5.0, ""), &ground]);
        assert!(path.iter().all(|&point| shows(film, point)));
        assert!(shows(still, path[599]) && shows(still, Vec2::ZERO));
        assert!(film.height < 10.0 && still.height < 10.0, "{film:?} {still:?}");
    }
}

#[test]
fn a_body_that_falls_forever_is_let_go() {
    let (film, still, path) = frame(&[&ball(8.0, 3.0, ""), &ball(0.0, 3.0, ""), &ground(10.0, 1.0)]);
    assert!(path[599].y < -400.0 && shows(film, path[0]));
    for view in [film, still] {
        assert!(view.height < 15.0 && shows(view, Vec2::new(-5.0, 0.0)), "{view:?}");
    }
}

#[test]
fn a_high_throw_that_lands_is_shown_whole() {
    let (film, _, path) = frame(&[&ball(0.0, 1.0, "velocity: [0, 30]"), &ground(10.0, 1.0)]);
    assert!(path.iter().all(|&point| shows(film, point)));
}

#[test]
fn a_pendulum_is_shown_through_its_swing() {
    let bob = ball(5.0, 0.0, "").replacen('{', "{joints: [revolute: {anchor: [-5, 0]}], ", 1);
    let (film, _, path) = frame(&[&bob]);
    assert!(path.iter().all(|&point| shows(film, point)) && film.height < 12.0);
}

#[test]
fn with_no_scenery_the_view_follows_the_fall() {
    let (film, still, path) = frame(&[&ball(0.0, 0.0, "")]);
    assert!([film, still].iter().all(|&view| shows(view, path[599]) && view.height < 10.0));
}

#[test]
fn a_scene_where_nothing_moves_is_shown_whole() {
    let (_, still, _) = frame(&[&ground(300.0, 2.0)]);
    assert!(shows(still, Vec2::new(-150.0, -2.0)) && shows(still, Vec2::new(150.0, 0.0)));
}

#[test]
fn what_a_pivoting_static_body_sweeps_is_shown() {
    let plank = "{body: {pivot: {point: [0, 9], rate: 90}}, colliders: [box: {size: [4, 0.5]}]}";
    let resting = ball(12.0, -1.5, "");
    let floor = "{transform: {position: [12, -2.5]}, colliders: [box: {size: [2, 1]}]}";
    for entities in [&[plank][..], &[plank, &resting, floor]] {
        let (film, still, path) = frame(entities);
        assert!(path.iter().any(|point| point.y > 17.0));
        assert!(path.iter().all(|&point| shows(film, point) && shows(still, point)), "{film:?} {still:?}");
    }
}

#[test]
fn a_camera_shows_its_whole_frame_and_anchored_things_keep_to_their_corner() {
    let scene = crate::scene(&["{camera: {height: 10}, transform: {position: [3, 4], angle: 30}, children: [
        {transform: {position: [-7, 4]}, screen_anchor: [0, 1], children: [sprite: {}]}, {sprite: {}}]}"]);
    for aspect in [0.4, 1.0, 1.6, 3.0] {
        let view = fulcrum_render::View::through_camera(&scene, aspect).unwrap();
        let list = fulcrum_render::Painter::default().draw_within(&scene, &view, aspect);
        let [anchored, middle] =
            [0, 1].map(|index| view.pose.inverse().transform_point2(list.items[index].pose.translation));
        let corner = glam::Vec2::new(-aspect, 1.0) * view.height / 2.0;
        assert!(corner.x <= -7.999 && corner.y >= 5.0, "{aspect}");
        assert!((anchored - corner).abs_diff_eq([1.0, -1.0].into(), 1e-4) && middle.length() < 1e-4, "{aspect}");
    }
}
