//! Checks the values of bodies and colliders, and describes them to the engine.
//!
//! Each function begins with a pattern that names every key, so a new key does not compile until it is given a meaning here.

use std::borrow::Cow;

use fulcrum2d::{
    BodyDef, BodyId, BodyType, CharacterDef, ColliderDef, MassProperties, Quantity, TailDrag, World, WorldDef,
};
use glam::Vec2;

use super::effects::{area_def, breakable_def, tire_def};
use super::game::{check_layers, check_window, filter_def};
use crate::error::{Result, SceneError, Within, finite, not_negative, positive, radians, refuse, vector};
use crate::tree::{Node, Tree};
use crate::{
    Body, Character, Collider, EntityDef, Form, Geometry, PolylineGeometry, SegmentMaterial, Sticky, WorldSettings,
};

pub(super) fn world_def(world: &WorldSettings) -> Result<WorldDef> {
    let WorldSettings {
        gravity,
        rate,
        substeps,
        sleep,
        units_per_meter,
        hit_speed,
        seed: _,
        background: _,
        debug: _,
        ref layers,
        scenes: _,
        ref window,
        properties: _,
    } = *world;
    check_layers(layers)?;
    check_window(window).within("window")?;
    if !(0.1..=1e6).contains(&positive("rate", rate)?) {
        return refuse("rate", format_args!("must be from 0.1 to 1000000, not {}", rate));
    }
    if substeps == 0 {
        return refuse("substeps", "must be at least 1");
    }
    let mut def = WorldDef::default()
        .units_per_meter(positive("units_per_meter", units_per_meter)?)
        .substeps(substeps)
        .sleep(sleep);
    if let Some(gravity) = gravity {
        def = def.gravity(vector("gravity", gravity)?);
    }
    if let Some(speed) = hit_speed {
        def = def.hit_speed(not_negative("hit_speed", speed)?);
    }
    Ok(def)
}

/// How many units make a meter inside the physics root, if it says.
pub(crate) fn pixels_per_meter(tree: &Tree) -> Option<f32> {
    tree[tree.physics_root()?].def.physics_root.as_ref()?.pixels_per_meter
}

/// The `body` that an entity has or is taken to have.
pub(crate) fn body_of(def: &EntityDef) -> Cow<'_, Body> {
    match (&def.body, &def.character) {
        (Some(body), _) => Cow::Borrowed(body),
        (None, Some(_)) => Cow::Owned(Body::new(BodyType::Kinematic)),
        (None, None) => Cow::Owned(Body::default()),
    }
}

pub(super) fn tail_drag(node: &Node, body: &Body) -> Result<Option<TailDrag>> {
    let Some(drag) = &body.tail_drag else { return Ok(None) };
    let tail = node.layout.mount.stretch.matrix() * vector("tail", drag.tail).within("tail_drag")?;
    Ok(Some(TailDrag::new(tail, not_negative("coefficient", drag.coefficient).within("tail_drag")?)))
}

/// Makes the node's body, at its seat and with nothing on it.
pub(super) fn create_body(world: &mut World, node: &Node) -> Result<BodyId> {
    let (body, seat) = (body_of(&node.def), node.layout.seat);
    let def = body_def(node, &body).within("body")?.position(seat.position.as_vec2()).angle(seat.radians());
    let def = def.enabled(node.layout.active && body.enabled).user_data(node.entity.to_bits());
    world.create_body(def).map_err(|error| {
        let key = match error {
            fulcrum2d::Error::InvalidValue { quantity: Some(Quantity::Position | Quantity::Angle), .. } => "transform",
            _ => "body",
        };
        SceneError::from(error).under(key)
    })
}

fn body_def(node: &Node, body: &Body) -> Result<BodyDef> {
    let Body {
        body_type,
        velocity,
        spin,
        fixed_rotation,
        fixed_x,
        fixed_y,
        max_speed,
        linear_damping,
        angular_damping,
        gravity_scale,
        awake,
        can_sleep,
        continuous,
        substeps,
        enabled: _,
        mass: _,
        center_of_mass: _,
        inertia: _,
        pivot: _,
        tail_drag: _,
        launch: _,
    } = *body;
    let mut def = BodyDef::new(body_type);
    if let Some(drag) = tail_drag(node, body)? {
        def = def.tail_drag(drag);
    }
    if let Some(substeps) = substeps {
        def = def.substeps(substeps);
    }
    if let Some(speed) = max_speed {
        def = def.max_speed(positive("max_speed", speed)?);
    }
    Ok(def
        .continuous(continuous)
        .velocity(vector("velocity", velocity)?)
        .spin(radians("spin", spin)?)
        .fixed_rotation(fixed_rotation)
        .fixed_x(fixed_x)
        .fixed_y(fixed_y)
        .linear_damping(not_negative("linear_damping", linear_damping)?)
        .angular_damping(not_negative("angular_damping", angular_damping)?)
        .gravity_scale(finite("gravity_scale", gravity_scale)?)
        .awake(awake)
        .can_sleep(can_sleep))
}

/// Gives the node's body its character, if it has one, or changes that character's settings.
pub(super) fn create_character(world: &mut World, id: BodyId, node: &Node) -> Result<()> {
    let Some(character) = &node.def.character else { return Ok(()) };
    let body = body_of(&node.def);
    if body.body_type != BodyType::Kinematic || body.pivot.is_some() || body.launch.is_some() {
        return refuse("character", "needs no `body`, or a kinematic one without `pivot` or `launch`");
    }
    character_def(character).and_then(|def| Ok(world.create_character(id, def)?)).within("character")
}

fn character_def(character: &Character) -> Result<CharacterDef> {
    let Character { max_slope, step_height, snap_distance, push_force, up, knock_back, recovery } = *character;
    if not_negative("max_slope", max_slope)? >= 90.0 {
        return refuse("max_slope", format_args!("must be less than 90, not {}", max_slope));
    }
    let mut def = CharacterDef::default().max_slope(radians("max_slope", max_slope)?).knock_back(knock_back);
    if let Some(height) = step_height {
        def = def.step_height(not_negative("step_height", height)?);
    }
    if let Some(distance) = snap_distance {
        def = def.snap_distance(not_negative("snap_distance", distance)?);
    }
    if let Some(force) = push_force {
        def = def.push_force(not_negative("push_force", force)?);
    }
    if let Some(recovery) = recovery {
        def = def.recovery(not_negative("recovery", recovery)?);
    }
    match up.map(|up| vector("up", up)).transpose()?.map(Vec2::try_normalize) {
        Some(None) => refuse("up", "must be a direction, such as [0, 1]"),
        Some(Some(up)) => Ok(def.up(up)),
        None => Ok(def),
    }
}

/// One of the node's colliders, in the frame of its owner's body.
pub(super) fn collider_def(node: &Node, index: usize, layers: &[String]) -> Result<ColliderDef> {
    let (collider, mount) = (&node.def.colliders[index], node.layout.mount);
    let Collider {
        ref geometry,
        density,
        friction,
        restitution,
        friction_mixing,
        restitution_mixing,
        restitution_threshold,
        rolling_resistance,
        conveyor_speed,
        ref filter,
        sensor,
        sees_sensors,
        enabled,
        ref sticky,
        one_way,
        ref area,
        ref tire,
        ref breakable,
        name: _,
        offset: _,
        angle: _,
        properties: _,
    } = *collider;
    let form = node.layout.forms[index].as_ref().map_err(Clone::clone)?;
    let shape = form.shape().and_then(|shape| shape.placed(mount.position.as_vec2(), mount.radians()));
    let shape = shape.map_err(SceneError::new).within(geometry.key())?;
    let edge_count = shape.edge_count();
    let filter = filter_def(filter, layers).within("filter")?;
    let mut def = ColliderDef::new(shape)
        .density(not_negative("density", density)?)
        .friction(not_negative("friction", friction)?)
        .restitution(not_negative("restitution", restitution)?)
        .rolling_resistance(not_negative("rolling_resistance", rolling_resistance)?)
        .conveyor_speed(finite("conveyor_speed", conveyor_speed)?)
        .filter(filter)
        .sensor(sensor)
        .sees_sensors(sees_sensors)
        .enabled(enabled)
        .user_data(node.entity.to_bits());
    if let Some(rule) = friction_mixing {
        def = def.friction_mixing(rule);
    }
    if let Some(rule) = restitution_mixing {
        def = def.restitution_mixing(rule);
    }
    if let (Geometry::Polyline(line), Form::Polyline { points, .. }) = (geometry, form)
        && !line.segments.is_empty()
    {
        let mirrored = mount.stretch.matrix().determinant() < 0.0;
        def = def.segment_materials(edge_materials(line, points, mirrored).within("polyline")?.take(edge_count));
    }
    if let Some(threshold) = restitution_threshold {
        def = def.restitution_threshold(not_negative("restitution_threshold", threshold)?);
    }
    if let Some(sticky) = sticky {
        def = def.sticky(sticky_def(sticky).within("sticky")?);
    }
    if let Some(area) = area {
        def = def.area(area_def(area, mount.affine().matrix2).within("area")?);
    }
    if let Some(tire) = tire {
        def = def.tire(tire_def(tire, mount.affine().matrix2).within("tire")?);
    }
    if let Some(breakable) = breakable {
        if !collider.is_solid() || !form.has_area() {
            return refuse("breakable", "is for solid colliders, and not for lines, sensors or areas");
        }
        def = def.breakable(breakable_def(breakable).within("breakable")?);
    }
    if let Some(up) = one_way {
        // It is a surface's normal, so it scales inversely.
        let Some(up) = (mount.affine().matrix2.inverse().transpose() * vector("one_way", up)?).try_normalize() else {
            return refuse("one_way", "must be a direction, such as [0, 1]");
        };
        def = def.one_way(up);
    }
    Ok(def)
}

/// A polyline's materials in the order of the engine's edges. Those run along the form's `points`, which a mirror has
/// reversed, and leave out what has no length.
fn edge_materials(
    line: &PolylineGeometry,
    points: &[Vec2],
    mirrored: bool,
) -> Result<impl Iterator<Item = fulcrum2d::SegmentMaterial>> {
    let open = points.len().saturating_sub(1);
    let count = open + usize::from(line.closed);
    if line.segments.len() > count {
        return refuse("segments", format_args!("lists {}, and the polyline has {count}", line.segments.len()));
    }
    let given = line.segments.iter().enumerate().map(|(i, segment)| segment_def(segment).within_item("segments", i));
    let given = given.collect::<Result<Vec<_>>>()?;
    let edges = (0..count).filter(|&i| points[i] != points[(i + 1) % points.len()]);
    let segments = edges.map(move |i| if mirrored && i < open { open - 1 - i } else { i });
    Ok(segments.map(move |i| given.get(i).copied().unwrap_or_default()))
}

fn segment_def(segment: &SegmentMaterial) -> Result<fulcrum2d::SegmentMaterial> {
    let SegmentMaterial { friction, restitution, rolling_resistance, conveyor_speed } = *segment;
    let amount = |key, value: Option<f32>| value.map(|value| not_negative(key, value)).transpose();
    let mut def = fulcrum2d::SegmentMaterial::default();
    def.friction = amount("friction", friction)?;
    def.restitution = amount("restitution", restitution)?;
    def.rolling_resistance = amount("rolling_resistance", rolling_resistance)?;
    def.conveyor_speed = conveyor_speed.map(|speed| finite("conveyor_speed", speed)).transpose()?;
    Ok(def)
}

fn sticky_def(sticky: &Sticky) -> Result<fulcrum2d::Sticky> {
    let Sticky { impulse, mask, to_sticky, release_impulse } = *sticky;
    let def = fulcrum2d::Sticky::default().impulse(not_negative("impulse", impulse)?).mask(mask).to_sticky(to_sticky);
    Ok(match release_impulse {
        Some(impulse) => def.release_impulse(not_negative("release_impulse", impulse)?),
        None => def,
    })
}

pub(crate) fn overrides_mass(body: &Body) -> bool {
    body.mass.is_some() || body.center_of_mass.is_some() || body.inertia.is_some()
}

/// Gives a body the mass that its `body` asks for, in place of what its colliders weigh now.
pub(super) fn override_mass(world: &mut World, id: BodyId, node: &Node) -> Result<()> {
    let body = body_of(&node.def);
    let mut edit = world.body_mut(id)?;
    let was_awake = edit.get().is_awake();
    edit.set_mass(None)?;
    let own = edit.get();
    let mass = body.mass.map_or(Ok(own.mass()), |mass| positive("mass", mass))?;
    let center = match body.center_of_mass {
        Some(center) => node.layout.mount.stretch.matrix() * vector("center_of_mass", center)?,
        None => own.local_center_of_mass(),
    };
    let inertia = match body.inertia {
        Some(inertia) => not_negative("inertia", inertia)?,
        None => own.inertia() * (mass / own.mass()),
    };
    if own.body_type() == BodyType::Dynamic && overrides_mass(&body) {
        edit.set_mass(Some(MassProperties::new(mass, center, inertia)))?;
    } else if node.def.character.is_some() && body.mass.is_some() {
        edit.set_mass(Some(MassProperties::new(mass, center, 0.0)))?;
    }
    if !was_awake {
        edit.sleep();
    }
    Ok(())
}
