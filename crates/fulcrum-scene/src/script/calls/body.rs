//! Calls on the body that an entity is on, and on characters.

use fulcrum2d::{Accuracy, BodyType, Character, CharacterContact, CharacterMut};
use glam::Vec2;
use rhai::Dynamic;

use super::args::{Args, Fault, Result, give};
use super::world::oldest_first;
use super::{Call, record};

pub(super) const CALLS: &[Call] = &[
    ("entity.velocity", |a| give(a.body()?.velocity())),
    ("entity.velocity = velocity", |a| match a.world()?.character(a.body_id()?) {
        Ok(_) => steer(a, a.point(1)?, |character, to| character.set_velocity(to)),
        Err(_) => a.push(a.point(1)?, |body, to| body.set_velocity(to)),
    }),
    ("entity.velocity_at(point)", |a| give(a.body()?.velocity_at(a.point(1)?))),
    ("entity.spin", |a| give(f64::from(a.body()?.spin()).to_degrees())),
    ("entity.spin = rate", |a| a.push(a.radians(1)?, |body, to| body.set_spin(to))),
    ("entity.mass", |a| give(a.body()?.mass())),
    ("entity.inertia", |a| give(a.body()?.inertia())),
    ("entity.center_of_mass", |a| give(a.body()?.center_of_mass())),
    ("entity.is_awake", |a| give(a.body()?.is_awake())),
    ("entity.submerged", |a| give(a.body()?.submerged())),
    ("entity.accuracy", |a| {
        give(Dynamic::from(match a.body()?.accuracy() {
            Accuracy::Exact => "exact",
            Accuracy::Partial => "partial",
            _ => "soft",
        }))
    }),
    ("entity.touching", |a| {
        let (scene, body) = (a.scene()?, a.body()?);
        let felt = a.world()?.character(body.id()).map_or(&[][..], Character::contacts);
        let bodies = body.contacts().map(|contact| contact.body_b).chain(felt.iter().map(|contact| contact.body));
        give(oldest_first(bodies.filter_map(|body| scene.entity_of_body(body))))
    }),
    ("entity.apply_force(force)", |a| a.push(a.point(1)?, |body, force| body.apply_force(force))),
    ("entity.apply_force(force, point)", |a| a.push(two_points(a)?, |body, (by, at)| body.apply_force_at(by, at))),
    ("entity.apply_force_without_waking(force)", |a| {
        let (body, force) = (a.body_id()?, a.point(1)?);
        give(a.world_mut()?.body_mut(body)?.without_waking().apply_force(force)?)
    }),
    ("entity.apply_torque(torque)", |a| a.push(a.float(1)?, |body, torque| body.apply_torque(torque))),
    ("entity.apply_impulse(impulse)", |a| a.push(a.point(1)?, |body, impulse| body.apply_impulse(impulse))),
    ("entity.apply_impulse(impulse, point)", |a| {
        a.push(two_points(a)?, |body, (by, at)| body.apply_impulse_at(by, at))
    }),
    ("entity.apply_angular_impulse(impulse)", |a| a.push(a.float(1)?, |body, by| body.apply_angular_impulse(by))),
    ("entity.launch(target, speed)", |a| {
        a.push((a.point(1)?, a.float(2)?), |body, (at, speed)| body.launch(at, speed))
    }),
    ("entity.turn_about(point, degrees)", |a| a.push(pose(a)?, |body, (point, angle)| body.turn_about(point, angle))),
    ("entity.spin_about(point, rate)", |a| a.push(pose(a)?, |body, (point, rate)| body.spin_about(point, rate))),
    ("entity.move_to(position)", |a| {
        a.push((a.point(1)?, a.body()?.angle()), |body, (to, angle)| body.move_to(to, angle))
    }),
    ("entity.move_to(position, degrees)", |a| a.push(pose(a)?, |body, (to, angle)| body.move_to(to, angle))),
    ("entity.is_dynamic", |a| give(a.body().is_ok_and(|body| body.body_type() == BodyType::Dynamic))),
    ("entity.walk(speed)", |a| steer(a, a.float(1)?, |character, speed| character.walk(speed))),
    ("entity.jump(speed)", |a| steer(a, a.float(1)?, |character, speed| character.jump(speed))),
    ("entity.fly(velocity)", |a| steer(a, a.point(1)?, |character, velocity| character.fly(velocity))),
    ("entity.drop_through()", |a| {
        steer(a, (), |character, ()| {
            character.drop_through();
            Ok(())
        })
    }),
    ("entity.is_grounded", |a| give(character(a)?.is_grounded())),
    ("entity.ground", |a| {
        give(character(a)?.ground().and_then(|ground| a.host.scene.entity_of_collider(ground.collider)))
    }),
    ("entity.water", |a| give(character(a)?.water().and_then(|water| a.host.scene.entity_of_collider(water)))),
    ("entity.wall", |a| give(character(a)?.wall().map(|wall| surface(a, &wall)))),
    ("entity.ceiling", |a| give(character(a)?.ceiling().map(|ceiling| surface(a, &ceiling)))),
    ("entity.surfaces", |a| give(Vec::from_iter(character(a)?.contacts().iter().map(|contact| surface(a, contact))))),
    ("entity.vertical_speed", |a| give(character(a)?.vertical_speed())),
    ("entity.walk_speed", |a| give(character(a)?.walk_speed())),
    ("entity.is_squeezed", |a| give(character(a)?.is_squeezed())),
];

fn two_points(args: &Args) -> Result<(Vec2, Vec2)> {
    Ok((args.point(1)?, args.point(2)?))
}

fn pose(args: &Args) -> Result<(Vec2, f32)> {
    Ok((args.point(1)?, args.radians(2)?))
}

fn character<'a>(args: &'a Args) -> Result<Character<'a>> {
    let name = args.this()?.name();
    args.world()?.character(args.body_id()?).map_err(|_| Fault(format!("`{name}` has no `character`")))
}

fn surface(args: &Args, contact: &CharacterContact) -> Dynamic {
    record(args.surface(contact.body, contact.collider, contact.point, contact.normal))
}

fn steer<T>(args: &mut Args, value: T, act: fn(&mut CharacterMut, T) -> fulcrum2d::Result<()>) -> Result<Dynamic> {
    let body = character(args)?.body();
    give(act(&mut args.world_mut()?.character_mut(body)?, value)?)
}
