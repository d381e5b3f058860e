//! The cache: what one build of the engine keeps between steps, laid over the portable part.

use super::check::{Checked, ensure};
use super::stored::stored_as;
use super::{Layout, Overlay, Stored, stored};
use crate::arena::Arena;
use crate::body::{Bodies, BodyData, Extent, Node, State};
use crate::broad_phase::{BroadPhase, Layer, Proxy};
use crate::character::{CharacterData, Characters};
use crate::collider::{ColliderData, Rare, Traits};
use crate::continuous::Continuous;
use crate::island::{Island, Islands};
use crate::joint::{JointData, Kernel, Seat};
use crate::narrow_phase::NarrowPhase;
use crate::pair::{Flags, Pair, Pairs, Place, Sensing};
use crate::shape::Rim;
use crate::solver::Solver;
use crate::structure::Structures;
use crate::{BodyId, ColliderId, Events, Hit, JointBroken, JointId, Placement, Stuck, Touch, World};

stored!(enum State { 0 => Disabled, 1 => Still, 2 => Driven, 3 => Asleep, 4 => Awake });
stored!(Node { state, stale, zone, accuracy, first_edge, island, next, previous, colors });
stored!(Extent { reach, swing, thickness, sleep_speed });
stored!(Rim { open, wedge });
stored!(enum Layer { 0 => Static, 1 => Driven, 2 => Asleep, 3 => Awake });
stored!(Island { first, len, batch, cut, wish, heft, restless } scratch { drowsy });

stored!(Pair { colliders, bodies, parts, next, previous, place, root, family, touches, flags });
stored!(Sensing { pair, slack });
stored_as!(Flags => u8, |flags| flags.bits(), Flags::from_bits);
stored!(enum Place {
    0 => Idle, 1 => Apart(at), 2 => Family(at), 3 => Sensing(at), 4 => Solving { batch, set, index }, 5 => Dormant(at),
});

stored!(enum Kernel { 0 => Hinge, 1 => Weld, 2 => Slider, 3 => Slot, 4 => Tether, 5 => Servo });
stored!(enum Seat { 0 => Detached, 1 => Parked, 2 => Lane { batch, color, kernel, index }, 3 => Linkage { batch, index } });

stored_as!(BodyId => u64, |id| id.to_bits(), |bits| Some(Self::from_bits(bits)));
stored_as!(ColliderId => u64, |id| id.to_bits(), |bits| Some(Self::from_bits(bits)));
stored_as!(JointId => u64, |id| id.to_bits(), |bits| Some(Self::from_bits(bits)));
stored!(Touch { a, b, body_a, body_b });
stored!(Placement { position, angle });
stored!(Hit {
    a,
    b,
    body_a,
    body_b,
    point,
    normal,
    approach_speed,
    normal_impulse,
    tangent_impulse,
    time,
    pose_a,
    pose_b
});
stored!(Stuck { joint, body, target, hit });
stored!(JointBroken { joint, body_a, body_b, user_data, force, torque });

fn write_slots<T: Overlay>(arena: &Arena<T>, out: &mut Vec<u8>) {
    arena.write_cached(out);
    arena.indices().for_each(|index| arena[index].write_cached(out));
}

fn read_slots<T: Overlay>(arena: &mut Arena<T>, input: &mut &[u8]) -> Option<()> {
    arena.read_cached(input)?;
    arena.indices().collect::<Vec<_>>().into_iter().try_for_each(|index| arena[index].read_cached(input))
}

/// Lists the parts of the world that are overlaid whole.
macro_rules! parts {
    ($($part:ident: $type:ty,)*) => {
        fn write_parts(world: &World, out: &mut Vec<u8>) {
            let World { $($part,)* settings: _, colliders: _, joints: _, dt: _, team: _, timings: _ } = world;
            $($part.write_cached(out);)*
        }

        fn read_parts(world: &mut World, input: &mut &[u8]) -> Option<()> {
            $(world.$part.read_cached(input)?;)*
            Some(())
        }

        fn describe_parts(layout: &mut Layout) {
            $(<$type>::describe_cached(layout);)*
        }
    };
}

parts! {
    bodies: Bodies,
    characters: Characters,
    pairs: Pairs,
    islands: Islands,
    structures: Structures,
    broad: BroadPhase,
    narrow: NarrowPhase,
    solver: Solver,
    continuous: Continuous,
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
    write_slots(&world.bodies.data, out);
    write_slots(&world.colliders, out);
    write_slots(&world.joints, out);
    world.characters.list.iter().for_each(|character| character.write_cached(out));
    for index in world.colliders.indices() {
        let rare = &world.colliders[index].rare;
        rare.is_some().write(out);
        rare.iter().for_each(|rare| rare.write_cached(out));
        if world.is_in_play(index) {
            (world.broad.layer(index), world.broad.proxy(index)).write(out);
        }
    }
}

/// Completes a world that the portable part gave. After an error the world is of no use.
pub(super) fn read(world: &mut World, mut input: &[u8]) -> Checked {
    overlay(world, &mut input).ok_or("it cannot be read")?;
    ensure(input.is_empty(), "it goes on past its end")?;
    world.pairs.index_roots();
    for &body in &world.bodies.driven {
        let drive = world.bodies.data.get_mut(body).and_then(|data| data.drive.as_mut());
        drive.ok_or("a driven body has no drive")?.listed = true;
    }
    world.check()
}

fn overlay(world: &mut World, input: &mut &[u8]) -> Option<()> {
    read_parts(world, input)?;
    read_slots(&mut world.bodies.data, input)?;
    read_slots(&mut world.colliders, input)?;
    read_slots(&mut world.joints, input)?;
    world.characters.list.iter_mut().try_for_each(|character| character.read_cached(input))?;
    for index in world.colliders.indices().collect::<Vec<_>>() {
        let collider = &mut world.colliders[index];
        if bool::read(input)? {
            let rare = collider.rare.get_or_insert_default();
            rare.read_cached(input)?;
            collider.traits.set(Traits::SEAMED, rare.is_seamed());
        }
        // No result depends on the shape of the trees, so they are grown afresh.
        if world.bodies.nodes.0.get(collider.body as usize)?.state != State::Disabled {
            let (layer, proxy) = Stored::read(input)?;
            world.broad.insert(layer, Proxy { collider: index, body: collider.body, ..proxy });
        }
    }
    Some(())
}
