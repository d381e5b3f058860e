//! Bodies and their fixtures.

use fulcrum_scene::{
    Body, BodyType, Collider, EntityDef, Geometry, PolygonGeometry, PolylineGeometry, SegmentGeometry,
};
use fulcrum2d::{MassProperties, Outline, PolylineDef, Shape};
use glam::{DVec2, Vec2};

use super::json::{Item, Object, Result};
use super::{of, properties};

pub(super) fn read(item: Item) -> Result<EntityDef> {
    item.object()?.read(|object| {
        let mut entity = EntityDef::default();
        entity.name = object.text("name")?;
        entity.transform.position = object.vector("position")?;
        entity.transform.angle = object.degrees("angle")?;
        entity.properties = properties(object)?;
        // Every body is continuous here. The flag is kept for the way back to Box2D.
        if object.flag("bullet", false)? && entity.properties.get("bullet").is_none() {
            entity.properties.insert("bullet", true);
        }

        let mut body = Body::new(object.optional("type", kind)?.unwrap_or_default());
        body.velocity = object.vector("linearVelocity")?;
        body.spin = object.degrees("angularVelocity")?;
        body.linear_damping = object.amount("linearDamping")?;
        body.angular_damping = object.amount("angularDamping")?;
        body.gravity_scale = object.optional("gravityScale", Item::number)?.unwrap_or(1.0);
        body.can_sleep = object.flag("allowSleep", true)?;
        body.awake = object.flag("awake", false)? || body.body_type == BodyType::Static;
        body.enabled = object.flag("active", true)?;
        body.fixed_rotation = object.flag("fixedRotation", false)?;

        let mut weight = Weight::default();
        for (collider, mass) in object.each("fixture", |item| fixture(item, &entity.name))?.into_iter().flatten() {
            entity.colliders.push(collider);
            weight.add(mass);
        }
        read_mass(object, &mut body, weight)?;
        // b2dJson gives the velocity to the origin, and Box2D then adds what the spin gives the center of mass.
        let center = body.center_of_mass.map_or((weight.moment / weight.mass).as_vec2(), Vec2::from);
        if body.body_type == BodyType::Dynamic && center.is_finite() {
            let arm = Vec2::from_angle(entity.transform.angle.to_radians()).rotate(center);
            body.velocity = (Vec2::from(body.velocity) + body.spin.to_radians() * arm.perp() + 0.0).into();
        }
        entity.body = Some(body);
        Ok(entity)
    })
}

fn kind(item: Item) -> Result<BodyType> {
    let kinds = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];
    let (word, number) = (item.text()?, item.integer().ok());
    let found =
        kinds.into_iter().zip(0..).find(|&(kind, n)| number == Some(n) || word.eq_ignore_ascii_case(kind.as_str()));
    let unknown = || item.error(format!("unknown body type `{word}`; 0 is static, 1 kinematic and 2 dynamic"));
    found.map(|(kind, _)| kind).ok_or_else(unknown)
}

/// Mass and its first and second moments about the body's origin.
#[derive(Clone, Copy, Default)]
struct Weight {
    mass: f64,
    moment: DVec2,
    inertia: f64,
}

impl Weight {
    fn add(&mut self, part: MassProperties) {
        let (mass, center) = (f64::from(part.mass), part.center.as_dvec2());
        self.mass += mass;
        self.moment += mass * center;
        self.inertia += f64::from(part.inertia) + mass * center.length_squared();
    }
}

/// Box2D goes by the stored mass. It is mostly what the fixtures give, and is then left to them.
fn read_mass(object: &mut Object, body: &mut Body, mut own: Weight) -> Result<()> {
    let mass = object.optional("massData-mass", Item::number)?;
    let center = object.optional("massData-center", Item::vector)?;
    let inertia = object.optional("massData-I", Item::number)?;
    if body.body_type != BodyType::Dynamic {
        return Ok(());
    }
    if (mass, center, inertia) == (None, None, None) {
        if own.mass > 0.0 {
            object.item.warn(
                "a dynamic body has no `massData`, so it weighs what its fixtures do; b2dJson would make it 1 kg",
            );
        }
        return Ok(());
    }
    let mass = f64::from(mass.filter(|&mass| mass > 0.0).unwrap_or(1.0));
    let center = Vec2::from(center.unwrap_or_default()).as_dvec2();
    let about_origin = f64::from(inertia.unwrap_or(0.0));
    // What the file's single precision leaves uncertain in the difference below.
    let noise = 1e-6 * about_origin.abs();
    let inertia = Some(about_origin - mass * center.length_squared()).filter(|&rest| rest > noise).unwrap_or(0.0);

    own.mass = if own.mass > 0.0 { own.mass } else { 1.0 };
    let own_center = own.moment / own.mass;
    let own_inertia = own.inertia - own.mass * own_center.length_squared();
    const CLOSE: f64 = 1e-4;
    let agrees = (own.mass - mass).abs() <= CLOSE * mass
        && own_center.distance(center) <= CLOSE * (own.inertia / own.mass).sqrt()
        && (body.fixed_rotation || (own_inertia - inertia).abs() <= CLOSE * inertia + 4.0 * noise);
    if !agrees {
        body.mass = Some(mass as f32);
        body.center_of_mass = Some(center.as_vec2().into());
        body.inertia = (!body.fixed_rotation).then_some(inertia as f32);
    }
    Ok(())
}

fn fixture(object: &mut Object, body: &Option<String>) -> Result<Option<(Collider, MassProperties)>> {
    let Some((geometry, offset)) = geometry(object)? else {
        return object.drop_with(format_args!("dropped a fixture{} that has no shape", of(body)));
    };
    let shape = match shape(&geometry, offset) {
        Ok(shape) => shape,
        Err(cause) => return object.drop_with(format_args!("dropped a {}{}: {cause}", geometry.key(), of(body))),
    };
    let mut collider = Collider::new(geometry);
    collider.offset = offset;
    collider.name = object.text("name")?;
    collider.density = object.amount("density")?;
    collider.friction = object.amount("friction")?;
    collider.restitution = object.amount("restitution")?;
    collider.sensor = object.flag("sensor", false)?;
    collider.properties = properties(object)?;
    // Some writers give the bits as a signed number.
    let mut bits = |key| Ok(object.optional(key, Item::integer)?.map(|bits| u64::from(bits as u32)));
    collider.filter.category = bits("filter-categoryBits")?.unwrap_or(1);
    collider.filter.mask =
        bits("filter-maskBits")?.filter(|mask| !matches!(mask, 0xffff | 0xffff_ffff)).unwrap_or(u64::MAX);
    collider.filter.group = object.optional("filter-groupIndex", Item::integer)?.unwrap_or(0) as i32;
    let mass = shape.mass_properties(collider.density);
    Ok(Some((collider, mass)))
}

/// A fixture's shape, and its offset.
fn geometry(fixture: &mut Object) -> Result<Option<(Geometry, [f32; 2])>> {
    let keys = ["circle", "edge", "loop", "chain", "polygon"];
    let Some((key, item)) = keys.into_iter().find_map(|key| Some((key, fixture.take(key)?))) else { return Ok(None) };
    item.object()?.read(|shape| {
        // Box2D needs these neighbors for smooth ground. The engine finds them by itself.
        shape.ignore(&["hasVertex0", "vertex0", "hasVertex3", "vertex3"]);
        shape.ignore(&["hasPrevVertex", "prevVertex", "hasNextVertex", "nextVertex"]);
        let geometry = match key {
            "circle" => return Ok(Some((Geometry::circle(shape.amount("radius")?), shape.vector("center")?))),
            "edge" => segment([shape.vector("vertex1")?, shape.vector("vertex2")?]),
            "polygon" => polygon(shape.points("vertices")?, item),
            _ => chain(shape.points("vertices")?, key == "loop"),
        };
        Ok(Some((geometry, [0.0; 2])))
    })
}

fn segment(points: [[f32; 2]; 2]) -> Geometry {
    let mut segment = SegmentGeometry::default();
    segment.points = points;
    Geometry::Segment(segment)
}

fn chain(mut points: Vec<[f32; 2]>, is_loop: bool) -> Geometry {
    points.dedup();
    let repeats = points.len() > 3 && points.first() == points.last();
    points.truncate(points.len() - usize::from(repeats));
    let mut line = PolylineGeometry::default();
    line.closed = repeats || (is_loop && points.len() > 2);
    line.points = points;
    Geometry::Polyline(line)
}

fn polygon(mut points: Vec<[f32; 2]>, item: Item) -> Geometry {
    if let [a, b] = points[..] {
        return segment([a, b]);
    }
    if Shape::convex(points.iter().copied()).is_err() {
        points = hull(points);
        if Shape::convex(points.iter().copied()).is_ok() {
            item.warn("a polygon is not convex, so its hull was taken, as Box2D does");
        }
    }
    let mut polygon = PolygonGeometry::default();
    polygon.points = points;
    Geometry::Polygon(polygon)
}

/// The convex hull, by Andrew's monotone chain.
pub(super) fn hull(mut points: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let side = |points: &mut dyn Iterator<Item = &[f32; 2]>| {
        let mut side: Vec<[f32; 2]> = Vec::new();
        for &point in points {
            while let [.., a, b] = side[..] {
                let [a, b, c] = [a, b, point].map(|p| Vec2::from(p).as_dvec2());
                if (b - a).perp_dot(c - b) > 0.0 {
                    break;
                }
                side.pop();
            }
            side.push(point);
        }
        side.pop();
        side
    };
    [side(&mut points.iter()), side(&mut points.iter().rev())].concat()
}

/// The engine's shape, or why it has none.
fn shape(geometry: &Geometry, offset: [f32; 2]) -> std::result::Result<Shape, Box<dyn std::error::Error>> {
    Ok(match geometry {
        Geometry::Circle(circle) => Shape::circle(circle.radius)?.placed(offset, 0.0)?,
        Geometry::Segment(segment) => Shape::segment(segment.points[0], segment.points[1])?,
        Geometry::Polyline(line) => {
            Shape::polyline(line.points.iter().copied(), PolylineDef::default().closed(line.closed))?
        }
        Geometry::Polygon(polygon) => {
            Outline::new([polygon.points.iter().copied()])?;
            Shape::convex(polygon.points.iter().copied())?
        }
        _ => unreachable!("fixtures have no other shapes"),
    })
}
