//! Colliders, to and from their records.

use super::shapes::{self, Geometries};
use super::{Loaded, at, check_slots, effects, ensure, generations_of, records, taken, unit};
use crate::base::each::Each;
use crate::base::error::{Error, Result, bounded, non_negative};
use crate::geometry::shape::Shape;
use crate::model::body::NOBODY;
use crate::model::collider::{
    ColliderData, ColliderDef, Filter, Material, Mixing, Rare, SegmentMaterial, Sticky, Traits,
};
use crate::world::World;

pub(super) fn save(data: &ColliderData, geometries: &mut Geometries) -> records::Collider {
    let ColliderData { ref shape, traits, material, density, filter, user_data, ref rare, body: _ } = *data;
    let Material { friction, restitution, restitution_threshold, rolling_resistance, conveyor_speed } = material;
    let Filter { category, mask, group } = filter;
    let (one_way, sticky) = rare.as_deref().map_or(
        (None, None),
        |&Rare { one_way, sticky, mixing: _, segments: _, area: _, tire: _, breakable: _, seams: _, covers: _ }| {
            (one_way, sticky)
        },
    );
    records::Collider {
        geometry: geometries.index_of(shape),
        radius: shape.radius,
        density,
        friction,
        restitution,
        restitution_threshold,
        rolling_resistance,
        conveyor_speed,
        category,
        mask,
        group,
        sensor: traits.intersection(Traits::SENSOR | Traits::AREA) == Traits::SENSOR,
        hooked: traits.contains(Traits::HOOKED),
        one_way: one_way.map(Into::into),
        sticky: sticky.map(|Sticky { impulse, mask, to_sticky, release_impulse }| records::Sticky {
            impulse,
            mask,
            to_sticky,
            release_impulse,
        }),
        user_data,
    }
}

const MIXINGS: [(Mixing, records::Mixing); 5] = [
    (Mixing::GeometricMean, records::Mixing::GeometricMean),
    (Mixing::Mean, records::Mixing::Mean),
    (Mixing::Min, records::Mixing::Min),
    (Mixing::Product, records::Mixing::Product),
    (Mixing::Max, records::Mixing::Max),
];

/// The record of each collider that has one.
pub(super) fn list<T>(world: &World, save: fn(&ColliderData) -> Option<T>) -> Vec<(u32, T)> {
    let colliders = &world.model.colliders;
    colliders.indices().filter_map(|index| Some((index, save(&colliders[index])?))).collect()
}

/// The record that such a list has for a collider.
fn listed<T>(list: &[(u32, T)], index: u32) -> Option<&T> {
    list.binary_search_by_key(&index, |entry| entry.0).ok().map(|at| &list[at].1)
}

pub(super) fn save_extras(data: &ColliderData) -> Option<records::ColliderExtras> {
    let segment = |&SegmentMaterial { friction, restitution, rolling_resistance, conveyor_speed }: &SegmentMaterial| {
        [friction, restitution, rolling_resistance, conveyor_speed]
    };
    data.traits.intersects(Traits::OFF | Traits::SEES_SENSORS | Traits::VARIED).then(|| records::ColliderExtras {
        off: !data.is_enabled(),
        sees_sensors: data.traits.contains(Traits::SEES_SENSORS),
        mixing: data.mixing().each(|rule| rule.map(|rule| MIXINGS[rule as usize].1)),
        segments: data.segments().map(|segments| segments.iter().map(segment).collect()),
    })
}

fn with_extras(def: ColliderDef, extras: &records::ColliderExtras) -> ColliderDef {
    let segment = |&[friction, restitution, rolling_resistance, conveyor_speed]: &[Option<f32>; 4]| SegmentMaterial {
        friction,
        restitution,
        rolling_resistance,
        conveyor_speed,
    };
    let [friction_mixing, restitution_mixing] = extras.mixing.each(|rule| rule.map(|rule| MIXINGS[rule as usize].0));
    let segment_materials = extras.segments.as_ref().map(|segments| segments.iter().map(segment).collect());
    ColliderDef { friction_mixing, restitution_mixing, segment_materials, ..def }
        .enabled(!extras.off)
        .sees_sensors(extras.sees_sensors)
}

fn load(
    world: &World,
    body: u32,
    record: &records::Collider,
    (all, index): (&records::World, u32),
    shapes: &[Shape],
) -> Result<ColliderData> {
    ensure(body != NOBODY, "no body has it")?;
    let shape = shapes.get(record.geometry as usize).ok_or(Error::Unsupported("its geometry does not exist"))?;
    let radius = non_negative("radius", bounded("radius", record.radius)?)?;
    let def = ColliderDef::new(Shape { radius, ..shape.clone() })
        .density(record.density)
        .friction(record.friction)
        .restitution(record.restitution)
        .restitution_threshold(record.restitution_threshold)
        .rolling_resistance(record.rolling_resistance)
        .conveyor_speed(record.conveyor_speed)
        .filter(Filter { category: record.category, mask: record.mask, group: record.group })
        .sensor(record.sensor)
        .hooked(record.hooked)
        .user_data(record.user_data);
    let sticky = record.sticky.map(|records::Sticky { impulse, mask, to_sticky, release_impulse }| Sticky {
        impulse,
        mask,
        to_sticky,
        release_impulse,
    });
    let one_way = record.one_way.map(|up| unit("the one-way direction", up)).transpose()?;
    let def = one_way.into_iter().fold(sticky.into_iter().fold(def, ColliderDef::sticky), ColliderDef::one_way);
    let def = ColliderDef {
        area: listed(&all.areas, index).map(effects::load_area),
        tire: listed(&all.tires, index).map(effects::load_tire),
        breakable: listed(&all.breakables, index).map(effects::load_breakable),
        ..listed(&all.collider_extras, index).into_iter().fold(def, with_extras)
    };
    let mut data = ColliderData::new(body, def, world.model.traits_from(body), &world.model.settings)?;
    if let Some(rare) = &mut data.rare {
        rare.one_way = one_way;
    }
    Ok(data)
}

impl records::World {
    /// The body of each collider slot, or [`NOBODY`].
    fn owners(&self) -> Loaded<Vec<u32>> {
        let mut owners = vec![NOBODY; self.colliders.len()];
        for (body, record) in taken(&self.bodies, 1) {
            for index in record.colliders.iter().map(|&collider| collider as usize) {
                let free = owners.get(index) == Some(&NOBODY) && self.colliders[index].content.is_some();
                ensure(free, "it lists a collider that does not exist or is listed already")
                    .map_err(at("body", body))?;
                owners[index] = body;
            }
        }
        Ok(owners)
    }

    pub(super) fn add_colliders(&self, world: &mut World) -> Loaded {
        let shape = |(geometry, index)| shapes::load(geometry).map_err(at("geometry", index));
        let shapes: Vec<Shape> = self.geometries.iter().zip(0..).map(shape).collect::<Loaded<_>>()?;
        check_slots("collider", &self.colliders, 0, self.collider_extras.iter().map(|entry| entry.0))?;
        check_slots("collider", &self.colliders, 0, self.areas.iter().map(|entry| entry.0))?;
        check_slots("collider", &self.colliders, 0, self.tires.iter().map(|entry| entry.0))?;
        check_slots("collider", &self.colliders, 0, self.breakables.iter().map(|entry| entry.0))?;

        for ((slot, body), index) in self.colliders.iter().zip(self.owners()?).zip(0..) {
            let data = slot.content.as_ref().map_or_else(
                || Ok(ColliderData::default()),
                |record| load(world, body, record, (self, index), &shapes),
            );
            world.model.colliders.insert(data.map_err(at("collider", index))?);
            world.graph.add_collider(index);
        }
        world.model.colliders.set_generations(generations_of("collider", 0, &self.colliders)?);
        taken(&self.bodies, 1).flat_map(|(_, record)| &record.colliders).for_each(|&it| world.model.list_collider(it));
        Ok(())
    }
}
