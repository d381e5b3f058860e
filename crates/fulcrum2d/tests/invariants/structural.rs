//! What joints and heavy loads demand.

use fulcrum2d::{BodyType, Vec2, World, WorldDef};

use crate::rigs::*;
use crate::scene::{Scene, spread};
use crate::support::*;
use crate::{Verdict, require};

/// A tree of 3 to 30 bodies that drifts in space, in a world of 1 to 16 substeps.
fn any_tree(seed: u64) -> (World, String) {
    let dice = &mut Dice::new(seed);
    let (substeps, count, contrast) =
        (1 + dice.below(16), spread(dice, 3.0, 31.0) as usize, [1.0, 3.0, 100.0][dice.below(3)]);
    let mut world = world_with(WorldDef::default().gravity([0.0, 0.0]).substeps(substeps as u32).sleep(false));
    tree(&mut world, dice, count, contrast);
    (world, format!("{count} bodies of contrast {contrast}, {substeps} substeps"))
}

fn sum(world: &World, of: impl Fn(glam::DVec2, glam::DVec2, f64, [f64; 2]) -> f64) -> f64 {
    let of = |it: fulcrum2d::Body<'_>| {
        of(
            it.center_of_mass().as_dvec2(),
            it.velocity().as_dvec2(),
            it.spin().into(),
            [it.mass(), it.inertia()].map(f64::from),
        )
    };
    world.bodies().map(of).sum()
}

pub fn a_tree_of_joints_gains_no_energy(seed: u64) -> Verdict {
    let (mut world, case) = any_tree(seed);
    let energy =
        |world: &World| sum(world, |_, v, spin, [mass, inertia]| mass * v.length_squared() + inertia * spin * spin);
    let mut least = energy(&world);
    for step in 0..300 {
        run(&mut world, 1);
        let now = energy(&world);
        require!(now <= 1.02 * least, "it has risen by {:.1}% in step {step}: {case}", 100.0 * (now / least - 1.0));
        least = least.min(now);
    }
    Ok(())
}

pub fn joints_keep_angular_momentum(seed: u64) -> Verdict {
    let (mut world, case) = any_tree(seed);
    let momentum = |world: &World| sum(world, |at, v, spin, [mass, inertia]| mass * at.perp_dot(v) + inertia * spin);
    let size = sum(&world, |at, v, spin, [mass, inertia]| mass * at.length() * v.length() + inertia * spin.abs());
    let start = momentum(&world);
    run(&mut world, 300);
    let change = 100.0 * (momentum(&world) - start).abs() / size;
    require!(change <= 1.0, "it has changed by {change:.1}%: {case}");
    Ok(())
}

pub fn towers_stand(seed: u64) -> Verdict {
    let (mut world, dice) = (sleepless(), &mut Dice::new(seed));
    ground(&mut world);
    let (count, size) = (2 + dice.below(39), spread(dice, 0.1, 2.0));
    let top = if seed.is_multiple_of(3) {
        frame(&mut world, dice, count / 3 + 1, 1, 4.0)
    } else {
        column(&mut world, dice, 0.0, count, size, 0.02)
    };
    let start = position(&world, top);
    run(&mut world, 1200);
    let moved = position(&world, top) - start;
    require!(
        moved.length() < 0.02 * start.y,
        "the top has moved by {moved}: {} bodies to {:.1} m",
        world.body_count() - 1,
        start.y
    );
    Ok(())
}

/// A few bodies of a random scene are made 30 to 10,000 times as heavy.
pub fn heavy_loads_add_no_energy_and_crush_nothing_through_a_wall(seed: u64) -> Verdict {
    let dice = &mut Dice::new(seed);
    let (count, speed) = (spread(dice, 2.0, 80.0) as usize, spread(dice, 0.1, 5.0));
    let mut scene = Scene::random(dice, BodyType::Static, count, speed);
    let ratio = spread(dice, 30.0, 1e4);
    (0..1 + dice.below(3)).for_each(|_| scene.items[count - dice.below(count.div_ceil(3))].density = ratio);
    let (mut world, bodies) = scene.build(WorldDef::default());
    let floor = f64::from(-scene.half);
    let energy = |world: &World| {
        sum(world, |at, v, spin, [mass, inertia]| {
            mass * (0.5 * v.length_squared() + 10.0 * (at.y - floor)) + 0.5 * inertia * spin * spin
        })
    };
    let start = energy(&world);
    for step in 0..240 {
        run(&mut world, 1);
        let rise = 100.0 * (energy(&world) / start - 1.0);
        require!(rise <= 2.0, "energy has risen by {rise:.1}% in step {step}: ratio {ratio:.0}, {}", scene.describe());
        let is_out = |&body| world.body(body).unwrap().center_of_mass().abs().cmpgt(Vec2::splat(scene.limit)).any();
        require!(
            !bodies[1..].iter().any(is_out),
            "a body is out in step {step}: ratio {ratio:.0}, {}",
            scene.describe()
        );
    }
    Ok(())
}
