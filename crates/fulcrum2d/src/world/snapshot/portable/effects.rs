//! Areas, tires and breakables, to and from their records.

use super::records;
use crate::model::collider::{Area, Attraction, Floor, Tire, Water, Wind};
use crate::model::cut::{Breakable, Shatter};

pub(super) fn save_area(area: &Area) -> records::Area {
    let Area { water, wind, attract, gravity, linear_damping, angular_damping, floor } = *area;
    records::Area {
        water: water.map(|Water { density, drag, form_drag, flow }| [density, drag, form_drag, flow.x, flow.y]),
        wind: wind.map(|Wind { velocity, density }| (velocity.into(), density)),
        attract: attract.map(|Attraction { acceleration, at_distance, falloff }| [acceleration, at_distance, falloff]),
        gravity: gravity.map(Into::into),
        damping: [linear_damping, angular_damping],
        floor: floor.map(|Floor { friction }| friction),
    }
}

pub(super) fn load_area(&records::Area { water, wind, attract, gravity, damping, floor }: &records::Area) -> Area {
    Area {
        water: water.map(|[density, drag, form_drag, x, y]| Water { density, drag, form_drag, flow: [x, y].into() }),
        wind: wind.map(|(velocity, density)| Wind { velocity: velocity.into(), density }),
        attract: attract.map(|[acceleration, at_distance, falloff]| Attraction { acceleration, at_distance, falloff }),
        gravity: gravity.map(Into::into),
        linear_damping: damping[0],
        angular_damping: damping[1],
        floor: floor.map(Floor::new),
    }
}

pub(super) fn save_tire(Tire { forward, grip, brake, load }: Tire) -> records::Tire {
    records::Tire { forward: forward.into(), grip, brake, load }
}

pub(super) fn load_tire(&records::Tire { forward, grip, brake, load }: &records::Tire) -> Tire {
    Tire { forward: forward.into(), grip, brake, load }
}

pub(super) fn save_breakable(breakable: Breakable) -> records::Breakable {
    let Breakable { impulse, shatter: Shatter { shards, seed, radius }, dust } = breakable;
    records::Breakable { impulse, shards, seed, radius, dust }
}

pub(super) fn load_breakable(record: &records::Breakable) -> Breakable {
    let records::Breakable { impulse, shards, seed, radius, dust } = *record;
    Breakable { impulse, shatter: Shatter { shards, seed, radius }, dust }
}
