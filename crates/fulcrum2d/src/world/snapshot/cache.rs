//! The cache: what one build of the engine keeps between steps, laid over the portable part.

use crate::base::arena::{Arena, Slots};
use crate::base::saved::{Checked, Layout, Overlay, Stored, ensure};
use crate::broad_phase::{Layer, Proxy};
use crate::graph::{Claims, Graph};
use crate::model::Model;
use crate::model::body::{Bodies, BodyData, State};
use crate::model::character::CharacterData;
use crate::model::collider::{ColliderData, Rare, Traits};
use crate::model::events::Events;
use crate::model::joint::JointData;
use crate::world::World;
use crate::world::step::Stages;

fn write_slots<T: Overlay>(arena: &Arena<T, impl Slots<T>>, out: &mut Vec<u8>) {
    arena.write_cached(out);
    arena.indices().for_each(|index| arena[index].write_cached(out));
}

fn read_slots<T: Overlay>(arena: &mut Arena<T, impl Slots<T>>, input: &mut &[u8]) -> Option<()> {
    arena.read_cached(input)?;
    arena.indices().collect::<Vec<_>>().into_iter().try_for_each(|index| arena[index].read_cached(input))
}

/// Lists the parts of the world that are overlaid whole.
macro_rules! parts {
    ($($($part:ident).+: $type:ty,)*) => {
        fn write_parts(world: &World, out: &mut Vec<u8>) {
            // The trees are grown afresh, and a new field must be placed here.
            let World { graph, model: _, claims: _, stages: _, events: _, upcoming: _, broad: _, fracture: _, team: _, timings: _, poisoned: _ } = world;
            $(world.$($part).+.write_cached(out);)*
            graph.write_cache(out);
        }

        fn read_parts(world: &mut World, input: &mut &[u8]) -> Option<()> {
            $(world.$($part).+.read_cached(input)?;)*
            world.graph.read_cache(input)
        }

        fn describe_parts(layout: &mut Layout) {
            $(<$type>::describe_cached(layout);)*
            Graph::describe_cache(layout);
        }
    };
}

parts! {
    model: Model,
    model.bodies: Bodies,
    claims: Claims,
    stages: Stages,
    events: Events,
    upcoming: Events,
}

/// Tells this release, its arithmetic and its layout of the cache from others.
pub(super) fn tag() -> u32 {
    let mut layout = Layout::default();
    layout.word(env!("CARGO_PKG_VERSION"));
    super::pinned::PINNED.iter().for_each(|(_, hash)| layout.word(&hash.to_string()));
    describe_parts(&mut layout);
    BodyData::describe_cached(&mut layout);
    ColliderData::describe_cached(&mut layout);
    JointData::describe_cached(&mut layout);
    CharacterData::describe_cached(&mut layout);
    Rare::describe_cached(&mut layout);
    <(Layer, Proxy)>::describe(&mut layout);
    layout.finish()
}

pub(super) fn write(world: &World, out: &mut Vec<u8>) {
    write_parts(world, out);
    write_slots(&world.model.bodies.data, out);
    write_slots(&world.model.colliders, out);
    write_slots(&world.model.joints, out);
    world.model.characters.iter().for_each(|character| character.write_cached(out));
    for index in world.model.colliders.indices() {
        let rare = &world.model.colliders[index].rare;
        rare.is_some().write(out);
        rare.iter().for_each(|rare| rare.write_cached(out));
        if world.model.is_in_play(index) {
            (world.broad.layer(index), world.broad.proxy(index)).write(out);
        }
    }
}

/// Completes a world that the portable part gave. After an error the world is of no use.
pub(super) fn read(world: &mut World, mut input: &[u8]) -> Checked {
    overlay(world, &mut input).ok_or("it cannot be read")?;
    ensure(input.is_empty(), "it goes on past its end")?;

    for (&body, place) in world.model.bodies.driven.iter().zip(0..) {
        let drive = world.model.bodies.data.get_mut(body).and_then(|data| data.drive.as_mut());
        let drive = drive.ok_or("a driven body has no drive")?;
        ensure(drive.place.replace(place).is_none(), "a driven body is listed twice")?;
    }
    // The sums of a body that has lost colliders may be a little off those of the colliders that it has.
    for body in world.model.bodies.indices().collect::<Vec<_>>() {
        world.model.weigh(body);
    }
    world.check()
}

fn overlay(world: &mut World, input: &mut &[u8]) -> Option<()> {
    read_parts(world, input)?;
    read_slots(&mut world.model.bodies.data, input)?;
    read_slots(&mut world.model.colliders, input)?;
    read_slots(&mut world.model.joints, input)?;
    world.model.characters.list.iter_mut().try_for_each(|character| character.read_cached(input))?;
    for index in world.model.colliders.indices().collect::<Vec<_>>() {
        let collider = &mut world.model.colliders[index];
        if bool::read(input)? {
            let rare = collider.rare.get_or_insert_default();
            rare.read_cached(input)?;
            collider.traits.set(Traits::SEAMED, rare.is_seamed());
        }
        // No result depends on the shape of the trees, so they are grown afresh.
        if collider.is_enabled() && world.model.bodies.status.0.get(collider.body as usize)?.state != State::Disabled {
            let (layer, proxy) = Stored::read(input)?;
            world.broad.insert(layer, Proxy { collider: index, body: collider.body, ..proxy });
        }
    }
    Some(())
}
