//! Calls that make, read, change and remove joints.

use rhai::Dynamic;
use serde_json::{Value, json};

use super::Call;
use super::args::{Args, Result, give};
use super::keys::{get, patched, with_keys};
use crate::catalog::Table;
use crate::script::value::{JointRef, cast};
use crate::{Entity, Joint};

pub(super) const CALLS: &[Call] = &[
    ("entity.add_joint(kind, keys)", |a| with_keys(a, 2, add)),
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
    ("joint.spin", |a| give(f64::from(live(a)?.spin()).to_degrees())),
    ("joint.speed", |a| give(live(a)?.speed())),
    ("joint.motor_effort", |a| give(live(a)?.motor_effort())),
    ("joint.linear_error", |a| give(live(a)?.linear_error())),
    ("joint.angular_error", |a| give(f64::from(live(a)?.angular_error()).to_degrees())),
    ("joint.set(keys)", |a| with_keys(a, 1, set)),
    ("joint.get(key)", |a| {
        let (entity, index) = place(a)?;
        let def = a.scene()?.entity(entity).ok_or(GONE)?.def();
        let all = Table::values_of(&crate::EntityDef::default().joints([def.joints[index].clone()]));
        let own = all.get("joints").and_then(|joints| joints.items().first()?.entries().next()).ok_or(GONE)?.1;
        get(own, &a.text(1)?)
    }),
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

fn add(args: &mut Args, keys: Value) -> Result<Dynamic> {
    let kind = args.text(1)?;
    let mut joint: Joint = serde_json::from_value(json!({ kind.as_str(): keys }))?;
    let (mut count, scene) = (args.memory()?.joints_named, args.scene()?);
    let unused_id = || loop {
        count = count.wrapping_add(1);
        let id = format!("#joint{count}");
        if scene.find_joint(&id).is_none() {
            break id;
        }
    };
    let id = joint.id.get_or_insert_with(unused_id).clone();
    args.host.make_room(1)?;
    let entity = args.touch()?;
    args.scene_mut()?.edit(entity, |def| def.joints.push(joint))?;
    args.memory()?.joints_named = count;
    give(JointRef(id.into()))
}

fn set(args: &mut Args, keys: Value) -> Result<Dynamic> {
    let (entity, index) = place(args)?;
    let scene = args.scene_mut()?;
    let old = &scene.entity(entity).ok_or(GONE)?.def().joints[index];
    let new = patched(old, json!({ old.kind.key(): keys }))?;
    give(scene.edit(entity, |def| def.joints[index] = new)?)
}
