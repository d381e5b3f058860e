//! Colliders that break by themselves.

use fulcrum2d::{Breakable, ColliderDef, Explosion, Shatter, WorldDef};

use super::*;

fn pane(impulse: f32) -> ColliderDef {
    block(0.05, 2.0).breakable(Breakable::new(impulse))
}

/// Takes some steps, and returns what broke in them.
fn breaks(world: &mut World, steps: usize) -> Vec<Remains> {
    (0..steps).flat_map(|_| (run(world, 1), world.events().cuts().to_vec()).1).collect()
}

#[test]
fn it_breaks_just_above_its_impulse_and_what_hit_it_goes_on_with_the_rest() {
    // A ball of 10 kg, slow enough for the solver or fast enough for the sweeps.
    for (speed, restitution, hit_speed) in
        [(3.0, 0.0, 1.0), (3.0, 0.5, 1.0), (20.0, 0.0, 15.0), (300.0, 0.0, 1.0), (300.0, 0.5, 1.0)]
    {
        for share in [1.05, 0.95, 0.3] {
            let mut world = world_with(WorldDef::default().gravity([0.0, 0.0]).hit_speed(hit_speed));
            let limit = share * 10.0 * speed * (1.0 + restitution);
            let wall = add(&mut world, fixed([0.0, 0.0]), pane(limit));
            let shot = ball(0.1).density(1000.0 / std::f32::consts::PI).restitution(restitution);
            let shot = add(&mut world, dynamic([-0.125 - 2.4 * speed * DT, 0.0]).velocity([speed, 0.0]), shot);
            let (broken, case) = (breaks(&mut world, 3), format!("{speed} m/s, {restitution}, {share}"));
            assert_eq!((broken.len(), world.body(wall).is_err()), (usize::from(share < 1.0), share < 1.0), "{case}");

            if let [remains] = &broken[..] {
                assert_eq!((remains.pieces.len(), remains.hit.unwrap().body_b), (8, shot), "{case}");
                assert_near(velocity(&world, shot).x, (speed - limit / 10.0).max(0.0), 0.02 * speed);
                // It has lost no time.
                assert!(position(&world, shot).x > -0.125 + 0.55 * speed * DT, "{case}");
                assert!(world.colliders().all(|collider| collider.breakable().is_none()));
            }
        }
    }
}

#[test]
fn a_free_body_that_breaks_keeps_the_momentum_and_gains_no_energy() {
    for seed in 0..40 {
        let (mut dice, mut world) = (Dice::new(seed), weightless());
        let how = Breakable::new(dice.between(0.5, 4.0)).shatter(Shatter::default().seed(seed)).dust(0.0);
        add(
            &mut world,
            dynamic([0.0, 0.0]).angle(dice.angle()).spin(dice.between(-3.0, 3.0)),
            block(1.0, 2.0).breakable(how),
        );
        let def = dynamic([-3.0, dice.between(-0.3, 0.3)]).velocity([dice.between(15.0, 60.0), 0.0]);
        add(&mut world, def, ball(0.3).density(10.0).restitution(0.2 * (seed % 3) as f32));
        let totals = |world: &World| {
            let of = |it: Body| {
                (it.velocity() * it.mass())
                    .extend(it.mass() * it.velocity().length_squared() + it.inertia() * it.spin().powi(2))
            };
            world.bodies().map(of).sum::<glam::Vec3>()
        };
        let before = totals(&world);
        assert_eq!(breaks(&mut world, 20).len(), 1, "seed {seed}");
        let after = totals(&world);
        assert!(
            after.truncate().distance(before.truncate()) < 1e-3 * before.x && after.z < before.z,
            "seed {seed}: {before} to {after}"
        );
    }
}

#[test]
fn only_a_blow_breaks_it() {
    // A weight of 100 kg lies on it, and then lands just under and just over the hit speed.
    for (speed, broken) in [(0.0, 0), (0.8, 0), (1.2, 1)] {
        let mut world = World::default();
        ground(&mut world);
        add(&mut world, dynamic([0.0, 0.25]), block(1.0, 0.5).breakable(Breakable::new(5.0)));
        add(&mut world, dynamic([0.0, 1.0]).velocity([0.0, -speed]), block(1.0, 1.0).density(100.0));
        assert_eq!(breaks(&mut world, 120).len(), broken, "{speed}");
    }
}

#[test]
fn a_shot_goes_through_a_row_of_panes_in_one_step() {
    let mut world = weightless();
    (0..3).for_each(|i| _ = add(&mut world, fixed([1.0 + i as f32, 0.0]), pane(10.0)));
    let shot = add(&mut world, dynamic([0.0, 0.0]).velocity([300.0, 0.0]), ball(0.1).density(300.0));
    assert_eq!(breaks(&mut world, 1).len(), 3);
    assert!(position(&world, shot).x > 4.5 && velocity(&world, shot).x > 270.0);
}

#[test]
fn a_window_breaks_out_of_its_wall() {
    let mut world = World::default();
    let house =
        add(&mut world, fixed([0.0, 0.0]), Shape::rectangle(0.3, 2.0).unwrap().placed([0.0, -2.0], 0.0).unwrap());
    world.create_collider(house, Shape::rectangle(0.3, 1.0).unwrap().placed([0.0, 1.5], 0.0).unwrap()).unwrap();
    let window = world.create_collider(house, pane(1.0)).unwrap();
    add(&mut world, dynamic([-2.0, 0.0]).velocity([20.0, 0.0]), ball(0.2).density(10.0));
    let broken = breaks(&mut world, 30);
    assert_eq!((broken[0].is_removed, &broken[0].colliders), (false, &vec![window]));
    // The lintel touches only the window, and stays all the same.
    assert_eq!((world.body(house).unwrap().colliders().count(), broken[0].pieces.len()), (2, 8));
}

#[test]
fn a_blast_breaks_what_it_is_too_much_for() {
    for by_width in [false, true] {
        let mut world = weightless();
        let [inside, near, far] =
            [0.0, 2.0, 9.0].map(|x| add(&mut world, dynamic([x, 0.0]), block(1.0, 1.0).breakable(Breakable::new(3.0))));
        world.explode(Explosion::new([0.0, 0.0], 10.0, 10.0).by_width(by_width)).unwrap();
        assert_eq!([inside, near, far].map(|body| world.body(body).is_err()), [true, true, false]);
        assert!(world.bodies().filter(|body| body.position().x > 1.0).all(|body| body.velocity().x > 0.0));
    }
}
