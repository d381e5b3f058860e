//! Calls that make, read, change and remove joints.

use rhai::Dynamic;
use serde_json::json;

use super::Call;
use super::args::{Args, Result, give};
use super::keys::{keys, patched};
use crate::script::value::{JointRef, cast};
use crate::{Entity, Joint};

pub(super) const CALLS: &[Call] = &[
    ("entity.add_joint(kind, keys)", add),
    ("find_joint(id)", |a| {
        let id = a.text(0)?;
        give(a.scene()?.find_joint(&id).map(|_| JointRef(id)))
    }),
    ("joint.exists", |a| give(live(a).is_ok())),
    ("joint.angle", |a| give(f64::from(live(a)?.angle()).to_degrees())),
    ("joint.translation", |a| give(live(a)?.translation())),
    ("joint.length", |a| give(live(a)?.length())),
    ("joint.force", |a| give(live(a)?.force())),
    ("joint.torque", |a| give(live(a)?.torque())),
    ("joint.set(keys)", set),
    ("joint.remove()", |a| match place(a) {
        Ok((entity, index)) => give(a.scene_mut()?.edit(entity, |def| drop(def.joints.remove(index)))?),
        Err(_) => give(()),
    }),
    ("entity.stuck_to", |a| give(stuck_by(a)?.and_then(|weld| a.host.scene.entity_of_body(weld.body_a())))),
    ("entity.unstick()", |a| match stuck_by(a)?.map(|weld| weld.id()) {
        Some(weld) => give(a.world_mut()?.remove_joint(weld)?),
        None => give(()),
    }),
];

const GONE: &str = "the joint has broken or been removed";

/// The entity that lists the call's joint, and its place in that list.
fn place(args: &Args) -> Result<(Entity, usize)> {
    let JointRef(id) = args.read(0, "a joint", cast)?;
    Ok(args.scene()?.find_joint(&id).ok_or(GONE)?)
}

fn live<'a>(args: &'a Args) -> Result<fulcrum2d::Joint<'a>> {
    let (entity, index) = place(args)?;
    let id = args.scene()?.entity(entity).and_then(|entity| entity.joint_id(index)).ok_or(GONE)?;
    Ok(args.world()?.joint(id)?)
}

/// The weld that a sticky collider made: one that no entity lists.
fn stuck_by<'a>(args: &'a Args) -> Result<Option<fulcrum2d::Joint<'a>>> {
    let (scene, body) = (args.scene()?, args.body()?);
    let mut welds = body.joints().filter(|joint| matches!(joint.kind(), fulcrum2d::JointKind::Weld(_)));
    Ok(welds.find(|weld| weld.body_b() == body.id() && scene.entity_of_joint(weld.id()).is_none()))
}

fn add(args: &mut Args) -> Result<Dynamic> {
    let kind = args.text(1)?;
    let mut joint: Joint = serde_json::from_value(json!({ kind.as_str(): keys(args, 2)? }))?;
    let id = match joint.id.take() {
        Some(id) => id,
        None => unused_id(args)?,
    };
    joint.id = Some(id.clone());
    args.host.make_room(1)?;
    let entity = args.touch()?;
    args.scene_mut()?.edit(entity, |def| def.joints.push(joint))?;
    give(JointRef(id.into()))
}

fn unused_id(args: &mut Args) -> Result<String> {
    loop {
        let count = &mut args.memory()?.joints_named;
        *count = count.wrapping_add(1);
        let id = format!("#joint{count}");
        if args.scene()?.find_joint(&id).is_none() {
            return Ok(id);
        }
    }
}

fn set(args: &mut Args) -> Result<Dynamic> {
    let (keys, (entity, index)) = (keys(args, 1)?, place(args)?);
    let scene = args.scene_mut()?;
    let old = &scene.entity(entity).ok_or(GONE)?.def().joints[index];
    let new = patched(old, json!({ old.kind.key(): keys }))?;
    give(scene.edit(entity, |def| def.joints[index] = new)?)
}
