//! Carving, filling, slicing and shattering.

mod breakables;
mod ground;
mod laws;
mod pieces;

use fulcrum2d::{Body, BodyId, Cut, Outline, Remains, Shape, Vec2, World};
use glam::DVec2;

use crate::support::*;

fn cut(world: &mut World, body: BodyId, cut: Cut) -> Remains {
    world.cut(body, &cut).unwrap().expect("the cut changes something")
}

fn crater(at: impl Into<Vec2>, radius: f32) -> Cut {
    Cut::carve(Shape::circle(radius).unwrap(), at.into())
}

fn slot(at: impl Into<Vec2>, width: f32, height: f32) -> Cut {
    Cut::carve(Shape::rectangle(width, height).unwrap(), at.into())
}

/// The rings of each of a body's solids, in the world.
fn rings_of(body: Body) -> Vec<Vec<DVec2>> {
    let (origin, rotation) = (body.position().as_dvec2(), body.rotation().as_dvec2());
    let rings = body.colliders().filter(|collider| !collider.is_sensor()).flat_map(|collider| collider.shape().rings());
    rings.map(|ring| ring.iter().map(|point| origin + rotation.rotate(point.as_dvec2())).collect()).collect()
}

fn ring_area(ring: &[DVec2]) -> f64 {
    ring.windows(2).map(|edge| 0.5 * (edge[0] - ring[0]).perp_dot(edge[1] - ring[0])).sum()
}

fn area_of(world: &World, body: BodyId) -> f32 {
    world.body(body).unwrap().colliders().map(|collider| collider.shape().mass_properties(1.0).mass).sum()
}

/// Rolling ground about y = 0 and 20 deep, with so many vertices on top.
fn hills(width: f32, vertices: usize) -> Shape {
    let top = (0..vertices).rev().map(|i| {
        let x = width * (i as f32 / (vertices - 1) as f32 - 0.5);
        [x, 0.4 * (0.7 * x).sin() + 0.03 * (9.0 * x).sin()]
    });
    Shape::outline(&Outline::new([top.chain([[-0.5 * width, -20.0], [0.5 * width, -20.0]])]).unwrap()).unwrap()
}

#[test]
fn a_bad_cut_is_refused_and_changes_nothing() {
    use fulcrum2d::{CharacterDef, QueryFilter, Shatter};
    let mut world = World::default();
    let (floor, crate_) = (ground(&mut world), add(&mut world, dynamic([0.0, 0.5]), block(1.0, 1.0)));
    let (off, hero) = (
        add(&mut world, dynamic([0.0, 0.5]).enabled(false), ball(1.0)),
        add(&mut world, kinematic([3.0, 1.0]), ball(1.0)),
    );
    let (bare, gone) = (world.create_body(fixed([0.0, 0.0])).unwrap(), add(&mut world, fixed([0.0, 0.0]), ball(1.0)));
    world.create_character(hero, CharacterDef::default()).unwrap();
    world.remove_body(gone).unwrap();
    run(&mut world, 60);
    let (foreign, before) = (world.body(floor).unwrap().colliders().next().unwrap().id(), world.snapshot().to_bytes());
    let comb = (0..4000).map(|i| Vec2::from_angle(i as f32 * 3.1) * 5.0);
    let fine = || crater([0.0, 0.5], 0.3);
    for (body, bad, cause) in [
        (crate_, crater([f32::NAN, 0.0], 1.0), "position"),
        (crate_, Cut::carve(Shape::segment([0.0, 0.0], [1.0, 1.0]).unwrap(), [0.0, 0.0]), "no area"),
        (crate_, Cut::slice([[0.0, 0.0]]), "no length"),
        (crate_, Cut::slice([[0.0, 0.0]; 3]), "no length"),
        (crate_, Cut::slice(Vec::<Vec2>::new()), "no length"),
        (crate_, Cut::slice([[0.0, 0.0], [f32::INFINITY, 0.0]]), "a point"),
        (crate_, Cut::slice((0..4097).map(|i| [i as f32, 0.0])), "4,096"),
        (crate_, Cut::slice(comb), "crossings"),
        (crate_, Cut::shatter([0.0, 0.0], Shatter::default().shards(0)), "shards"),
        (crate_, Cut::shatter([0.0, 0.0], Shatter::default().shards(257)), "shards"),
        (crate_, Cut::shatter([0.0, 0.0], Shatter::default().radius(0.0)), "radius"),
        (crate_, fine().dust(-1.0), "dust"),
        (crate_, fine().fall_below(f32::NAN), "falls"),
        (crate_, fine().collider(foreign), "another body"),
        (off, fine(), "disabled"),
        (hero, fine(), "character"),
        (gone, fine(), "stale"),
        (bare, Cut::fill(Shape::circle(1.0).unwrap(), [0.0, 0.0]), "solid collider"),
    ] {
        let message = world.cut(body, &bad).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(world.cut_all(&Cut::slice([[0.0, 0.0]]), QueryFilter::default()).is_err());
    for miss in [crater([0.0, 3.0], 1.0), crater([0.0, 2.01], 1.0), Cut::slice([[0.0, 2.0], [0.0, 0.5]])] {
        assert_eq!(world.cut(crate_, &miss), Ok(None));
    }
    assert_eq!(world.cut(crate_, &Cut::fill(Shape::circle(0.2).unwrap(), [0.0, 0.5])), Ok(None));
    assert!(world.snapshot().to_bytes() == before);
}

#[test]
fn cuts_roll_back_and_go_on_from_bytes() {
    use fulcrum2d::{QueryFilter, Shatter, Snapshot};
    let play = |world: &mut World, round: u64| {
        let mut dice = Dice::new(round);
        let at = Vec2::new(dice.between(-12.0, 12.0), dice.between(-1.5, 0.5));
        let cut = match round % 4 {
            0 => Cut::fill(Shape::circle(0.6).unwrap(), at),
            1 => Cut::shatter(at, Shatter::default().radius(1.0).seed(round)).fall_below(5.0),
            2 => Cut::slice([at + dice.point(3.0), at, at + dice.point(3.0)]).fall_below(5.0),
            _ => crater(at, 1.0).fall_below(5.0),
        };
        world.cut_all(&cut, QueryFilter::default()).unwrap();
        run(world, 4);
        (world.state_hash(), world.events().clone())
    };
    let mut world = World::default();
    add(&mut world, fixed([0.0, 0.0]), hills(30.0, 1500));
    (0..24).for_each(|i| {
        _ = add(&mut world, dynamic([i as f32 - 12.0, 1.0]), if i % 2 == 0 { ball(0.3) } else { block(0.6, 0.6) })
    });
    for round in 0..40 {
        let (saved, mut copy) = (world.snapshot(), World::default());
        let read = Snapshot::from_bytes(&saved.to_bytes()).unwrap();
        assert!(read.is_exact(), "{read:?}");
        copy.restore(&read);
        let expected = play(&mut world, round);
        assert!(play(&mut copy, round) == expected, "round {round}, from bytes");
        assert!(copy.snapshot().to_bytes() == world.snapshot().to_bytes(), "round {round}");
        world.restore(&saved);
        assert!(play(&mut world, round) == expected, "round {round}, rolled back");
    }
    assert!(world.body_count() > 60);
}
