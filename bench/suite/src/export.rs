//! The scenes as JSON, for the benchmark of the JavaScript package.

use anyhow::Result;
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::scenes::Scene;
use crate::script::{Action, Body, Geometry, Hinge, Motion, Region, Role, Script};

fn geometry(geometry: &Geometry) -> Option<Value> {
    Some(match geometry {
        Geometry::Circle { radius } => json!({ "radius": radius }),
        Geometry::Rectangle { size, center } => json!({ "size": size.to_array(), "center": center.to_array() }),
        Geometry::Convex(points) => {
            json!({ "points": points.iter().map(|point| point.to_array()).collect::<Vec<_>>() })
        }
        _ => return None,
    })
}

fn body(body: &Body) -> Option<Value> {
    let motion = match body.motion {
        Motion::Static => "static",
        Motion::Kinematic => "kinematic",
        Motion::Dynamic => "dynamic",
    };
    let is_plain = matches!(body.role, Role::Solid | Role::Ghost) && body.turns && !body.bullet;
    is_plain.then_some(json!({
        "type": motion, "ghost": body.role == Role::Ghost, "position": body.position.to_array(), "angle": body.angle,
        "velocity": body.velocity.to_array(), "spin": body.spin, "awake": body.awake,
        "density": body.density, "friction": body.friction, "restitution": body.restitution,
        "shapes": body.colliders.iter().map(geometry).collect::<Option<Value>>()?,
    }))
}

fn script(script: &Script) -> Option<Value> {
    let action = |action: &Action| match *action {
        Action::Create(index) => Some(json!({ "body": body(&script.bodies[index])? })),
        Action::Join(Hinge { bodies, anchors, limits: None, motor }) => {
            Some(json!({ "hinge": { "bodies": bodies, "anchors": anchors.map(|it| it.to_array()), "motor": motor } }))
        }
        _ => None,
    };
    let steps: Option<Value> =
        script.steps.iter().map(|step| step.iter().map(action).collect::<Option<Value>>()).collect();
    let region = match &script.region {
        Region::Anywhere => json!({}),
        Region::Above { floor, x } => json!({ "floor": floor, "left": x.start, "right": x.end }),
        Region::Disc(radius) => json!({ "radius": radius }),
    };
    Some(json!({ "gravity": script.gravity.to_array(), "sleep": script.sleep, "region": region, "steps": steps? }))
}

/// Prints each scene that needs only what all engines on npm have: one world of discs, polygons and hinges without limits.
pub fn print(scenes: &[Scene]) -> Result<()> {
    let mut all = serde_json::Map::new();
    for scene in scenes {
        if let ([only], Some(name)) = (&scene.scripts()?[..], scene.to_possible_value()) {
            all.extend(script(only).map(|script| (name.get_name().into(), script)));
        }
    }
    println!("{}", Value::Object(all));
    Ok(())
}
