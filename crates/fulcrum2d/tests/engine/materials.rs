//! Mixing rules, and a material for each segment.

use fulcrum2d::*;

use crate::support::*;

#[test]
fn each_pair_of_rules_mixes_as_the_later_one_says() {
    use Mixing::*;
    let rules = [(None, f32::NAN), (Some(GeometricMean), 0.4), (Some(Mean), 0.5), (Some(Min), 0.2)];
    let rules = [&rules[..], &[(Some(Product), 0.16), (Some(Max), 0.8)]].concat();
    let surface = |def: ColliderDef, value: f32, rule: Option<Mixing>| {
        rule.into_iter()
            .fold(def.friction(value).restitution(value), |def, it| def.friction_mixing(it).restitution_mixing(it))
    };
    for (i, j) in (0..6).flat_map(|i| (0..6).map(move |j| (i, j))) {
        let mut world = World::default();
        add(&mut world, fixed([0.0, -1.0]), surface(block(400.0, 2.0), 0.2, rules[i].0));
        let sled =
            add(&mut world, dynamic([0.0, 0.1]).velocity([10.0, 0.0]), surface(block(2.0, 0.2), 0.8, rules[j].0));
        let def = dynamic([-9.0, 1.0]).velocity([0.0, -8.0]).gravity_scale(0.0);
        let bouncer = add(&mut world, def, surface(ball(0.5), 0.8, rules[j].0));
        run(&mut world, 60);
        let [friction, restitution] = if i + j == 0 { [0.4, 0.8] } else { [rules[i.max(j)].1; 2] };
        assert_near(velocity(&world, sled).x, 10.0 - 10.0 * friction, 0.1);
        assert_near(velocity(&world, bouncer).y, 8.0 * restitution, 0.02);
    }
}

#[test]
fn each_segment_has_its_own_surface() {
    let plain = SegmentMaterial::default();
    let line = Shape::polyline([0.0, 10.0, 20.0, 30.0, 40.0].map(|x| [x, 0.0]), PolylineDef::default()).unwrap();
    let segments = [plain.friction(0.0), plain, plain.conveyor_speed(-2.0), plain.restitution(0.5)];
    for speed in [8.0, 200.0] {
        let mut world = World::default();
        add(&mut world, fixed([0.0, 0.0]), ColliderDef::new(line.clone()).segment_materials(segments));
        let slider = add(&mut world, dynamic([2.0, 0.1]).velocity([5.0, 0.0]), block(0.4, 0.2));
        let rider = add(&mut world, dynamic([29.0, 0.1]), block(0.4, 0.2));
        let hero = add(&mut world, kinematic([27.0, 0.5]), ball(0.5));
        world.create_character(hero, CharacterDef::default()).unwrap();
        let drop = |x: f32| dynamic([x, 1.0]).velocity([0.0, -speed]).gravity_scale(0.0);
        let [dull, lively] = [18.0, 35.0].map(|x| add(&mut world, drop(x), ball(0.2)));
        run(&mut world, 60);
        for (body, expected) in [(slider, [5.0, 0.0]), (rider, [-2.0, 0.0]), (hero, [-2.0, 0.0])] {
            assert!(velocity(&world, body).distance(expected.into()) < 0.01, "{}", velocity(&world, body));
        }
        assert_near(velocity(&world, lively).y, 0.5 * speed, 0.01 * speed);
        assert_near(velocity(&world, dull).y, 0.0, 0.1);
        run(&mut world, 120);
        assert_near(position(&world, slider).x, 12.5, 0.25);
    }

    let mut world = World::default();
    let body = world.create_body(BodyDef::default()).unwrap();
    let mut refusal = |def: ColliderDef| world.create_collider(body, def).unwrap_err().to_string();
    assert_eq!(
        refusal(ColliderDef::new(line.clone()).segment_materials([plain; 5])),
        "there must be 4 materials, one for each segment, but there are 5"
    );
    assert!(refusal(ColliderDef::new(line).segment_materials([plain.friction(-1.0); 4])).starts_with("friction"));
    assert!(refusal(block(1.0, 1.0).segment_materials([plain; 4])).starts_with("only a polyline"));
}
