//! What the keys that are left to be automatic stand for now, so that giving one changes nothing at first.

use fulcrum_scene::{Collider, Color, EntityDef, EntityRef, Geometry, Image, Scene};
use glam::Vec2;

use super::Mass;

/// An entity with those keys filled in. `colors` are what it and its text are drawn in.
pub fn spelled_out(scene: &Scene, entity: EntityRef, image: Option<&Image>, colors: Option<[Color; 2]>) -> EntityDef {
    let (mut def, meter, mass) =
        (entity.to_def(), entity.units_per_meter(), Mass::of(entity).filter(|it| it.mass > 0.0));
    def.color = def.color.or(colors.map(|[own, _]| own));
    if let Some((body, mass)) = def.body.as_mut().zip(mass) {
        (body.mass, body.inertia, body.center_of_mass) =
            (Some(mass.mass), Some(mass.inertia), Some(mass.center.into()));
    }
    if let Some(sprite) = &mut def.sprite {
        let frame = sprite.frame(image, meter);
        sprite.size = Some([frame.x_axis.length(), frame.y_axis.length()]);
        sprite.color = if sprite.image.is_some() { Some(Color::hex(0xffffff)) } else { def.color };
    }
    def.text.iter_mut().for_each(|text| text.color = colors.map(|[_, text]| text));
    def.physics_root.iter_mut().for_each(|root| root.pixels_per_meter = Some(scene.units_per_meter()));
    if let Some(character) = &mut def.character {
        let gravity = scene.world_settings().gravity.map_or(Vec2::NEG_Y, Vec2::from);
        character.snap_distance = Some(*character.step_height.get_or_insert(0.3 * meter));
        character.push_force = mass.map(|it| 30.0 * meter * it.mass);
        character.up = Some((Vec2::ZERO - gravity).normalize_or(Vec2::Y).into());
    }
    for (index, joint) in def.joints.iter_mut().enumerate() {
        entity.spelled_out_joint(index).into_iter().for_each(|whole| *joint = whole);
    }
    let load = entity.owner().and_then(|owner| scene.entity(owner)).and_then(load_of_a_tire);
    def.colliders.iter_mut().for_each(|collider| spell_out(collider, load));
    def
}

fn load_of_a_tire(body: EntityRef) -> Option<f32> {
    let colliders =
        body.subtree().filter(|part| part.owner() == Some(body.handle())).flat_map(|part| &part.def().colliders);
    let tires = colliders.filter(|collider| collider.tire.is_some()).count().max(1);
    Some(body.mass_properties()?.mass / tires as f32)
}

fn spell_out(collider: &mut Collider, load: Option<f32>) {
    collider.tire.iter_mut().for_each(|tire| tire.load = load);
    if let Geometry::Polyline(line) = &mut collider.geometry {
        for segment in &mut line.segments {
            (segment.friction, segment.restitution) = (Some(collider.friction), Some(collider.restitution));
            segment.rolling_resistance = Some(collider.rolling_resistance);
            segment.conveyor_speed = Some(collider.conveyor_speed);
        }
    }
}
