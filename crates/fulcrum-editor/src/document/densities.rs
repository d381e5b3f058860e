//! Densities for what is new, in a scene that is not in meters. There, the default would make a crate weigh tonnes.

use fulcrum_scene::{Area, BodyType, Collider, EntityDef, Scene};

use crate::space::significant;

/// What stands for 1 kg/m²: the density of the scene's first dynamic solid if that is nearer the default, so that new
/// bodies match old ones.
fn unit_density(scene: &Scene) -> f32 {
    let true_one = scene.units_per_meter().powi(-2);
    let mut solids =
        scene.entities().filter(|it| it.body_type() == BodyType::Dynamic).flat_map(|it| &it.def().colliders);
    let usual = solids.find(|collider| collider.is_solid() && collider.density > 0.0).map(|collider| collider.density);
    let is_default = usual.is_some_and(|usual| usual.ln().abs() < (usual / true_one).ln().abs());
    if is_default || !true_one.is_normal() { 1.0 } else { true_one }
}

fn scale_area(area: &mut Area, old: Option<&Area>, factor: f32) {
    let water = area.water.as_mut().filter(|_| old.is_none_or(|old| old.water.is_none())).map(|it| &mut it.density);
    let wind = area.wind.as_mut().filter(|_| old.is_none_or(|old| old.wind.is_none())).map(|it| &mut it.density);
    water.into_iter().chain(wind).for_each(|density| *density = significant(*density * factor));
}

/// Multiplies every density of a collider.
pub(super) fn scale(collider: &mut Collider, factor: f32) {
    collider.density = significant(collider.density * factor);
    collider.area.iter_mut().for_each(|area| scale_area(area, None, factor));
}

/// Takes the densities of the colliders, water and wind that `def` adds to `old` to be in kg/m².
pub(super) fn weigh_new_parts(def: &mut EntityDef, old: &[Collider], scene: &Scene) {
    if scene.units_per_meter() == 1.0 || def.colliders.len() < old.len() {
        return;
    }
    let factor = std::cell::LazyCell::new(|| unit_density(scene));
    for (index, collider) in def.colliders.iter_mut().enumerate() {
        match old.get(index) {
            None if collider.density == 1.0 => scale(collider, *factor),
            Some(old) if old.area != collider.area => {
                collider.area.iter_mut().for_each(|area| scale_area(area, old.area.as_ref(), *factor))
            }
            _ => {}
        }
    }
}
