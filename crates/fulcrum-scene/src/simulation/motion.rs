//! Sets a finished body going, by its `pivot` or its `launch`.

use fulcrum2d::{BodyId, World};
use glam::{Affine2, Vec2};

use super::Record;
use super::error::{Result, Within, positive, radians, refuse, vector};
use crate::{Body, BodyKind, Launch, Pivot};

pub(super) fn start(world: &mut World, id: BodyId, body: &Body, record: &mut Record) -> Result<()> {
    let moving = body.velocity != [0.0; 2] || body.spin != 0.0;
    if let Some(pivot) = &body.pivot {
        if body.kind == BodyKind::Dynamic {
            return refuse("pivot", "is for static and kinematic bodies; give a dynamic one a `revolute` joint");
        }
        if moving || body.launch.is_some() {
            return refuse("pivot", "cannot be combined with `velocity`, `spin` or `launch`");
        }
        turn(world, id, pivot, record).within("pivot")?;
    }
    if let Some(launch) = &body.launch {
        if body.kind == BodyKind::Static {
            return refuse("launch", "needs a dynamic or kinematic body");
        }
        if moving {
            return refuse("launch", "cannot be combined with `velocity` or `spin`");
        }
        send(world, id, launch, record).within("launch")?;
    }
    Ok(())
}

fn turn(world: &mut World, id: BodyId, pivot: &Pivot, record: &Record) -> Result<()> {
    let point = match (pivot.point, pivot.local_point) {
        (Some(_), Some(_)) => return refuse("local_point", "cannot be combined with `point`"),
        (Some(point), None) => vector("point", point)?,
        (None, local) => {
            let local = vector("local_point", local.unwrap_or_default())?;
            record.start.transform_point2(local * Vec2::from(record.entity.transform.scale))
        }
    };
    Ok(world.body_mut(id)?.spin_about(point, radians("rate", pivot.rate)?)?)
}

fn send(world: &mut World, id: BodyId, launch: &Launch, record: &mut Record) -> Result<()> {
    let target = vector("target", launch.target)?;
    if target == world.body(id)?.center_of_mass() {
        return refuse("target", "is the body's own center of mass, so it gives no direction");
    }
    world.body_mut(id)?.launch(target, positive("speed", launch.speed)?)?;
    // Joints are fitted to the aimed pose.
    let aimed = world.body(id)?;
    record.start = Affine2::from_angle_translation(aimed.angle(), aimed.position());
    record.start_degrees = aimed.angle().to_degrees();
    Ok(())
}
