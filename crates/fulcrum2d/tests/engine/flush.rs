//! Seams vanish between any flush colliders that both stop a slider, and a one-way platform judges a whole body.

use fulcrum2d::{BodyId, ColliderDef, Filter, Outline, Shape, Vec2, World};

use crate::support::*;

fn tile(x: f32) -> ColliderDef {
    Shape::rectangle(1.0, 1.0).unwrap().placed([x, -0.5], 0.0).unwrap().into()
}

/// Lays 30 tiles from x = 0, with their tops at y = 0.
type Floor = fn(&mut World);

const FLOORS: [(&str, Floor); 6] = [
    ("one dynamic body", |world| {
        add(world, fixed([0.0, -2.0]), block(400.0, 2.0));
        let deck = world.create_body(dynamic([0.0, 0.0])).unwrap();
        (0..30).for_each(|i| _ = world.create_collider(deck, tile(i as f32).density(100.0)).unwrap());
    }),
    ("different filters", |world| {
        (0..30).for_each(|i| {
            _ = add(world, fixed([i as f32, 0.0]), tile(0.0).filter(Filter::default().category(1 << (i % 3))))
        });
    }),
    ("hooked", |world| (0..30).for_each(|i| _ = add(world, fixed([i as f32, 0.0]), tile(0.0).hooked(i % 3 > 0)))),
    ("one-way among solid", |world| {
        for i in 0..30 {
            add(world, fixed([i as f32, 0.0]), if i % 2 == 0 { tile(0.0) } else { tile(0.0).one_way([0.0, 1.0]) });
        }
    }),
    ("once driven", |world| {
        for i in 0..30 {
            let body = add(world, fixed([i as f32, -((i % 3) as f32)]), tile(0.0));
            if i % 3 > 0 {
                world.body_mut(body).unwrap().move_to([i as f32, 0.0], 0.0).unwrap();
            }
        }
    }),
    ("moving together", |world| {
        (0..30).for_each(|i| _ = add(world, kinematic([i as f32, 0.0]).velocity([-0.5, 0.0]), tile(0.0)));
    }),
];

fn launch(world: &mut World, collider: ColliderDef, speed: f32) -> BodyId {
    add(world, dynamic([1.0, 0.4]).velocity([speed, 0.0]), collider.friction(0.0))
}

#[test]
fn sliders_do_not_snag_on_any_flush_floor() {
    for (name, lay) in FLOORS {
        for seed in 0..12 {
            let (mut world, mut dice) = (World::default(), Dice::new(seed));
            lay(&mut world);
            run(&mut world, 5);
            let capsule = Shape::capsule([-0.3, 0.0], [0.3, 0.0], 0.4).unwrap().into();
            let (collider, speed) =
                ([block(0.8, 0.8), ball(0.4), capsule][seed as usize % 3].clone(), dice.between(1.0, 10.0));
            let slider = launch(&mut world, collider, speed);
            run(&mut world, 10);
            for step in 0..120 {
                run(&mut world, 1);
                let now = velocity(&world, slider);
                assert!(
                    (now.x / speed - 1.0).abs() <= 0.001 && now.y <= 0.01,
                    "{now} in step {step}: {name}, seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_neighbor_that_lets_a_body_through_hides_no_wall_from_it() {
    for case in 0..4 {
        let mut world = weightless();
        add(&mut world, fixed([3.0, 0.0]), block(1.0, 3.0));
        let door = [
            block(1.0, 3.0).filter(Filter::default().mask(0)),
            block(1.0, 3.0).hooked(true),
            block(1.0, 3.0).one_way([0.0, 1.0]),
            block(1.0, 3.0),
        ];
        let door = add(&mut world, fixed([2.0, 0.0]), door[case].clone());
        run(&mut world, 2);
        if case == 3 {
            world.body_mut(door).unwrap().move_to([2.0, 10.0], 0.0).unwrap();
        }
        let body = add(&mut world, dynamic([0.0, 0.0]).velocity([3.0, 0.0]), block(0.4, 0.4));
        (0..90).for_each(|_| world.step_with(DT, |contact| contact.enabled = false).unwrap());
        let x = position(&world, body).x;
        assert!((x - 2.3).abs() < 0.01, "it stopped at {x}: case {case}");
    }
}

#[test]
fn a_body_that_gets_halfway_through_a_one_way_platform_falls_back() {
    let tee =
        [[-0.1, -0.25], [0.1, -0.25], [0.1, 0.4], [0.5, 0.4], [0.5, 0.75], [-0.5, 0.75], [-0.5, 0.4], [-0.1, 0.4]];
    let raised = |collider: Shape, y: f32| ColliderDef::new(collider.placed([0.0, y], 0.0).unwrap());
    let bodies = [
        vec![block(0.5, 0.5), raised(Shape::rectangle(0.5, 0.5).unwrap(), 0.5)],
        vec![ball(0.25), raised(Shape::circle(0.15).unwrap(), 0.7)],
        vec![Shape::outline(&Outline::new([tee]).unwrap()).unwrap().into()],
    ];
    for seed in 0..90 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        add(&mut world, fixed([0.0, -0.05]), block(4.0, 0.1).one_way([0.0, 1.0]));
        // How high its foot gets.
        let clears = seed % 2 == 0;
        let peak = if clears { dice.between(0.05, 1.0) } else { dice.between(-0.9, -0.03) };
        let def = dynamic([dice.between(-1.0, 1.0), -2.0]).fixed_rotation(true);
        let body = world.create_body(def.velocity(Vec2::Y * (20.0 * (peak + 2.25)).sqrt())).unwrap();
        bodies[seed as usize % 3].iter().for_each(|it| _ = world.create_collider(body, it.clone()).unwrap());
        run(&mut world, 150);
        let y = position(&world, body).y;
        assert!(if clears { (y - 0.25).abs() < 0.01 } else { y < -2.0 }, "it ends at {y} from {peak}: seed {seed}");
    }
}
