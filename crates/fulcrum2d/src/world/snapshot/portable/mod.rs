//! The portable part: settings, bodies, colliders, shapes and joints, in terms that do not depend
//! on how the engine holds them.
//!
//! Saving takes each of the engine's structs apart without `..`, so a new field is a compile error
//! here. Loading goes through the checks that the same values pass in the API.

mod bodies;
mod characters;
mod colliders;
mod effects;
mod joints;
mod records;
mod sections;
mod shapes;

use glam::Vec2;
use records::Slot;
pub(super) use sections::{read_tagged, read_untagged};

use super::SnapshotError;
use crate::base::arena::{Arena, Slots};
use crate::base::error::{Error, Quantity, Result, counted, positive, require};
use crate::base::settings::{Settings, check_step};
use crate::graph::Flags;
use crate::model::body::Bodies;
use crate::stages::seams::weld_seams;
use crate::world::body::enable;
use crate::world::{World, WorldDef};

type Loaded<T = ()> = Result<T, SnapshotError>;

fn invalid(place: impl ToString, cause: impl ToString) -> SnapshotError {
    SnapshotError::Invalid { place: place.to_string(), cause: cause.to_string() }
}

/// Says where an error was met.
fn at(kind: &'static str, index: u32) -> impl Fn(Error) -> SnapshotError {
    move |cause| invalid(format_args!("{kind} {index}"), cause)
}

fn ensure(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Unsupported(otherwise)) }
}

/// Checks a direction without rounding it again.
fn unit(what: &'static str, value: records::Point) -> Result<Vec2> {
    let length = Vec2::from(value).length();
    require((length - 1.0).abs() < 0.01, what, "of length one", length).map(|_| value.into())
}

fn slots_of<T, R>(arena: &Arena<T, impl Slots<T>>, first: u32, mut save: impl FnMut(u32) -> R) -> Vec<Slot<R>> {
    let slot = |index| Slot {
        generation: arena.generation(index),
        content: arena.is_live(index).then(|| Box::new(save(index))),
    };
    (first..arena.slots() as u32).map(slot).collect()
}

fn generations_of<R>(kind: &'static str, first: u32, slots: &[Slot<R>]) -> Loaded<Vec<u32>> {
    let checked = |(slot, index): (&Slot<R>, u32)| {
        let agrees = slot.content.is_some() == (slot.generation % 2 == 1);
        ensure(agrees, "a generation must be odd if its slot is taken, and else even").map_err(at(kind, index))?;
        Ok(slot.generation)
    };
    slots.iter().zip(first..).map(checked).collect()
}

/// The contents of the slots that are taken, with their indices.
fn taken<R>(slots: &[Slot<R>], first: u32) -> impl Iterator<Item = (u32, &R)> {
    (first..).zip(slots).filter_map(|(index, slot)| Some((index, slot.content.as_deref()?)))
}

/// Checks that a list names only slots that are taken, in rising order.
fn check_slots<R>(kind: &'static str, slots: &[Slot<R>], first: u32, named: impl Iterator<Item = u32>) -> Loaded {
    let mut least = first;
    for index in named {
        let fits = index >= least && slots.get((index - first) as usize).is_some_and(|slot| slot.content.is_some());
        ensure(fits, "a section names it out of order, or it does not exist").map_err(at(kind, index))?;
        least = index + 1;
    }
    Ok(())
}

/// Appends the portable part to some bytes.
pub(super) fn write(world: &World, bytes: Vec<u8>) -> Vec<u8> {
    let Settings {
        gravity,
        substeps,
        sleep,
        hit_speed,
        unit,
        level: _,
        slop: _,
        margin: _,
        push_speed: _,
        sleep_speed: _,
        least_size: _,
    } = world.model.settings;
    let (mut geometries, pairs) = (shapes::Geometries::default(), &world.graph.links().pairs());
    let announced = pairs.indices().map(|pair| &pairs[pair]).filter(|pair| pair.flags.contains(Flags::ANNOUNCED));
    let (characters, character_extras) = world.model.characters.iter().map(characters::save).unzip();
    let record = records::World {
        settings: records::Settings {
            units_per_meter: unit,
            gravity: gravity.into(),
            substeps,
            sleep,
            hit_speed,
            last_step: world.model.dt,
        },
        bodies: slots_of(&world.model.bodies.data, 1, |body| bodies::save(&world.model.bodies, body)),
        colliders: slots_of(&world.model.colliders, 0, |index| {
            colliders::save(&world.model.colliders[index], &mut geometries)
        }),
        joints: slots_of(&world.model.joints, 0, |joint| joints::save(world, joint)),
        characters,
        character_extras,
        geometries: geometries.records,
        meeting: announced.map(|pair| pair.colliders).collect(),
        max_speeds: world.model.bodies.max_speeds.entries().collect(),
        collider_extras: colliders::list(world, colliders::save_extras),
        areas: colliders::list(world, |data| data.area().map(effects::save_area)),
        tires: colliders::list(world, |data| data.tire().map(effects::save_tire)),
        breakables: colliders::list(world, |data| data.breakable().map(effects::save_breakable)),
        joints_off: world.model.joints.indices().filter(|&joint| !world.model.joints[joint].enabled).collect(),
    };
    sections::write(record, bytes)
}

impl records::World {
    /// A world that has every body, collider and joint, but none of them in play.
    pub(in crate::world::snapshot) fn bare_world(&self) -> Loaded<World> {
        let records::Settings { units_per_meter, gravity, substeps, sleep, hit_speed, last_step } = self.settings;
        let def = WorldDef::default().units_per_meter(units_per_meter).gravity(gravity);
        let def = def.substeps(substeps).sleep(sleep).hit_speed(hit_speed);
        let mut world =
            check_step(last_step).and_then(|()| World::new(def)).map_err(|cause| invalid("the settings", cause))?;
        world.model.dt = last_step;
        self.add_bodies(&mut world.model.bodies)?;
        (1..world.model.bodies.data.slots() as u32).for_each(|body| world.graph.add_body(body));
        self.add_colliders(&mut world)?;
        for (body, record) in taken(&self.bodies, 1) {
            bodies::set_in_place(&mut world.model, body, record).map_err(at("body", body))?;
        }
        self.add_joints(&mut world)?;
        if !self.character_extras.is_empty() {
            counted("records", self.characters.len(), self.character_extras.len())
                .map_err(|cause| invalid("the section `CHRX`", cause))?;
        }
        for (record, index) in self.characters.iter().zip(0..) {
            characters::add(&mut world, record, self.character_extras.get(index as usize))
                .map_err(at("character", index))?;
        }
        Ok(world)
    }

    fn add_bodies(&self, all: &mut Bodies) -> Loaded {
        for (slot, body) in self.bodies.iter().zip(1..) {
            bodies::add(all, slot.content.as_deref()).map_err(at("body", body))?;
        }
        all.data.set_generations([vec![1], generations_of("body", 1, &self.bodies)?].concat());
        check_slots("body", &self.bodies, 1, self.max_speeds.iter().map(|entry| entry.0))?;
        for &(body, speed) in &self.max_speeds {
            all.max_speeds.set(body, Some(positive(Quantity::MaxSpeed, speed).map_err(at("body", body))?));
        }
        Ok(())
    }

    /// The whole world, with all that a cache would hold worked out afresh.
    pub(in crate::world::snapshot) fn rebuilt_world(&self) -> Loaded<World> {
        let mut world = self.bare_world()?;
        // A world that has never stepped lets its sleepers lie while it is put together.
        world.model.dt = 0.0;
        for (body, record) in taken(&self.bodies, 1) {
            if let Some(drive) = &mut world.model.bodies.data[body].drive {
                drive.place = Some(world.model.bodies.driven.len() as u32);
                world.model.bodies.driven.push(body);
            }
            if record.enabled {
                enable(&mut world.edit(), body, record.awake);
            }
        }
        weld_seams(&mut world.edit());
        for &colliders in &self.meeting {
            if colliders
                .iter()
                .all(|&collider| world.model.colliders.get(collider).is_some() && world.model.is_in_play(collider))
            {
                world.edit().resume_meeting(colliders);
            }
        }
        // The first step will stretch the bounds of awake bodies, which are all marked stale.
        world.model.dt = self.settings.last_step;
        Ok(world)
    }
}
