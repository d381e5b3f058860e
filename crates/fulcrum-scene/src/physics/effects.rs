//! Checks the values of areas, tires, breakables and explosions, and describes them to the engine.

use fulcrum2d::Shatter;
use glam::{Mat2, Vec2};

use crate::error::{Result, Within, finite, not_negative, positive, refuse, vector};
use crate::{Area, Attraction, Breakable, Explosion, Tire, Water, Wind};

/// A velocity or an acceleration, which turns and mirrors with its entity but keeps its size.
fn turned(frame: Mat2, key: &str, value: [f32; 2]) -> Result<Vec2> {
    let value = vector(key, value)?;
    Ok(if frame == Mat2::IDENTITY { value } else { (frame * value).normalize_or_zero() * value.length() })
}

/// `frame` takes the entity's directions to its body's.
pub(super) fn area_def(area: &Area, frame: Mat2) -> Result<fulcrum2d::Area> {
    let Area { ref water, ref wind, ref attract, gravity, linear_damping, angular_damping, ref floor } = *area;
    let mut def = fulcrum2d::Area::default()
        .linear_damping(not_negative("linear_damping", linear_damping)?)
        .angular_damping(not_negative("angular_damping", angular_damping)?);
    def.water = water.as_ref().map(|water| water_def(water, frame)).transpose().within("water")?;
    def.wind = wind.as_ref().map(|wind| wind_def(wind, frame)).transpose().within("wind")?;
    def.attract = attract.as_ref().map(attraction_def).transpose().within("attract")?;
    def.gravity = gravity.map(|gravity| turned(frame, "gravity", gravity)).transpose()?;
    let friction = floor.as_ref().map(|floor| not_negative("friction", floor.friction));
    def.floor = friction.transpose().within("floor")?.map(fulcrum2d::Floor::new);
    Ok(def)
}

fn water_def(&Water { density, drag, form_drag, flow }: &Water, frame: Mat2) -> Result<fulcrum2d::Water> {
    Ok(fulcrum2d::Water::new(not_negative("density", density)?)
        .drag(not_negative("drag", drag)?)
        .form_drag(not_negative("form_drag", form_drag)?)
        .flow(turned(frame, "flow", flow)?))
}

fn wind_def(&Wind { velocity, density }: &Wind, frame: Mat2) -> Result<fulcrum2d::Wind> {
    Ok(fulcrum2d::Wind::new(turned(frame, "velocity", velocity)?).density(not_negative("density", density)?))
}

fn attraction_def(&Attraction { acceleration, at_distance, falloff }: &Attraction) -> Result<fulcrum2d::Attraction> {
    if !(-2.0..=4.0).contains(&finite("falloff", falloff)?) {
        return refuse("falloff", format_args!("must be from -2 to 4, not {falloff}"));
    }
    let def = fulcrum2d::Attraction::new(finite("acceleration", acceleration)?, positive("at_distance", at_distance)?);
    Ok(def.falloff(falloff))
}

pub(super) fn tire_def(&Tire { forward, grip, brake, load }: &Tire, frame: Mat2) -> Result<fulcrum2d::Tire> {
    let Some(forward) = (frame * vector("forward", forward)?).try_normalize() else {
        return refuse("forward", "must be a direction, such as [1, 0]");
    };
    let mut def = fulcrum2d::Tire::new(forward).grip(not_negative("grip", grip)?).brake(not_negative("brake", brake)?);
    def.load = load.map(|load| not_negative("load", load)).transpose()?;
    Ok(def)
}

pub(super) fn breakable_def(breakable: &Breakable) -> Result<fulcrum2d::Breakable> {
    let Breakable { impulse, shards, seed, radius, dust } = *breakable;
    if !(1..=256).contains(&shards) {
        return refuse("shards", format_args!("must be from 1 to 256, not {shards}"));
    }
    let mut def = fulcrum2d::Breakable::new(not_negative("impulse", impulse)?);
    def.shatter = Shatter::default().shards(shards).seed(seed);
    def.shatter.radius = radius.map(|radius| positive("radius", radius)).transpose()?;
    def.dust = dust.map(|dust| not_negative("dust", dust)).transpose()?;
    Ok(def)
}

pub(super) fn explosion_def(explosion: &Explosion, center: Vec2) -> Result<fulcrum2d::Explosion> {
    let Explosion { radius, impulse, by_width, blocked, max_speed, time } = *explosion;
    let def = fulcrum2d::Explosion::new(center, positive("radius", radius)?, finite("impulse", impulse)?);
    let def = def.by_width(by_width).blocked(blocked);
    not_negative("time", time)?;
    max_speed.map_or(Ok(def), |speed| Ok(def.max_speed(positive("max_speed", speed)?)))
}
