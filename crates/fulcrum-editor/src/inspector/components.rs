//! An entity as a stack of cards, one for each component, and the menu that adds one.

use std::mem::take;

use egui::containers::menu::MenuButton;
use egui::{Atom, Button, Ui, vec2};
use fulcrum_scene::{Collider, EntityDef, Geometry};
use glam::Vec2;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::form::{Form, page};
use super::hints::{Hints, TABLES};

use super::widgets::{Fold, fits_a_row, row, short};
use super::{Action, as_map};
use fulcrum_scene::catalog::{Field, Kind, Map, Table, Value};

/// An outline with more vertices than this is edited in the viewport alone.
const MAX_LISTED_VERTICES: usize = 200;
/// The keys that have a card, or a switch in the hierarchy, in place of a form.
const ELSEWHERE: &str = "prefab overrides instance_of editor";
/// The lists that have a card only while they are not empty.
const OPTIONAL_LISTS: &str = "tags sounds";

pub fn show(form: &mut Form, ui: &mut Ui, entity: &mut EntityDef) {
    // These may be huge, so they are converted only item by item, if at all.
    let children = take(&mut entity.children);
    let (mut colliders, mut joints) = (take(&mut entity.colliders), take(&mut entity.joints));
    let collider_count = colliders.len();
    let has_anchor = form.facts.is_in_hud || entity.screen_anchor.is_some();
    let is_shown = |field: &&Field| !field.is_any(ELSEWHERE) && (has_anchor || !field.is("screen_anchor"));
    let has_colliders = collider_count > 0;
    as_map(entity, |map| {
        let (lines, components): (Vec<_>, Vec<_>) =
            TABLES.entity.fields.iter().filter(is_shown).partition(|field| fits_a_row(&field.kind));
        form.named("entity", |form| lines.into_iter().for_each(|field| form.field(ui, field, map)));
        ui.add_space(4.0);
        for &field in &components {
            match field.key {
                "colliders" => cards(form, ui, field, &mut colliders, collider),
                "joints" => cards(form, ui, field, &mut joints, |form, ui, table, joint| {
                    as_map(joint, |map| form.table(ui, table, map))
                }),
                _ => card(form, ui, field, map, has_colliders),
            }
        }
        ui.add_space(4.0);
        if let Some((field, value)) = add_menu(form, ui, &components, map) {
            match field.key {
                "colliders" => colliders.extend(value.to()),
                "joints" => joints.extend(value.to()),
                key => drop(map.insert(key.into(), value)),
            }
        }
    });
    if let Some(added) = colliders.get_mut(collider_count) {
        fit_to_sprite(added, entity, form.facts.units_per_meter);
    }
    (entity.children, entity.colliders, entity.joints) = (children, colliders, joints);
}

fn card(form: &mut Form, ui: &mut Ui, field: &Field, map: &mut Map, has_colliders: bool) {
    let Some(shown) =
        map.get(field.key).cloned().or_else(|| field.default_value().filter(|_| !field.is_any(OPTIONAL_LISTS)))
    else {
        return;
    };
    form.within(ui, field.key, field.key, |form, ui| {
        let mut value = shown.clone();
        let (name, tip) = (&form.name(), field.description);
        let starts_open = !field.is("properties") || shown.entries().next().is_some();
        let fold = Fold {
            title: name,
            name,
            tip,
            starts_open,
            is_removable: field.may_be_null || field.is_any(OPTIONAL_LISTS),
            is_card: true,
        };
        let is_removed = fold.show(ui, |ui| {
            form.contents(ui, field, &field.kind, &mut value);
            if field.is("body") {
                mass(form, ui);
            }
            buttons(form, ui, field, &value, has_colliders);
        });
        if is_removed {
            form.changed("Remove");
            map.shift_remove(field.key);
        } else if value != shown {
            form.changed("Set");
            map.insert(field.key.into(), value);
        }
    });
}

/// What can be done with a component, besides editing its keys.
fn buttons(form: &mut Form, ui: &mut Ui, field: &Field, value: &Value, has_colliders: bool) {
    let (is_sprite, is_script) = (field.is("sprite"), field.is("script"));
    let has_file = value.get("file").and_then(Value::text).is_some_and(|name| !name.is_empty());
    let all = [
        (is_sprite && has_colliders, "Fit to collider", "Makes the sprite cover the colliders.", Action::FitSprite),
        (is_sprite && has_colliders, "Fit collider", "Makes the first collider fill the sprite.", Action::FitCollider),
        (
            is_sprite && value.get("image").is_some(),
            "Trace into a collider",
            "Adds an outline around the image's opaque pixels.",
            Action::TraceSprite,
        ),
        (is_script && has_file, "Open the script", "Shows it below the viewport.", Action::OpenScript),
        (
            is_script,
            "New script file…",
            "Starts a file, with the text that is written here if there is any.",
            Action::NewScript,
        ),
    ];
    if is_sprite || is_script {
        ui.horizontal_wrapped(|ui| {
            for (_, label, tip, action) in all.into_iter().filter(|button| button.0) {
                if ui.button(label).on_hover_text(tip).clicked() {
                    form.edit.action = Some(action);
                }
            }
        });
    }
}

fn mass(form: &Form, ui: &mut Ui) {
    let Some(mass) = form.facts.mass else { return };
    let unit = if form.meter() == 1.0 { "m" } else { "u" };
    // Far below the radius of gyration, a coordinate is only rounding.
    let least = 1e-6 * (mass.inertia / mass.mass).sqrt();
    let [x, y] = mass.center.to_array().map(|at| if at.abs() < least { 0.0 } else { at });
    let [total, x, y, inertia] = [mass.mass, x, y, mass.inertia].map(|n| short(n.into()));
    ui.separator();
    for (label, tip, text) in [
        ("Mass", "From the colliders' areas and densities, unless it is given.", format!("{total} kg")),
        ("Center of mass", "In the entity's frame.", format!("{x}, {y} {unit}")),
        ("Inertia", "About the center of mass.", format!("{inertia} kg·{unit}²")),
    ] {
        ui.push_id(label, |ui| row(ui, label, tip, None, |ui| drop(ui.add(egui::Label::new(text).truncate()))));
    }
}

/// What a list's items have a kind of card for.
trait Item: Serialize + DeserializeOwned {
    const NOUN: &str;

    fn variant(&self) -> &'static str;
}

impl Item for Collider {
    const NOUN: &str = "collider";

    fn variant(&self) -> &'static str {
        self.geometry.key()
    }
}

impl Item for fulcrum_scene::Joint {
    const NOUN: &str = "joint";

    fn variant(&self) -> &'static str {
        self.kind.key()
    }
}

fn cards<T: Item>(
    form: &mut Form,
    ui: &mut Ui,
    field: &Field,
    items: &mut Vec<T>,
    body: impl Fn(&mut Form, &mut Ui, &Table, &mut T),
) {
    let Some(table) = item_table(field) else { return };
    form.within(ui, field.key, "", |form, ui| {
        let (count, mut removed) = (items.len(), None);
        for index in page(ui, &field.label(), count) {
            let item = &mut items[index];
            let Some(variant) = table.variants.iter().find(|variant| variant.key == item.variant()) else { continue };
            form.within(ui, &index.to_string(), &format!("{} {}", T::NOUN, index + 1), |form, ui| {
                let number = if count > 1 { format!(" {}", index + 1) } else { String::new() };
                let (title, name) = (&format!("{} {}{number}", variant.label(), T::NOUN), &form.name());
                let tip = variant.description;
                let fold = Fold { title, name, tip, starts_open: count <= 3, is_removable: true, is_card: true };
                if fold.show(ui, |ui| body(form, ui, table, item)) {
                    form.changed("Remove");
                    removed = Some(index);
                }
            });
        }
        removed.map(|index| items.remove(index));
    });
}

fn item_table(field: &Field) -> Option<&Table> {
    match &field.kind {
        Kind::List(item) => {
            if let Kind::Table(table) = &**item {
                Some(table)
            } else {
                None
            }
        }
        _ => None,
    }
}

fn collider(form: &mut Form, ui: &mut Ui, table: &Table, collider: &mut Collider) {
    let vertices = match &collider.geometry {
        Geometry::Polyline(line) => line.points.len(),
        Geometry::Polygon(polygon) => {
            let parts = polygon.parts.iter().flat_map(|part| part.holes.iter().chain([&part.points]));
            parts.chain(&polygon.holes).chain([&polygon.points]).map(Vec::len).sum()
        }
        _ => 0,
    };
    if vertices <= MAX_LISTED_VERTICES {
        return as_map(collider, |map| form.table(ui, table, map));
    }
    row(ui, "Vertices", "There are too many to list. Drag them in the viewport.", None, |ui| {
        drop(ui.label(vertices.to_string()))
    });
    let mut held = match collider.geometry {
        Geometry::Polygon(_) => Geometry::Polygon(Default::default()),
        _ => Geometry::Polyline(Default::default()),
    };
    swap_vertices(&mut collider.geometry, &mut held);
    form.hides_vertices = true;
    as_map(collider, |map| form.table(ui, table, map));
    form.hides_vertices = false;
    swap_vertices(&mut collider.geometry, &mut held);
}

fn swap_vertices(a: &mut Geometry, b: &mut Geometry) {
    match (a, b) {
        (Geometry::Polyline(a), Geometry::Polyline(b)) => std::mem::swap(&mut a.points, &mut b.points),
        (Geometry::Polygon(a), Geometry::Polygon(b)) => {
            std::mem::swap(&mut a.points, &mut b.points);
            std::mem::swap(&mut a.holes, &mut b.holes);
            std::mem::swap(&mut a.parts, &mut b.parts);
        }
        _ => {}
    }
}

/// Returns the key that was chosen, with a first value for it or for a new item of it.
fn add_menu<'a>(form: &mut Form, ui: &mut Ui, components: &[&'a Field], map: &Map) -> Option<(&'a Field, Value)> {
    let (meter, mut chosen) = (form.meter(), None);
    let button = Button::new((Atom::grow(), "Add component", Atom::grow())).min_size(vec2(ui.available_width(), 26.0));
    MenuButton::from_button(button).ui(ui, |ui| {
        for &field in components.iter().filter(|field| !map.contains_key(field.key)) {
            let mut offer = |ui: &mut Ui, label: String, source: &Field, is_variant: bool| {
                if ui.button(&label).on_hover_text(source.description.replace('`', "")).clicked() {
                    let value = match &source.kind {
                        Kind::List(item) => Value::List(vec![source.first_item(item, meter)]),
                        _ => source.first_value(meter),
                    };
                    chosen =
                        Some((field, if is_variant { Value::Map([(source.key.into(), value)].into()) } else { value }));
                    form.edit.change = Some(format!("Add {}", label.to_lowercase()));
                }
            };
            match (item_table(field), &field.kind) {
                (Some(table), _) | (_, Kind::Table(table)) if !table.variants.is_empty() => {
                    let noun = field.key.trim_end_matches('s');
                    ui.menu_button(field.label().trim_end_matches('s'), |ui| {
                        for variant in &table.variants {
                            offer(ui, format!("{} {noun}", variant.label()), variant, true);
                        }
                    });
                }
                _ if field.may_be_null || field.is_any(OPTIONAL_LISTS) => offer(ui, field.label(), field, false),
                _ => {}
            }
        }
    });
    chosen
}

/// Makes a new box or circle cover the entity's sprite.
fn fit_to_sprite(collider: &mut Collider, entity: &EntityDef, meter: f32) {
    let Some(sprite) = &entity.sprite else { return };
    let size = sprite.size.map_or(Vec2::splat(meter), Vec2::from);
    match &mut collider.geometry {
        Geometry::Box(shape) => shape.size = size.into(),
        Geometry::Circle(shape) => shape.radius = size.min_element() / 2.0,
        _ => return,
    }
    let to_center = Vec2::from_angle(sprite.angle.to_radians()).rotate((0.5 - Vec2::from(sprite.anchor)) * size);
    collider.offset = (Vec2::from(sprite.offset) + to_center).into();
    collider.angle = sprite.angle;
}
