//! What each family of script calls does.

use fulcrum_scene::{Color, Scene};
use fulcrum2d::DebugFlags;

use crate::support::{FLOOR, assert_at, playing, position, prints, script, steps, view};

const BALL: &str =
    "{id: a, transform: {position: [0, 2]}, body: {type: dynamic, mass: 2}, colliders: [circle: {radius: 0.5}]}";

const CHECKS: &str = r#"
    fn same(a, b) { if a != b { throw `${a} is not ${b}`; } }
    fn near(a, b) {
        let off = if type_of(a) == "vector" { (a - b).length } else { abs(a - b) };
        if !(off < 0.002) { throw `${a} is not near ${b}`; }
    }"#;

/// Runs a script on the entity `a`. It must end by printing `done`.
#[track_caller]
fn run(entities: &[&str], count: u32, text: &str) -> Scene {
    let mut scene = playing(entities);
    script(&mut scene, "a", &format!("{text}{CHECKS}"));
    steps(&mut scene, count);
    assert_eq!(prints(&mut scene), ["done"]);
    scene
}

#[test]
fn math_is_in_degrees_and_takes_whole_numbers() {
    let text = r#"const V = vec(3, 4); const LIMIT = 1;
    fn start() {
        near(sin(30), 0.5); same(cos(90), 0.0); near(tan(45), 1); near(atan(1, -1), 135); near(atan(1), 45);
        near(asin(1) + acos(-1), 270); same(direction(-90), vec(0, -1)); same(pow(2, 10), 1024.0); near(ln(exp(2)), 2);
        same([floor(-1.5), ceiling(1.2), round(2.5), sqrt(9)], [-2.0, 2.0, 3.0, 3.0]); same(to_int(-2.9), -2);
        same([clamp(5, 0, 3), clamp(-1, 0, 3), clamp(2, 0, 3)], [3, 0, 2]); same(lerp(V, [5, 0], 0.5), vec(4, 2));
        same(V.length, 5.0); same(V.rotated(90), vec(-4, 3)); near(V.normalized(), [0.6, 0.8]); same(V.dot([1, 1]), 7.0);
        same(V.cross([1, 0]), -4.0); same(-V + 2 * V - V / 2, V * 0.5); same(vec(0, 2).angle, 90.0);
        let v = V; v.x += 1; v *= 2; same(`${v} ${[this]}`, "vec(8, 8) [a]"); same(V.x, 3.0);
        same([1, 2, 3].filter(|x| x > LIMIT), [2, 3]); same(max(1, 2.5), 2.5); same(this == (), false);
        print("done");
    }"#;
    run(&[BALL], 1, text);
}

#[test]
fn values_of_every_type_print_with_their_line() {
    let mut scene = playing(&[BALL]);
    script(
        &mut scene,
        "a",
        "fn start() {\nprint(1);\nprint(1.5);\nprint(true);\nprint(());\nprint('c');\nprint([1]);\nprint(#{k: 1});\nprint(this);\nprint(vec(1, 2));\ndebug(7);\n}",
    );
    steps(&mut scene, 1);
    let lines = scene
        .take_script_messages()
        .into_iter()
        .map(|line| (line.diagnostic.position.unwrap().0, line.diagnostic.message));
    let expected = ["1", "1.5", "true", "", "c", "[1]", "#{\"k\": 1}", "a", "vec(1, 2)", "7"].map(String::from);
    assert_eq!(Vec::from_iter(lines), Vec::from_iter((2..).zip(expected)));
}

#[test]
fn state_lasts_and_can_be_changed_in_place() {
    let text = r#"
    fn start() { this.state.n = 0; this.state.list = []; this.state.deep = #{at: vec(1, 2), who: [this]}; }
    fn update() {
        this.state.n += 1; this.state.list.push(steps()); this.state.deep.at.x += 1; let floor = find("floor"); floor.state["a b"] = 'x';
        if steps() == 2 {
            same(this.state.n, 3); same(this.state.list, [0, 1, 2]); same(this.state.deep, #{at: vec(4, 2), who: [this]});
            same(find("floor").state["a b"], 'x'); same(this.state.list.shift(), 0); same(this.state.list.len, 2);
            this.state.n = (); same(this.state.n ?? "unset", "unset"); near(time(), 2.0 / 60);
            print("done");
        }
    }"#;
    run(&[FLOOR, BALL], 3, text);
}

#[test]
fn bodies_are_pushed_and_launched() {
    let text = r#"fn update() {
        if steps() == 0 {
            set_gravity([0, 0]); same(gravity(), vec(0, 0)); same(this.mass, 2.0); same(this.is_dynamic, true);
            this.apply_impulse([4, 0]); near(this.velocity, [2, 0]);
            this.apply_impulse([0, 1], [1, 2]); near(this.spin, 180 / PI() / this.inertia);
            this.spin = 0; this.apply_angular_impulse(this.inertia * PI()); near(this.spin, 180);
            near(this.velocity_at([1, 2]), [2, 0.5 + PI()]);
            this.launch([0, 9], 3); near(this.angle, 90); near(this.velocity, [0, 3]);
            this.apply_force([60, 0]); this.apply_force([60, 0], this.center_of_mass); this.apply_torque(this.inertia * PI());
        } else {
            near(this.velocity, [1, 3]); near(this.spin, 3); same(this.accuracy, "soft");
            explode(this.position - vec(1, 0), 5, 10); same(this.velocity.x > 3, true);
            print("done");
        }
    }"#;
    run(&[BALL], 2, text);
}

#[test]
fn static_bodies_are_driven_and_reading_them_disturbs_nothing() {
    let text = r#"fn update() {
        if steps() == 0 { this.turn_about([0, 1], 90); }
        if steps() == 1 { near(this.position, [1, 1]); near(this.angle, 90); this.move_to([2, 0], 0); }
        if steps() == 2 { near(this.position, [2, 0]); this.spin_about([0, 0], 90); }
        this.velocity.normalized(); this.position.dot([1, 0]);
        if steps() == 62 { near(this.position, [0, 2]); print("done"); }
    }"#;
    run(&["{id: a, body: {}, colliders: [box: {size: [1, 1]}]}"], 63, text);
}

#[test]
fn places_are_in_the_physics_root_and_templates_spawn_there() {
    let root = "{id: root, physics_root: {}, transform: {position: [100, 0]}, children: [
        {id: arm, transform: {position: [10, 0], angle: 90, scale: [2, 2]}, children: [
          {id: a, transform: {position: [3, 1]}, properties: {tags: [x, 2], speed: 1.5}},
          {id: shot, enabled: false, body: {type: kinematic}, children: [{name: tip}]}]}]}";
    let text = r#"fn start() {
        near(this.position, [8, 6]); near(this.angle, 90); near(this.local_position, [3, 1]); near(pointer(), [-100, 0]);
        near(this.world_point([1, 0]), [8, 8]); near(this.local_point([8, 8]), [1, 0]); same(scene_pointer(), vec(0, 0));
        this.position.x = 10; near(this.local_position, [3, 0]); this.angle = 0; near(this.local_angle, -90);
        same(this.property("tags"), ["x", 2]); same(this.property("no", 4), 4); same(world_property("no"), ());
        let shot = spawn_from(find("shot"), [1, 2], 30);
        near(shot.position, [1, 2]); near(shot.angle, 30); same(shot.parent, this.parent); same(shot.name, "shot");
        same(find_all("shot"), [shot]); same(shot.child("tip"), shot.children[0]);
        shot.parent = find("root"); near(shot.local_position, [1, 2]); near(shot.scale, [2, 2]);
        shot.state.hp = 1; shot.remove(); shot.remove(); same([shot.exists, shot.name, shot.state.hp], [false, (), ()]);
        same(create(#{id: "made", transform: #{position: vec(5, 5)}}).parent, find("root"));
        this.parent.local_angle = 0; let template = find("shot"); template.enabled = true;
        print("done");
    }"#;
    let scene = run(&[root], 1, text);
    assert_at(position(&scene, "made"), [5.0, 5.0], 0.0);
    assert_at(position(&scene, "a"), [16.0, 0.0], 1e-4);
    assert!(view(&scene, "shot").is_active());
}

#[test]
fn looks_and_any_other_keys_can_be_set() {
    let text = r##"fn start() {
        this.text = "hi"; this.color = "teal"; same([this.text, this.color], ["hi", "#008080"]);
        this.set(#{body: #{gravity_scale: 0, mass: ()}, sprite: #{flip_x: true}}); near(this.mass, PI() / 4);
        set_debug("all", true); set_debug("bounds", false); same([debug_shows("shapes"), debug_shows("all")], [true, false]);
        print("done");
    }"##;
    let scene = run(&[BALL], 5, text);
    let def = view(&scene, "a").def();
    assert_eq!(def.text.as_ref().unwrap().color, Some(Color::hex(0x008080)));
    assert!(def.sprite.as_ref().unwrap().flip_x && scene.world_settings().debug.contains(DebugFlags::CENTERS));
    assert_at(position(&scene, "a"), [0.0, 2.0], 0.0);
}

#[test]
fn joints_are_made_tuned_broken_and_removed() {
    let text = r#"
    fn start() {
        this.state.hinge = this.add_joint("revolute", #{to: find_all("post")[0], motor: #{max_torque: 100}});
        this.state.hinge.set(#{motor: #{speed: 90}});
    }
    fn update() {
        let hinge = this.state.hinge;
        if steps() == 30 {
            near(hinge.angle / 45, 1); near(hinge.force / 20, [0, 1]); near(this.position, [0, 2]);
            hinge.remove(); hinge.remove(); same(hinge.exists, false);
            same(this.add_joint("weld", #{id: "weak", break_force: 1}), find_joint("weak"));
        }
    }
    fn on_joint_break(other) { same(other, ()); same(find_joint("weak")?.exists ?? false, false); print("done"); }"#;
    let scene = run(&[BALL, "{name: post, body: {}}"], 60, text);
    assert!(position(&scene, "a").y < 1.5);
}

#[test]
fn rays_and_points_find_bodies() {
    let zone = "{id: zone, transform: {position: [0, 1]}, colliders: [{box: {size: [1, 0.2]}, sensor: true}]}";
    let text = r#"fn start() {
        let hit = cast_ray([0, 5], [0, -5]); same(hit.other, this); near(hit.distance, 2.5); near(hit.normal, [0, 1]);
        same(cast_ray([0, 5], [0, -5], #{ignore: this}).part, find("floor"));
        near(cast_ray([0, 5], [0, -5], #{ignore: this, sensors: true}).point, [0, 1.1]);
        same(cast_ray([0, 5], [0, -5], #{mask: 2}), ()); same(entities_at([0, 2.2]), [this]); same(entities_at([0, 1]), []);
        print("done");
    }"#;
    run(&[FLOOR, BALL, zone], 1, text);
}

#[test]
fn both_sides_hear_of_hits_sensors_and_sticking() {
    let zone = "{id: zone, transform: {position: [0, 3]}, colliders: [{box: {size: [1, 0.2]}, sensor: true}]}";
    let dart = "{id: a, transform: {position: [0, 5.5]}, body: {type: dynamic, mass: 2},
        children: [{id: tip, colliders: [{circle: {radius: 0.5}, sticky: {}}]}]}";
    for order in [[FLOOR, dart, zone], [zone, dart, FLOOR]] {
        let mut scene = playing(&order);
        let text = r#"
            fn on_sensor_enter(other) { print(`${this} meets ${other}`); }
            fn on_sensor_exit(other) { print(`${this} leaves ${other}`); }
            fn on_hit(hit) { print(`${this} hits ${hit.other}/${hit.part} ${hit.normal.y} ${round(hit.speed)} ${round(hit.impulse)}`); }
            fn on_stick(hit) { print(`${this} sticks ${hit.normal.y} ${this.stuck_to}`); this.unstick(); }"#;
        ["floor", "a", "zone"].into_iter().for_each(|id| script(&mut scene, id, text));
        while view(&scene, "a").body().unwrap().joints().count() == 0 && scene.steps() < 100 {
            steps(&mut scene, 1);
        }
        steps(&mut scene, 1);
        let mut heard = prints(&mut scene);
        heard.sort();
        let expected = [
            "a hits floor/floor 1.0 10.0 20.0",
            "a leaves zone",
            "a meets zone",
            "a sticks 1.0 floor",
            "floor hits a/tip -1.0 10.0 20.0",
            "floor sticks -1.0 ",
            "zone leaves a",
            "zone meets a",
        ];
        assert_eq!(heard, expected);
    }
}

#[test]
fn a_character_walks_and_jumps() {
    let hero = "{id: a, transform: {position: [0, 0.5]}, character: {}, colliders: [circle: {radius: 0.5}]}";
    let text = r#"fn update() {
        if steps() == 10 { same([this.is_grounded, this.ground, this.is_squeezed], [true, find("floor"), false]); this.walk(3); }
        if steps() == 70 { near(this.position.x, 3); this.jump(5); }
        if steps() == 80 { same(this.is_grounded, false); near(this.vertical_speed, 5 - 10.0 / 6); this.fly([0, 1]); }
        if steps() == 90 { near(this.velocity, [0, 1]); print("done"); }
    }"#;
    run(&[FLOOR, hero], 91, text);
}

#[test]
fn random_numbers_cover_their_range() {
    let text = r#"fn start() {
        let counts = [0, 0, 0]; let sum = 0;
        for i in 0..3000 { counts[random_int(-1, 1) + 1] += 1; sum += random(2, 4); }
        same(counts.all(|count| count > 900), true); same(abs(sum / 3000 - 3) < 0.05, true);
        random_int(-9223372036854775807 - 1, 9223372036854775807);
        print("done");
    }"#;
    run(&[BALL], 1, text);
}

#[test]
fn a_refused_call_names_nothing() {
    let calls = [
        r#"this.add_joint("revolute", #{to: other, anchr: [0, 1]})"#,
        r#"this.add_joint("revolute", #{to: other, limits: [1, 0]})"#,
        r#"this.set(#{joints: [#{weld: #{to: other, break_force: -1}}]})"#,
        r#"this.set(#{properties: #{a: other, b: |x| x}})"#,
        r#"create(#{joints: [#{weld: #{to: other}}]})"#,
        r#"find_joint("pin").set(#{to: other, anchor: "here"})"#,
    ];
    for call in calls {
        let mut scene = playing(&[
            "{name: other, body: {type: dynamic}}",
            "{id: it, body: {type: dynamic}, joints: [revolute: {id: pin}]}",
        ]);
        let body = format!(
            r#"let other = find_all("other")[0]; try {{ {call}; }} catch {{ print(other.id == ()); }}
               print(this.add_joint("weld", #{{to: other}})); print(other.id);"#
        );
        script(&mut scene, "it", &format!("fn start() {{ {body} }}"));
        steps(&mut scene, 1);
        assert_eq!(prints(&mut scene), ["true", "#joint1", "#0"], "{call}");
    }
}

#[test]
fn queries_ignore_any_number_of_entities() {
    let posts = (1..=12).map(|x| {
        format!("{{id: p{x}, name: post, transform: {{position: [{x}, 0]}}, colliders: [box: {{size: [0.5, 1]}}]}}")
    });
    let mut scene = playing(&["{id: it}", &Vec::from_iter(posts).join(",")]);
    let body = r#"
        let near = #{ignore: find_all("post").extract(0, 10)};
        print(cast_ray([0, 0], [20, 0], near).other);
        print(cast_ray_all([0, 0], [20, 0], near).map(|hit| round(hit.distance * 100)));
        print(cast_ray_all([0, 0], [20, 0]).len());
        print(round(cast_circle([1, 5], [1, 0], 0.5).distance * 10));
        print(cast_circle([1, 5], [1, 0], 0.5, near) == ());
        print(entities_in([3.1, 9], [1.9, 0]).map(|post| post.id));
        print(entities_in([0, 0], [11, 1], near).len());"#;
    script(&mut scene, "it", &format!("fn start() {{ {body} }}"));
    steps(&mut scene, 1);
    assert_eq!(prints(&mut scene), ["p11", "[1075.0, 1175.0]", "12", "40.0", "true", r#"["p2", "p3"]"#, "1"]);
}

#[test]
fn a_character_feels_its_corner_and_leaps_from_it() {
    let mut scene = playing(&[
        FLOOR,
        "{id: wall, transform: {position: [1, 2]}, colliders: [box: {size: [1, 4]}]}",
        "{id: hero, transform: {position: [0, 0.81]}, character: {}, colliders: [capsule: {radius: 0.3, length: 1}]}",
    ]);
    let body = "
        this.walk(if steps() < 20 { 2 } else { 0 });
        if steps() == 40 {
            print(`${this.wall.other} ${this.wall.normal.x} ${this.ceiling == ()} ${this.surfaces.len()} ${this.touching.len()}`);
            this.velocity = [-4, 5];
        }
        if steps() == 50 { print(`${round(this.velocity.x)} ${this.is_grounded} ${this.wall == ()}`); }";
    script(&mut scene, "hero", &format!("fn update() {{ {body} }}"));
    steps(&mut scene, 51);
    assert_eq!(prints(&mut scene), ["wall -1.0 true 2 2", "-4.0 false true"]);
}

#[test]
fn a_joint_tells_its_speed_and_effort_and_a_breeze_lets_things_sleep() {
    let mut scene = playing(&[
        FLOOR,
        "{id: lift, transform: {position: [9, 5]}, body: {type: dynamic, mass: 2},
          joints: [prismatic: {id: rail, axis: [0, 1], motor: {speed: 3, max_force: 100}}]}",
        "{transform: {position: [5, 5]}, body: {type: dynamic}, colliders: [circle: {radius: 1}],
          joints: [revolute: {id: axle, motor: {speed: 90, max_torque: 100}}]}",
        "{id: box, transform: {position: [0, 0.5]}, body: {type: dynamic}, colliders: [box: {size: [1, 1]}]}",
    ]);
    let body = r#"
        this.apply_force_without_waking([0.5, 0]);
        let rail = find_joint("rail");
        if steps() == 90 {
            print([rail.speed, rail.motor_effort, find_joint("axle").spin, rail.linear_error, rail.angular_error].map(|x| round(x)));
            print(this.is_awake);
        }"#;
    script(&mut scene, "box", &format!("fn update() {{ {body} }}"));
    steps(&mut scene, 91);
    assert_eq!(prints(&mut scene), ["[3.0, 20.0, 90.0, 0.0, 0.0]", "false"]);
}

#[test]
fn comparisons_hold_at_infinity_and_forgive_a_rounding() {
    let text = r#"fn start() {
        let inf = 1.0 / 0.0;
        let ladder = [-inf, -1.0e308, -5, -0.5, 0, 2.5, 5, 1.0e308, inf];
        for (a, i) in ladder { for (b, j) in ladder {
            same([a < b, a <= b, a == b, a != b, a >= b, a > b], [i < j, i <= j, i == j, i != j, i >= j, i > j]);
        } }
        let nan = inf - inf;
        same([nan < 1, nan == nan, nan >= 1.0, nan != nan], [false, false, false, true]);
        same([0.1 + 0.2 == 0.3, 0.1 + 0.2 > 0.3, 0.1 + 0.2 - 0.3 == 0, 1.0e-9 > 0, 2 == 2.0], [true, false, true, true, true]);
        same(["a" < "b", 'a' == "a", () == (), 1 == "1", 1 != (), 1 < "2", 1 + 1 < 3 == true], [true, true, true, false, true, false, true]);
        same([inf in ladder, 9007199254740993 > 9007199254740992, (0..2) == (0..2), #{a: inf} == #{a: inf}], [true, true, true, true]);
        print("done");
    }"#;
    run(&[BALL], 1, text);
}

#[test]
fn text_becomes_numbers() {
    let text = r#"fn start() {
        same([parse_int(" -12 "), parse_float("2.5e1"), "7".parse_float(), "+3".parse_int()], [-12, 25, 7, 3]);
        same([type_of(parse_int("1")), type_of(parse_float("1"))], [type_of(1), type_of(1.0)]);
        let refused = 0;
        for text in ["", "1,5", "nan", "inf", "2 m"] { try { parse_float(text); } catch { refused += 1; } }
        for text in ["1.5", "99999999999999999999"] { try { parse_int(text); } catch { refused += 1; } }
        same(refused, 7);
        print("done");
    }"#;
    run(&[BALL], 1, text);
}

#[test]
fn the_deepest_script_needs_little_of_its_threads_stack() {
    // Each is the deepest of its kind that compiles.
    for (open, close) in [("abs(", ")"), ("[", "][0]"), ("if true {", "} else { 0 }"), ("`${", "}`.len"), ("-(", ")")] {
        let text = move |depth: usize| {
            let (open, close) = (open.repeat(depth), close.repeat(depth));
            format!(
                "fn f(n) {{ if n == 0 {{ return 0; }} {open}f(n - 1){close} }} fn start() {{ f(30); print(`done`); }}"
            )
        };
        let deepest = move || {
            let says = |depth| {
                let mut scene = playing(&["{id: a}"]);
                script(&mut scene, "a", &text(depth));
                steps(&mut scene, 1);
                scene.take_script_messages().remove(0).diagnostic.message
            };
            (1..70).map(says).take_while(|message| message == "done").count()
        };
        let depth = std::thread::Builder::new().stack_size(512 << 10).spawn(deepest).unwrap().join().unwrap();
        assert!((5..64).contains(&depth), "{open}: {depth}");
    }
}
