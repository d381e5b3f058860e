//! A seeded scene with every feature of the engine in it, and random calls to make between its steps.

use fulcrum2d::{
    BodyId, BodyType, CharacterDef, ColliderDef, Distance, Drag, Explosion, Filter, Friction, Gear, JointDef,
    JointKind, MassProperties, MotorJoint, Outline, PinSlot, PolylineDef, Prismatic, Pulley, Revolute, Shape, Sticky,
    TailDrag, Vec2, Weld, Wheel, World, WorldDef,
};

use crate::support::*;

/// Bodies with this user data are the stage, which the random calls leave standing.
const STAGE: u64 = 1;

fn cup() -> Shape {
    let ring = [[-0.5, 0.0], [0.5, 0.0], [0.6, 0.7], [0.4, 0.7], [0.2, 0.2], [-0.2, 0.2], [-0.4, 0.7], [-0.6, 0.7]];
    Shape::outline(&Outline::new([ring]).unwrap()).unwrap()
}

fn any_collider(dice: &mut Dice) -> ColliderDef {
    let size = dice.between(0.2, 0.45);
    let def = match dice.below(6) {
        0 => ball(size).rolling_resistance(0.1),
        1 => ball(size).restitution(0.6).restitution_threshold(0.8),
        2 => Shape::capsule([-size, 0.0], [size, 0.0], 0.15).unwrap().into(),
        3 => cup().placed(dice.point(0.2), dice.angle()).unwrap().into(),
        4 => Shape::rectangle(size, size).unwrap().rounded(0.1).unwrap().into(),
        _ => block(2.0 * size, 0.5),
    };
    let filter = Filter::default().category(1 << dice.below(3)).group(-i32::from(dice.below(8) == 0));
    def.density(dice.between(0.5, 3.0)).friction(dice.between(0.2, 0.9)).filter(filter).user_data(dice.below(99) as u64)
}

fn any_place(dice: &mut Dice) -> Vec2 {
    Vec2::new(dice.between(-9.0, 9.0), dice.between(1.0, 9.0))
}

fn add_loose_body(world: &mut World, dice: &mut Dice) {
    let def = dynamic(any_place(dice)).angle(dice.angle()).velocity(dice.point(4.0)).spin(dice.between(-3.0, 3.0));
    let def = match dice.below(12) {
        0 => def.substeps(8),
        1 => def.fixed_rotation(true).gravity_scale(0.5),
        2 => def.linear_damping(0.3).angular_damping(0.7),
        3 => def.mass(MassProperties::new(2.0, [0.1, 0.0], 0.3)),
        4 => def.continuous(false),
        5 => def.can_sleep(false),
        _ => def,
    };
    add(world, def.user_data(2 + dice.below(99) as u64), any_collider(dice));
}

fn add_stage(world: &mut World) -> BodyId {
    let stage = |place: [f32; 2]| fixed(place).user_data(STAGE);
    let floor = world.create_body(stage([0.0, -0.5])).unwrap();
    for i in -6..6 {
        let tile = Shape::rectangle(2.0, 1.0).unwrap().placed([2.0 * i as f32 + 1.0, 0.0], 0.0).unwrap();
        world.create_collider(floor, ColliderDef::new(tile).conveyor_speed(if i == 4 { -1.0 } else { 0.0 })).unwrap();
    }
    let walls = [[-12.0, 0.0], [-12.5, 30.0], [12.5, 30.0], [12.0, 0.0]];
    add(world, stage([0.0, 0.0]), Shape::polyline(walls, PolylineDef::default()).unwrap());
    let ramp = Shape::polyline([[-2.0, 0.6], [0.0, 0.1], [2.0, 0.0]], PolylineDef::default().one_sided(true)).unwrap();
    add(world, stage([-9.0, 2.0]), ramp);
    add(world, stage([7.0, 3.0]), block(3.0, 0.2).one_way([0.3, 1.0]));
    add(world, stage([-3.0, 5.0]), block(2.0, 0.2).hooked(true));
    add(world, stage([0.0, 1.0]), block(8.0, 1.5).sensor(true));
    let plank = add(world, stage([3.0, 5.0]), block(3.0, 0.2));
    world.body_mut(plank).unwrap().spin_about([3.0, 6.0], 0.8).unwrap();
    let lift = add(world, kinematic([-6.0, 6.0]).spin(0.5).user_data(STAGE), block(2.0, 0.2));
    let bob = add(world, dynamic([-5.0, 5.0]), ball(0.2));
    world.create_joint(JointDef::new(lift, bob, Distance::rope(1.5)).anchors([-5.0, 6.0], [-5.0, 5.0])).unwrap();

    let walker = add(world, kinematic([5.0, 0.6]).user_data(STAGE), block(0.5, 1.0));
    world.create_character(walker, CharacterDef::default()).unwrap();
    world.character_mut(walker).unwrap().walk(-1.5).unwrap();

    // Apart from the rest, a stack falls asleep.
    add(world, stage([30.0, -0.5]), block(6.0, 1.0));
    for level in 0..3 {
        add(world, dynamic([30.0, 0.25 + 0.5 * level as f32]), block(0.8, 0.5));
    }
    floor
}

fn add_joints(world: &mut World, floor: BodyId) {
    let at = |i: usize| Vec2::new(1.6 * i as f32 - 10.5, 11.0);
    let kinds: [JointKind; 12] = [
        Revolute::default().motor(9.0, 40.0).into(),
        Prismatic::default().limits(-0.4, 0.4).spring(1.0, 0.1).rest(0.2).into(),
        Revolute::default().limits(-0.5, 0.5).spring(2.0, 0.3).rest(0.1).into(),
        PinSlot::default().limits(-0.3, 0.3).motor(0.2, 3.0).into(),
        Wheel::default().motor(2.0, 5.0).into(),
        Distance::default().length(11.0).spring(1.5, 0.2).into(),
        Weld::default().into(),
        Weld::default().spring(3.0, 0.2).linear_spring(2.0, 0.1).into(),
        MotorJoint::new(50.0, 20.0).offset([0.2, 0.3]).angle(0.5).response(2.0).into(),
        Friction::new(2.0, 1.0).into(),
        Drag::new(at(10) + 0.5).max_force(90.0).into(),
        Revolute::default().into(),
    ];
    let joined = std::array::from_fn::<_, 12, _>(|i| {
        let body = add(world, dynamic(at(i)).angle(0.1 * i as f32), block(0.7, 0.4));
        let def = JointDef::new(floor, body, kinds[i]).collide_connected(true).user_data(i as u64);
        (body, world.create_joint(def.axis([1.0, 0.3])).unwrap())
    });
    let [(first, hinge), .., (last, other_hinge)] = joined;
    world.create_joint(JointDef::new(first, last, Gear::new(hinge, other_hinge, 2.0))).unwrap();
    let [a, b] = [12, 13].map(|i| add(world, dynamic(at(i)), ball(0.3).density(i as f32)));
    world.create_joint(JointDef::new(a, b, Pulley::new(at(12) + Vec2::Y, at(13) + Vec2::Y).ratio(1.5))).unwrap();

    let mut above = floor;
    for i in 0..4 {
        let link = add(world, dynamic([0.4 + 0.8 * i as f32, 9.5]), block(0.8, 0.15));
        let def = JointDef::new(above, link, Revolute::default()).anchor([0.8 * i as f32, 9.5]);
        world.create_joint(def.break_force([1e4, 9.0, 6.0, 3.0][i]).break_torque(1e4)).unwrap();
        above = link;
    }
}

/// The scene of a seed, with this many loose bodies.
pub fn build(seed: u64, loose: usize) -> World {
    let mut dice = Dice::new(seed);
    let def = WorldDef::default().gravity([0.0, dice.between(-12.0, -8.0)]).substeps(3 + dice.below(3) as u32);
    let mut world = world_with(def.hit_speed(0.7).units_per_meter(dice.between(0.8, 1.2)));
    furnish(&mut world, &mut dice, loose);
    world
}

pub fn furnish(world: &mut World, dice: &mut Dice, loose: usize) {
    let floor = add_stage(world);
    add_joints(world, floor);
    (0..loose).for_each(|_| add_loose_body(world, dice));
}

/// Makes a few calls, which depend only on the dice and on what the world shows of itself.
pub fn meddle(world: &mut World, dice: &mut Dice) {
    let loose: Vec<_> = world.bodies().filter(|body| body.user_data() != STAGE).map(|body| body.id()).collect();
    let [Some(&body), Some(&other)] = [(); 2].map(|()| loose.get(dice.below(loose.len().max(1)))) else { return };
    let collider = world.body(body).unwrap().colliders().next().map(|collider| collider.id());
    let joint = world.body(body).unwrap().joints().next().map(|joint| joint.id());
    let types = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];
    // Some calls do not apply to the body that they fall on, and are refused.
    let _refusal = match (dice.below(60), collider, joint) {
        (0 | 1, ..) => world.remove_body(body),
        (2, ..) => {
            add_loose_body(world, dice);
            Ok(())
        }
        (3, ..) => {
            let def = dynamic(any_place(dice)).velocity(dice.point(90.0)).tail_drag(TailDrag::new([-0.4, 0.0], 0.5));
            let sticky = Sticky::default().impulse(0.01).mask(7).to_sticky(true).release_impulse(3.0);
            add(world, def, block(0.8, 0.05).sticky(sticky));
            Ok(())
        }
        (4, ..) => world.body_mut(body).map(|mut body| body.set_body_type(types[dice.below(5).min(2)])),
        (5, ..) => world.body_mut(body).map(|mut body| body.set_enabled(dice.below(2) > 0)),
        (6, ..) => world.body_mut(body).and_then(|mut body| body.teleport(any_place(dice), dice.angle())),
        (7, ..) => world.create_collider(body, any_collider(dice).sensor(dice.below(3) == 0)).map(drop),
        (8, Some(collider), _) => world.remove_collider(collider),
        (9, Some(collider), _) => world.edit_collider(collider, |def| def.shape(cup())),
        (10, ..) => world.create_joint(JointDef::new(body, other, Distance::rope(25.0))).map(drop),
        (11, _, Some(joint)) => world.remove_joint(joint),
        (12, ..) => world.body_mut(body).map(|mut body| body.sleep()),
        (13..16, ..) => world.body_mut(body).and_then(|mut body| body.apply_force_at(dice.point(30.0), Vec2::ONE)),
        (16..19, ..) => world.body_mut(body).and_then(|mut body| body.turn_about(any_place(dice), 0.02)),
        (19, ..) => world.body_mut(body).and_then(|mut body| body.move_to(body.get().position() + 0.1, 0.3)),
        (20, ..) => world.explode(Explosion::new(any_place(dice), 3.0, 2.0)),
        (21, ..) => world.shift_origin(dice.point(0.01)),
        (22, ..) => {
            let tile = Vec2::new(2.0 * dice.below(3) as f32 - 11.0, 0.5);
            add(world, fixed(tile), block(2.0, 1.0));
            Ok(())
        }
        (23, ..) => {
            let walker = world.characters().next().map(|walker| walker.body());
            walker.map_or(Ok(()), |walker| world.character_mut(walker)?.jump(4.0))
        }
        _ => Ok(()),
    };
}

/// Takes a step, and then meddles, so that the world is left with changes that no step has seen.
pub fn play(world: &mut World, dice: &mut Dice) {
    world.step_with(DT, |contact| contact.enabled = (contact.user_data_a + contact.user_data_b) % 2 == 0).unwrap();
    meddle(world, dice);
}
