//! Cuts and breakables, as the tree shows them.

use fastrand::Rng;
use fulcrum_scene::{BodyType, Entity, EntityRef, EventKind, Geometry, Scene, SceneSnapshot, Settings};
use fulcrum2d::{Cut, QueryFilter, Shape, Shatter};
use glam::Vec2;

use crate::load;
use crate::support::*;

fn disc(radius: f32) -> Shape {
    Shape::circle(radius).unwrap()
}

fn cut(scene: &mut Scene, id: &str, cut: Cut) -> Vec<Entity> {
    scene.cut(find(scene, id), &cut).unwrap().unwrap().pieces
}

fn upright(x: f32) -> Cut {
    Cut::slice([[x, -50.0], [x, 50.0]])
}

/// Bodies of several parts, with joints, sensors and ornaments, under a parent that is turned, stretched and mirrored.
fn yard(rng: &mut Rng) -> Scene {
    let mut scene = stopped(&[
        "{id: ground, transform: {position: [0, -9]}, colliders: [box: {size: [40, 6]}], sprite: {size: [40, 6]}}",
        "{id: group, children: [
          {id: beam, body: {type: dynamic, mass: 7}, sprite: {size: [4, 1], offset: [0.1, 0]},
           colliders: [box: {size: [4, 1]}, {circle: {radius: 0.3}, offset: [1.5, 0], sensor: true}],
           joints: [revolute: {id: hinge, anchor: [-1.5, 0]}],
           children: [{id: knob, transform: {position: [2, 0.5], angle: 30}, colliders: [circle: {radius: 0.6}], sprite: {}},
                      {id: flag, transform: {position: [-1, 1]}, sprite: {}}, {id: paint, sprite: {clip: true}}]},
          {id: bob, transform: {position: [0, -2.5]}, body: {type: dynamic},
           colliders: [{capsule: {radius: 0.4, length: 1}, breakable: {impulse: 2, shards: 4}}],
           joints: [distance: {to: beam, to_anchor: [1, 0]}]},
          {id: cog, transform: {position: [-4, 0]}, body: {type: dynamic}, colliders: [ellipse: {size: [2, 1.4]}],
           joints: [revolute: {id: axle}, gear: {joints: [hinge, axle], ratio: 2}]},
          {id: wall, transform: {position: [4, -2]}, colliders: [{box: {size: [1, 4]}, breakable: {impulse: 3}}],
           children: [{id: lamp, transform: {position: [0, 3]}, colliders: [circle: {radius: 0.4}]}]}]}",
    ]);
    let mut transform = similar_transform(rng);
    transform.scale[0] *= if rng.bool() { 1.3 } else { 1.0 };
    edit(&mut scene, "group", |def| def.transform = transform);
    scene.play().unwrap();
    scene
}

fn meddle(scene: &mut Scene, rng: &mut Rng) {
    let mut point = || Vec2::new(between(rng, -5.0, 5.0), between(rng, -7.0, 3.0));
    let (at, to, all) = (point(), point(), QueryFilter::default());
    let entities = Vec::from_iter(scene.entities().map(|entity| entity.handle()));
    let entity = entities[rng.usize(..entities.len())];
    match rng.u32(..9) {
        0 | 1 => drop(scene.cut_all(&Cut::carve(disc(between(rng, 0.2, 1.5)), at).fall_below(3.0), all).unwrap()),
        2 | 3 => drop(scene.cut_all(&Cut::slice([at, to]), all).unwrap()),
        4 => drop(scene.cut_all(&Cut::fill(disc(0.7), at), all).unwrap()),
        5 => drop(scene.cut_all(&Cut::shatter(at, Shatter::default().shards(4).radius(1.0)), all).unwrap()),
        // Behind the scene's back, and twice, so that the second may cut what the first has made.
        6 => {
            [upright(at.x), Cut::slice([at, to])].iter().for_each(|it| _ = scene.world_mut().unwrap().cut_all(it, all))
        }
        7 => scene.edit(entity, |def| def.colliders.iter_mut().for_each(|it| it.friction += 0.1)).unwrap(),
        _ => {
            let mut transform = scene.entity(entity).unwrap().transform();
            transform.position[1] += 0.05;
            scene.set_transform(entity, transform).unwrap();
        }
    }
}

/// The engine and the components must say the same.
fn assert_in_step(scene: &Scene, case: &str) {
    let world = scene.world().unwrap();
    for collider in world.colliders() {
        let entity = scene.entity(scene.entity_of_collider(collider.id()).expect(case)).unwrap();
        assert!(entity.collider_ids().contains(&collider.id()), "{case}");
        assert_eq!(entity.owner(), scene.entity_of_body(collider.body()), "{case}");
    }
    for joint in world.joints() {
        let (holder, index) = scene.entity_of_joint(joint.id()).expect(case);
        assert!(scene.entity(holder).unwrap().joint_id(index).is_some(), "{case}");
    }
    // Written out and built anew, each body covers the same place and each joint holds the same points.
    let mut file = scene.to_file();
    let mut live = scene.entities();
    let mut open = Vec::from_iter(file.entities.iter_mut().rev());
    while let Some(def) = open.pop() {
        let (entity, mut index) = (live.next().unwrap(), 0..);
        def.joints.retain(|_| entity.joint_id(index.next().unwrap()).is_some());
        open.extend(def.children.iter_mut().rev());
    }
    let copy = Scene::start(&file, &Settings::default()).unwrap_or_else(|error| panic!("{case}: {error}"));
    let is_even = view(scene, "group").stretch().x_axis.length() == view(scene, "group").stretch().y_axis.length();
    for (old, new) in scene.entities().zip(copy.entities()).filter(|(old, _)| old.is_active() && is_even) {
        let case = format!("{case}, {old:?}");
        for (&a, &b) in old.collider_ids().iter().zip(new.collider_ids()) {
            let [a, b] = [world.collider(a).unwrap(), copy.world().unwrap().collider(b).unwrap()].map(|it| it.bounds());
            assert!(a.min.abs_diff_eq(b.min, 2e-3) && a.max.abs_diff_eq(b.max, 2e-3), "{case}: {a:?} {b:?}");
        }
        let mass = |entity: EntityRef| entity.body().map_or(0.0, |body| body.mass());
        assert!((mass(old) - mass(new)).abs() <= 1e-3 * (0.1 + mass(old)), "{case}: {} {}", mass(old), mass(new));
        let anchors = |it: EntityRef| Vec::from_iter((0..it.def().joints.len()).filter_map(|i| it.joint_anchors(i)));
        // A joint that has no `to_anchor` is closed where it is built.
        let ends = 1 + usize::from(old.def().joints.iter().any(|joint| joint.to_anchor.is_some()));
        for (a, b) in anchors(old).into_iter().zip(anchors(new)) {
            assert!((0..ends).all(|end| a[end].abs_diff_eq(b[end], 2e-3)), "{case}: {a:?} {b:?}");
        }
    }
}

#[test]
fn after_any_cuts_the_components_say_what_the_engine_holds_and_snapshots_go_on_alike() {
    let mut pieces = 0;
    for seed in 0..std::env::var("FULCRUM_CUT_SEEDS").map_or(16, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let mut scene = yard(&mut rng);
        for round in 0..12 {
            let case = format!("seed {seed}, round {round}");
            meddle(&mut scene, &mut rng);
            let (snapshot, mut twin) = (scene.snapshot().unwrap(), Scene::new());
            let read = SceneSnapshot::from_bytes(&snapshot.to_bytes().unwrap()).expect(&case);
            twin.restore(if round % 3 == 0 { &snapshot } else { &read }).unwrap();
            for scene in [&mut scene, &mut twin] {
                scene.step().unwrap();
                pieces += scene.cuts().map(|cut| cut.pieces.len()).sum::<usize>();
                meddle(scene, &mut rng.clone());
                steps(scene, 6);
            }
            assert_eq!((hash(&twin), twin.to_file()), (hash(&scene), scene.to_file()), "{case}");
            assert_in_step(&scene, &case);
            rng.u64(..);
        }
    }
    assert!(pieces > 100, "{pieces}");
}

#[test]
fn a_piece_shows_its_own_part_of_the_sprite_under_any_transform() {
    for seed in 0..20 {
        let mut scene = stopped(&["{id: cake, name: Cake, color: red, properties: {worth: 3}, body: {type: dynamic},
            colliders: [{box: {size: [4, 2]}, friction: 0.9}], sprite: {size: [4, 2], offset: [0.5, 0], angle: 10},
            children: [{id: left, transform: {position: [-1.5, 1]}, sprite: {}}, {id: right, transform: {position: [1.5, 1]}, sprite: {}}]}"]);
        edit(&mut scene, "cake", |def| def.transform = similar_transform(&mut Rng::with_seed(seed)));
        scene.play().unwrap();
        let frame_of = |it: EntityRef| it.world_transform() * it.def().sprite.as_ref().unwrap().frame(None, 1.0);
        let [cake, left, right] = ["cake", "left", "right"].map(|id| frame_of(view(&scene, id)));
        let stroke = [-3.0, 3.0].map(|y| view(&scene, "cake").world_transform().transform_point2(Vec2::new(0.7, y)));
        let [piece] = cut(&mut scene, "cake", Cut::slice(stroke))[..] else { panic!("{seed}") };

        let (piece, parent) = (scene.entity(piece).unwrap(), view(&scene, "cake"));
        for (entity, before) in
            [(piece, cake), (parent, cake), (view(&scene, "left"), left), (view(&scene, "right"), right)]
        {
            assert!(frame_of(entity).abs_diff_eq(before, 1e-4), "seed {seed}: {entity:?}");
            assert_eq!(entity.def().sprite.as_ref().unwrap().clip, before == cake);
        }
        assert_eq!(
            [view(&scene, "left").parent(), view(&scene, "right").parent()],
            [parent, piece].map(|it| Some(it.handle()))
        );
        let (new, old) = (piece.def(), parent.def());
        assert_eq!((&new.id, &new.name, new.color, &new.properties), (&None, &old.name, old.color, &old.properties));
        assert_eq!((new.colliders[0].friction, piece.sibling_index()), (0.9, 1));
    }
}

#[test]
fn a_crater_is_a_hole_in_the_collider_and_stop_fills_it_in() {
    let mut scene = stopped(&["{id: ground, colliders: [box: {size: [20, 10]}]}"]);
    let before = scene.to_file();
    assert!(scene.cut(find(&scene, "ground"), &upright(0.0)).unwrap_err().to_string().contains("not playing"));
    scene.play().unwrap();
    assert_eq!(scene.cut(find(&scene, "ground"), &Cut::carve(disc(1.0), [0.0, 9.0])).unwrap(), None);
    assert_eq!(cut(&mut scene, "ground", Cut::carve(disc(2.0), [3.0, 0.0])), []);
    let Geometry::Polygon(polygon) = &view(&scene, "ground").def().colliders[0].geometry else { panic!() };
    assert_eq!((polygon.points.len(), polygon.holes.len()), (4, 1));
    scene.stop();
    assert_eq!(scene.to_file(), before);
}

#[test]
fn joints_move_to_the_piece_that_holds_them_and_outlive_the_parent() {
    let mut scene = playing(&[
        "{id: bar, body: {type: dynamic}, colliders: [box: {size: [6, 0.4]}], joints: [revolute: {id: pin, anchor: [2.5, 0]}]}",
        "{id: bob, transform: {position: [2, -2]}, body: {type: dynamic}, colliders: [circle: {radius: 0.2}],
          joints: [distance: {id: rope, to: bar, to_anchor: [2, 0]}]}",
    ]);
    let piece = cut(&mut scene, "bar", upright(1.0))[0];
    scene.despawn(find(&scene, "bar")).unwrap();
    assert_eq!(scene.find_joint("pin"), Some((piece, 0)));
    assert_eq!(view(&scene, "bob").def().joints[0].to.as_deref(), scene.entity(piece).unwrap().id());
    edit(&mut scene, "bob", |def| def.joints[0].break_force = Some(1e6));
    steps(&mut scene, 120);
    assert_at(scene.entity(piece).unwrap().joint_anchors(0).unwrap()[0], [2.5, 0.0], 0.01);
    let [this, other] = view(&scene, "bob").joint_anchors(0).unwrap();
    assert!((this.distance(other) - 2.0).abs() < 0.01);
    scene.despawn(piece).unwrap();
    assert_eq!(scene.world().unwrap().joints().count(), 0);
}

#[test]
fn what_breaks_hears_of_it_once_and_is_then_removed() {
    for body in ["", "body: {type: dynamic, gravity_scale: 0},", "body: {type: kinematic},"] {
        let mut scene = playing(&[
            &format!("{{id: pane, transform: {{position: [3, 0]}}, {body} colliders: [{{box: {{size: [0.2, 2]}}, breakable: {{impulse: 1, shards: 5}}}}],
                children: [{{id: bird, transform: {{position: [0, 9]}}, body: {{type: dynamic}}, colliders: [circle: {{radius: 0.2}}]}}]}}"),
            "{id: shot, body: {type: dynamic, velocity: [30, 0]}, colliders: [{circle: {radius: 0.2}, density: 50}]}",
        ]);
        script(&mut scene, "pane", "fn update() { this.velocity; }
            fn on_cut(cut) { print(`${cut.pieces.len()} ${cut.is_destroyed} ${cut.other} ${round(this.position.x)} ${cut.pieces[0].name}`); }");
        let (pane, mut events) = (find(&scene, "pane"), Vec::new());
        for _ in 0..20 {
            scene.step().unwrap();
            events.extend(scene.events().filter(|event| event.kind == EventKind::Cut));
        }
        assert_eq!(prints(&mut scene), ["5 true shot 3.0 pane"], "{body}");
        assert_eq!((scene.find("pane"), view(&scene, "bird").parent(), events.len(), scene.len()), (None, None, 5, 7));
        for event in events {
            let shard = scene.entity(event.b.unwrap().body).unwrap();
            assert_eq!(
                (event.a.unwrap().body, shard.body_type(), &shard.def().script),
                (pane, BodyType::Dynamic, &None)
            );
            assert_eq!(shard.def().colliders[0].breakable, None);
        }
        assert!(position(&scene, "shot").x > 8.0 && (position(&scene, "bird").x - 3.0).abs() < 0.01);
    }
}

#[test]
fn a_physics_root_can_be_cut_to_nothing_and_filled_no_more() {
    for body in ["", "body: {},"] {
        let mut scene =
            playing(&[&format!("{{id: root, physics_root: {{}}, {body} colliders: [box: {{size: [2, 2]}}]}}")]);
        let shards = cut(&mut scene, "root", Cut::shatter([0.0, 0.0], Shatter::default()));
        steps(&mut scene, 3);
        assert_eq!((view(&scene, "root").children(), view(&scene, "root").is_active()), (&shards[..], true));
        assert!(scene.cut(find(&scene, "root"), &Cut::fill(disc(1.0), [0.0, 0.0])).is_err());
        assert!(SceneSnapshot::from_bytes(&scene.snapshot().unwrap().to_bytes().unwrap()).is_ok());
    }
}

fn run(code: &str) -> Scene {
    let mut scene = playing(&[
        "{id: slab, colliders: [box: {size: [8, 2]}]}",
        "{id: jar, transform: {position: [0, 4]}, body: {type: dynamic, gravity_scale: 0},
          colliders: [{box: {size: [2, 2]}, filter: {category: 2}, breakable: {impulse: 5, shards: 3}}]}",
        "{id: hand}",
    ]);
    script(&mut scene, "hand", &format!(r#"fn start() {{ let slab = find("slab"); let jar = find("jar"); {code} }}"#));
    scene.step().unwrap();
    scene
}

#[test]
fn scripts_make_every_kind_of_cut() {
    for (code, printed) in [
        ("print(slice([[1, -9], vec(0.5, 9)]).len());", "2"),
        ("print(slice([[1, -9], [0.5, 9]], #{mask: 2})[0].name);", "jar"),
        ("print(slab.slice([[3, -9], [3, 9]], #{fall_below: 2.5})[0].is_dynamic);", "true"),
        ("print(slab.slice([[3, -9], [3, 9]], #{fall_below: 1.5})[0].is_dynamic);", "false"),
        ("carve(1, [0, 0]); print(entities_at([0.9, 0]).len() + entities_at([1.1, 0]).len());", "1"),
        ("print(jar.carve(#{box: #{size: [9, 0.5]}, angle: 90}, [0, 4]).len()); ", "1"),
        ("jar.carve(#{box: #{size: [9, 1]}}, [0, 5], #{dust: 0}); print(round(jar.mass));", "3.0"),
        ("slab.fill(1, [4, 1]); print(entities_at([4.5, 1.5])[0]);", "slab"),
        ("print(`${jar.shatter([0, 4], #{shards: 6, seed: 2}).len()} ${jar.enabled}`);", "6 false"),
        ("print(shatter([3, 1], #{radius: 1}).len() > 2 && slab.enabled);", "true"),
        (r#"explode([0, 2.5], 3, 50, #{by_width: true, max_speed: 4}); print(find_all("jar").len());"#, "3"),
        ("explode([0, -2], 9, 50, #{blocked: true}); print(jar.velocity);", "vec(0, 0)"),
    ] {
        assert_eq!(prints(&mut run(code)), [printed], "{code}");
    }
}

#[test]
fn a_cut_that_a_script_gets_wrong_is_named_and_changes_nothing() {
    let untouched = hash(&run(""));
    for (code, cause) in [
        ("carve(-1, [0, 0]);", "radius"),
        (r#"carve("big", [0, 0]);"#, "`shape` must be a radius, or a map"),
        ("carve(#{segment: #{points: [[0, 0], [1, 1]]}}, [0, 0]);", "area"),
        ("carve(#{boxx: #{}}, [0, 0]);", "`box`"),
        ("carve(1, [0, 0], #{fall_bellow: 1});", "`fall_below`"),
        ("slab.carve(1, [0, 0], #{mask: 1});", "unknown option `mask`"),
        ("carve(1, [0, 0], #{dust: -1});", "dust"),
        ("slice([[0, 0]]);", "slice(points)"),
        ("slice([[0, 0], 3]);", "an array of points"),
        ("jar.shatter([0, 4], #{shards: 257});", "from 1 to 256"),
        ("jar.shatter([0, 4], #{shards: -1});", "from 1 to 256"),
        ("this.fill(1, [0, 0]);", "no body"),
        ("explode([0, 3], 3, 50, #{max_speed: 0});", "speed"),
    ] {
        let mut scene = run(code);
        let message = scene.take_script_messages().pop().expect(code).to_string();
        assert!(message.contains(cause), "{code}: {message}");
        assert_eq!(hash(&scene), untouched, "{code}");
    }
}

#[test]
fn an_older_script_may_have_a_function_of_its_own_with_the_hook_s_name() {
    let mut scene = playing(&["{id: hand}"]);
    script(&mut scene, "hand", "fn on_cut(a, b) { a + b } fn start() { print(on_cut(1, 2)); }");
    scene.step().unwrap();
    assert_eq!(prints(&mut scene), ["3"]);
}

#[test]
fn a_breakable_that_makes_no_sense_is_refused_at_its_key() {
    for (collider, cause) in [
        ("circle: {radius: 1}, breakable: {impulse: -1}", "`impulse` must be zero or more"),
        ("circle: {radius: 1}, breakable: {impulse: 1, shards: 0}", "`shards` must be from 1 to 256"),
        ("circle: {radius: 1}, breakable: {}", "impulse"),
        ("circle: {radius: 1}, sensor: true, breakable: {impulse: 1}", "`breakable` is for solid colliders"),
        ("segment: {points: [[0, 0], [1, 0]]}, breakable: {impulse: 1}", "`breakable` is for solid colliders"),
    ] {
        let error = load(&format!("fulcrum: 1\nentities:\n- colliders: [{{{collider}}}]")).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(":3:"), "{error}");
    }
}
