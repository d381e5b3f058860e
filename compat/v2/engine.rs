//! A program that uses what the second release added to `fulcrum2d`. This file never changes.

use fulcrum2d::*;

type Outcome = std::result::Result<(), Box<dyn std::error::Error>>;

fn near(a: f32, b: f32) {
    assert!((a - b).abs() < 0.03, "{a} is not {b}");
}

fn run(world: &mut World, steps: usize) -> Result<()> {
    (0..steps).try_for_each(|_| world.step(1.0 / 60.0))
}

fn add(world: &mut World, def: BodyDef, collider: impl Into<ColliderDef>) -> Result<(BodyId, ColliderId)> {
    let body = world.create_body(def)?;
    Ok((body, world.create_collider(body, collider)?))
}

fn dynamic(x: f32, y: f32) -> BodyDef {
    BodyDef::new(BodyType::Dynamic).position([x, y])
}

fn block(width: f32, height: f32) -> Result<ColliderDef> {
    Ok(ColliderDef::new(Shape::rectangle(width, height)?))
}

fn with_ground() -> Result<(World, BodyId, ColliderId)> {
    let mut world = World::default();
    let (body, collider) = add(&mut world, BodyDef::default().position([0.0, -1.0]).user_data(7), block(40.0, 2.0)?)?;
    Ok((world, body, collider))
}

fn shapes() -> Outcome {
    let square = Shape::convex_hull([[0.0, 0.0], [2.0, 0.0], [1.0, 1.0], [2.0, 2.0], [0.0, 2.0]])?;
    assert!(square.edge_count() == 4 && square.edge(4).is_none() && square.polyline_def().is_none());
    let (whole, half) = (square.to_outline(0.01)?, square.scaled([0.5, 1.0])?.to_outline(0.01)?);
    near(whole.difference(&half)?.ok_or("a rest")?.area() + whole.intersection(&half)?.ok_or("a part")?.area(), 4.0);
    assert_eq!(whole.split([[1.0, -1.0], [1.0, 3.0]])?.len(), 2);
    near(whole.offset(-0.5, 0.01)?.ok_or("a core")?.area(), 1.0);

    let (oval, at) = (Shape::ellipse(2.0, 1.0)?, |x: f32| Placement::from(Vec2::new(x, 0.0)));
    let apart = separation(&oval, at(0.0), &oval, at(5.0))?;
    near(apart.point_b.x - apart.point_a.x, 1.0);
    assert!(time_of_impact(&oval, [at(0.0); 2], &oval, [at(9.0), at(0.0)])?.is_some());
    Ok(())
}

fn settings() -> Outcome {
    let (mut world, ..) = with_ground()?;
    let def = dynamic(0.0, 9.0).without_max_speed().without_substeps().without_mass().without_tail_drag();
    let plain = block(1.0, 1.0)?.without_restitution_threshold().without_friction_mixing().without_restitution_mixing();
    let plain = plain.without_segment_materials().without_one_way().without_sticky().without_area().without_tire();
    let material = plain.without_breakable().friction_mixing(Mixing::Min).restitution_mixing(Mixing::Product);
    let (id, part) = add(&mut world, def.fixed_x(true).fixed_y(false).max_speed(2.0), material.sees_sensors(true))?;
    run(&mut world, 30)?;
    let (body, collider) = (world.body(id)?, world.collider(part)?);
    near(body.velocity().y, -2.0);
    assert!(body.has_fixed_x() && !body.has_fixed_y() && body.max_speed() == Some(2.0) && body.pivot().is_none());
    assert!(body.mass_override().is_none() && body.least_substeps().is_none() && body.accuracy() == Accuracy::Soft);
    assert!(body.interpolated_pose(0.5)?.position.y > body.position().y);
    assert_eq!([collider.friction_mixing(), collider.restitution_mixing()], [Some(Mixing::Min), Some(Mixing::Product)]);
    assert!(collider.sees_sensors() && !collider.is_hooked() && collider.contains_point(body.position())?);
    assert!(collider.overlaps_shape(&Shape::circle(1.0)?, body.position(), 0.0)?);

    let mut body = world.body_mut(id)?;
    body.set_fixed_x(false);
    body.set_fixed_y(true);
    body.set_max_speed(None)?;
    body.clear_forces();
    body.without_waking().apply_force([1.0, 0.0])?;

    let ice = SegmentMaterial::default().friction(0.0).restitution(0.1).rolling_resistance(0.0).conveyor_speed(1.0);
    let line = ColliderDef::new(Shape::polyline([[0.0, 20.0], [1.0, 20.0]], PolylineDef::default())?);
    let (_, line) = add(&mut world, BodyDef::default(), line.segment_materials([ice]))?;
    assert_eq!(world.collider(line)?.segment_materials(), [ice]);

    let (mut poses, mut velocities) = (Vec::new(), Vec::new());
    world.set_poses(&[id], &[Vec2::new(3.0, 4.0).into()])?;
    world.set_velocities(&[id], &[Velocity::new([1.0, 0.0], 0.5)])?;
    world.poses(&[id], &mut poses)?;
    world.velocities(&[id], &mut velocities)?;
    assert_eq!((poses[0].position, velocities[0].spin), (Vec2::new(3.0, 4.0), 0.5));
    world.interpolated_poses(&[id], 0.5, &mut poses)?;
    world.set_hit_speed(2.0)?;
    world.clear_poison();
    assert!(world.allows_sleep() && !world.is_poisoned());

    let mut twin = world.clone();
    world.set_threads(2)?;
    twin.lend_threads(1, |helper| drop(std::thread::spawn(|| helper.run())))?;
    run(&mut world, 5).and(run(&mut twin, 5))?;
    assert_eq!(world.state_hash(), twin.state_hash());
    Ok(())
}

fn events_and_queries() -> Outcome {
    let (mut world, ground, floor) = with_ground()?;
    let (ball, _) = add(&mut world, dynamic(0.0, 2.0).user_data(8), Shape::circle(0.5)?)?;
    let (mut sum, mut sleepers) = (0, Vec::new());
    for _ in 0..120 {
        run(&mut world, 1)?;
        let events = world.shared_events();
        for hit in events.hits().iter().filter_map(|hit| hit.seen_from(ball)) {
            assert_eq!(hit.parties().map(|party| party.body_user_data), [hit.body_user_data_a, hit.body_user_data_b]);
            sum += hit.other(ball).ok_or("another")?.body_user_data;
        }
        sleepers.extend_from_slice(events.fell_asleep());
    }
    assert_eq!((sum, sleepers), (7, vec![ball]));

    let (probe, all, mut hits) = (Shape::circle(0.1)?, QueryFilter::default(), Vec::new());
    assert_eq!(world.cast_shape_all(&probe, [0.0, 5.0], 0.0, [0.0, -9.0], all)?.len(), 2);
    let is_ground = |collider: Collider| collider.id() == floor;
    world.query(all).matching(&is_ground).cast_shape_all(&probe, [0.0, 5.0], 0.0, [0.0, -9.0], &mut hits)?;
    assert!(hits.len() == 1 && hits[0].body == ground && hits[0].edge.is_some());
    Ok(())
}

fn joints_and_characters() -> Outcome {
    let (mut world, ground, _) = with_ground()?;
    let (wheel, _) = add(&mut world, dynamic(9.0, 5.0), Shape::circle(0.5)?)?;
    let hinge = Revolute::default().without_limits().without_motor().without_spring();
    let id = world.create_joint(JointDef::new(ground, wheel, hinge).anchor([9.0, 5.0]).unbreakable())?;
    world.create_joint(JointDef::new(ground, wheel, Ignore::default()).enabled(false))?;

    let (hero, _) = add(&mut world, BodyDef::new(BodyType::Kinematic).position([0.0, 0.6]), Shape::circle(0.5)?)?;
    let def = CharacterDef::default().without_up().without_step_height().without_snap_distance().without_push_force();
    world.create_character(hero, def.without_recovery().knock_back(true).recovery(5.0))?;
    add(&mut world, BodyDef::default().position([2.0, 1.0]), block(1.0, 2.0)?)?;
    world.character_mut(hero)?.walk(3.0)?;
    run(&mut world, 60)?;

    let (joint, hero) = (world.joint(id)?, world.character(hero)?);
    near(joint.speed() + joint.motor_effort() + joint.linear_error() + joint.angular_error(), 0.0);
    assert!(!joint.collides_connected() && !joint.is_stuck());
    assert!(hero.wall().is_some() && hero.ceiling().is_none() && hero.water().is_none() && !hero.is_flying());
    assert!(hero.has_knock_back() && hero.recovery() == 5.0);
    Ok(())
}

fn cuts() -> Outcome {
    let (mut world, ground, floor) = with_ground()?;
    let crater = Cut::carve(Shape::circle(1.0)?, Vec2::new(9.0, 0.0)).dust(0.1).fall_below(1.0).collider(floor);
    let remains = world.cut(ground, &crater)?.ok_or("a crater")?;
    assert!(remains.pieces.is_empty() && !remains.is_removed);
    near(remains.lost_area, 1.571);
    world.cut(ground, &Cut::fill(Shape::circle(1.0)?, Vec2::new(-9.0, 0.0)).without_dust().without_collider())?;

    add(&mut world, dynamic(0.0, 5.0), block(4.0, 1.0)?)?;
    let halves = world.cut_all(&Cut::slice([[0.5, 3.0], [0.5, 7.0]]), QueryFilter::default())?;
    let piece = halves[0].pieces[0].body;
    near(world.body(piece)?.mass(), 1.5);
    let shatter = Shatter::default().shards(4).seed(1).radius(1.0).without_radius();
    world.cut(piece, &Cut::shatter([1.0, 5.0], shatter))?;
    assert_eq!(world.cuts_since_step().len(), 4);
    run(&mut world, 1)?;
    assert_eq!(world.events().cuts().len(), 4);

    let glass = Breakable::new(9.0).impulse(0.1).shatter(shatter).dust(0.1).without_dust();
    let (pane, part) = add(&mut world, dynamic(15.0, 5.0), block(1.0, 1.0)?.breakable(glass))?;
    assert_eq!(world.collider(part)?.breakable(), Some(glass));
    let blast = Explosion::new([14.0, 5.0], 3.0, 9.0).by_width(true).blocked(true).without_max_speed().max_speed(9.0);
    world.explode(blast)?;
    assert!(world.body(pane).is_err());
    Ok(())
}

fn areas() -> Outcome {
    let mut world = World::default();
    let water = Water::new(9.0).density(2.0).drag(2.0).form_drag(1.0).flow([0.0, 0.0]);
    add(&mut world, BodyDef::default().position([0.0, -5.0]), block(20.0, 10.0)?.area(water))?;
    let (raft, _) = add(&mut world, dynamic(0.0, 0.2), block(4.0, 1.0)?)?;

    let pull = Attraction::new(1.0, 1.0).acceleration(8.0).at_distance(1.0).falloff(2.0);
    let empty = Area::default().without_water().without_wind().without_attract().without_gravity().without_floor();
    let field = empty.attract(pull).gravity([0.0, 0.0]).wind(Wind::new([0.0, 0.0]).velocity([1.0, 0.0]).density(0.1));
    add(&mut world, BodyDef::default().position([50.0, 0.0]), block(9.0, 9.0)?.area(field))?;
    near(world.gravity_at([52.0, 0.0])?.x, -2.0);

    add(&mut world, BodyDef::default().position([99.0, 0.0]), block(40.0, 9.0)?.area(empty.gravity([0.0, 0.0]).floor(Floor::new(1.0))))?;
    let tire = Tire::new([0.0, 1.0]).forward([1.0, 0.0]).grip(1.0).brake(0.0).load(1.0).without_load();
    let (car, wheel) = add(&mut world, dynamic(99.0, 0.0).velocity([1.0, 1.0]), block(1.0, 1.0)?.tire(tire))?;
    run(&mut world, 400)?;
    near(world.body(raft)?.submerged(), 0.5);
    near(world.body(car)?.velocity().distance(Vec2::X), 0.0);
    assert_eq!(world.collider(wheel)?.tire(), Some(tire));
    Ok(())
}

pub fn main() -> Outcome {
    [shapes, settings, events_and_queries, joints_and_characters, cuts, areas].into_iter().try_for_each(|part| part())
}
