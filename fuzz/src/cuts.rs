//! Cuts of live bodies.

use fulcrum2d::{
    BodyDef, BodyType, Breakable, ColliderDef, Cut, Outline, QueryFilter, Result, Shape, Shatter, Snapshot, Vec2, World,
};

/// On a coarse grid, so that edges and corners coincide, but for a nudge that the low bits may give.
fn point([x, y]: [u8; 2]) -> Vec2 {
    let along = |byte: u8| f32::from(byte >> 2) / 4.0 - 8.0 + [0.0, 1e-6, 1e-3, 0.1][usize::from(byte & 3)];
    Vec2::new(along(x), along(y))
}

fn shape(kind: u8, points: &[Vec2]) -> Result<Shape> {
    let size = points[0].abs() / 2.0;
    match kind % 4 {
        0 => Shape::circle(size.x),
        1 => Shape::rectangle(size.x, size.y),
        2 => Shape::convex(points[..3].iter().copied()),
        _ => Shape::outline(&Outline::new([points.iter().copied()])?),
    }
}

fn area(world: &World) -> f32 {
    world.colliders().map(|collider| collider.shape().mass_properties(1.0).mass).sum()
}

fn act(world: &mut World, &[action, kind, turn, extra, ref rest @ ..]: &[u8; 16]) -> Result<()> {
    let points: Vec<Vec2> = rest.as_chunks().0.iter().copied().map(point).collect();
    let (at, angle) = (points[5], f32::from(turn) * std::f32::consts::TAU / 256.0);
    let shatter = Shatter::default().shards(u32::from(kind % 12)).seed(extra.into());
    let cut = match action % 8 {
        0 | 1 => {
            let body_type = if action % 8 == 0 { BodyType::Static } else { BodyType::Dynamic };
            let mut collider = ColliderDef::new(shape(kind, &points[..5])?);
            if extra & 1 == 1 {
                collider = collider.breakable(Breakable::new(f32::from(extra) / 16.0));
            }
            let body = world.create_body(BodyDef::new(body_type).position(at).angle(angle))?;
            return world.create_collider(body, collider).map(drop);
        }
        2 | 3 => Cut::carve(shape(kind, &points[..5])?.placed([0.0; 2], angle)?, at),
        4 => Cut::fill(shape(kind, &points[..5])?.placed([0.0; 2], angle)?, at),
        5 => Cut::slice(points[..2 + usize::from(kind % 5)].iter().copied()),
        6 => Cut::shatter(at, shatter),
        _ => return world.step(1.0 / 60.0),
    };
    let (falls, before) = (extra & 2 != 0, area(world));
    world.cut_all(&if falls { cut.fall_below(20.0) } else { cut }, QueryFilter::default())?;
    assert!(action % 8 == 4 || area(world) <= 1.001 * before + 0.01, "{before} m² became {}", area(world));
    Ok(())
}

/// Each sixteen bytes add a body, cut all that are there, or take a step.
pub fn cut(bytes: &[u8]) {
    let mut world = World::default();
    for order in bytes.as_chunks().0.iter().take(24) {
        if world.body_count() < 100 {
            drop(act(&mut world, order));
        }
    }
    world.step(1.0 / 60.0).expect("a small world can step");
    assert!(world.bodies().all(|body| body.mass().is_finite() && body.position().is_finite()));
    let mut copy = World::default();
    copy.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).expect("what was saved can be read"));
    assert_eq!(copy.state_hash(), world.state_hash());
}
