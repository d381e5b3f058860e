//! Characters, to and from their records.

use super::{ensure, records, unit};
use crate::base::arena::{BodyId, ColliderId};
use crate::base::each::Each;
use crate::base::error::{Result, finite, finite_vector};
use crate::base::thresholds::RECOVERY;
use crate::model::character::{CharacterContact, CharacterData, Gait};
use crate::world::World;

pub(super) fn save(character: &CharacterData) -> (records::Character, records::CharacterExtras) {
    let &CharacterData {
        body,
        gait,
        walk,
        rise,
        drift,
        carried,
        shoved,
        recoil,
        resistance,
        load,
        flying,
        dropping,
        squeezed,
        ground,
        ref hits,
        ref touches,
        pushing: _,
        headroom: _,
        gravity: _,
    } = character;
    let Gait { up, max_slope, step_height, snap_distance, push_force, knock_back, recovery } = gait;
    let contact = |&CharacterContact { collider, body, point, normal, approach_speed }: &CharacterContact| {
        let (collider, body) = (collider.to_bits(), body.to_bits());
        records::CharacterContact { collider, body, point: point.into(), normal: normal.into(), approach_speed }
    };
    let record = records::Character {
        body,
        up: up.into(),
        max_slope,
        step_height,
        snap_distance,
        push_force,
        speeds: [walk, rise, drift],
        carried: carried.into(),
        flying,
        dropping,
        squeezed,
        ground: ground.as_ref().map(contact),
        hits: hits.iter().map(contact).collect(),
    };
    let (shoved, recoil, touches) = (shoved.into(), recoil.into(), touches.iter().map(contact).collect());
    (record, records::CharacterExtras { knock_back, recovery, shoved, recoil, resistance, load, touches })
}

/// Appends a character to a world that has its bodies.
pub(super) fn add(
    world: &mut World,
    record: &records::Character,
    extras: Option<&records::CharacterExtras>,
) -> Result<()> {
    let &records::Character {
        body, max_slope, step_height, snap_distance, push_force, flying, dropping, squeezed, ..
    } = record;
    let after = world.model.characters.list.last().map_or(0, |last| last.body);
    ensure(body > after && world.model.bodies.data.get(body).is_some(), "its body is missing or out of order")?;
    let (knock_back, recovery) =
        extras.map_or((false, RECOVERY * world.model.settings.unit), |it| (it.knock_back, it.recovery));
    let gait = Gait {
        up: unit("the up direction", record.up)?,
        max_slope,
        step_height,
        snap_distance,
        push_force,
        knock_back,
        recovery,
    };
    gait.def(&world.model.settings).resolve(&world.model.settings)?;
    let contact = |record: &records::CharacterContact| {
        let body = BodyId::from_bits(record.body);
        ensure((body.0.index as usize) < world.model.bodies.data.slots(), "it touches a body that never was")?;
        Ok(CharacterContact {
            collider: ColliderId::from_bits(record.collider),
            body,
            point: finite_vector("a contact's point", record.point.into())?,
            normal: finite_vector("a contact's normal", record.normal.into())?,
            approach_speed: record.approach_speed,
        })
    };
    let [walk, rise, drift] = record.speeds.each(|speed| finite("a speed", speed));
    let mut character = CharacterData {
        walk: walk?,
        rise: rise?,
        drift: drift?,
        carried: finite_vector("a velocity", record.carried.into())?,
        flying,
        dropping,
        squeezed,
        ground: record.ground.as_ref().map(contact).transpose()?,
        hits: record.hits.iter().map(contact).collect::<Result<_>>()?,
        ..CharacterData::new(body, gait)
    };
    if let Some(extras) = extras {
        character.shoved = finite_vector("a velocity", extras.shoved.into())?;
        character.recoil = finite_vector("a velocity", extras.recoil.into())?;
        (character.resistance, character.load) =
            (finite("a force", extras.resistance)?, finite("a force", extras.load)?);
        character.touches = extras.touches.iter().map(contact).collect::<Result<_>>()?;
    }
    world.model.characters.add(character);
    world.model.pass_on_traits(body);
    Ok(())
}
