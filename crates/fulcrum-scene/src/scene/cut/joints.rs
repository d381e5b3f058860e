//! Having the joints that entities list follow the pieces that the engine has moved them to.

use fulcrum2d::JointId;
use glam::Vec2;

use super::family::Heir;
use super::trace::shifted;
use crate::{Entity, JointKind, Scene};

impl Scene {
    pub(super) fn hand_on_joints(&mut self, heir: &mut Heir) -> Option<()> {
        let joints = self.world()?.body(heir.body).ok()?.joints();
        let mut joints: Vec<_> =
            joints.map(|it| (matches!(it.kind(), fulcrum2d::JointKind::Gear(_)), it.id())).collect();
        // A gear is tied to whatever lists its joints by then.
        joints.sort_by_key(|&(is_gear, _)| is_gear);
        joints.into_iter().for_each(|(_, id)| _ = self.hand_on_joint(heir, id));
        Some(())
    }

    fn hand_on_joint(&mut self, heir: &mut Heir, id: JointId) -> Option<()> {
        let (holder, index) = self.entity_of_joint(id)?;
        let (mut joint, mut link) =
            (self.tree[holder].def.joints[index].clone(), self.physics()?.built(holder)?.links[index]);
        let (owner, shift) = (heir.owner, heir.shift);
        let is_part =
            |scene: &Self, entity: Entity| scene.tree.get(entity).is_some_and(|it| it.layout.owner == Some(owner));
        let shift_of = |part: Entity| if part == owner { shift } else { Vec2::ZERO };
        let lister = if is_part(self, holder) { self.counterpart(heir, holder)? } else { holder };

        if let JointKind::Gear(gear) = &joint.kind {
            link.targets = gear.joints.each_ref().map(|name| self.tree.joint_ids.find(name));
        } else if lister != holder {
            joint.anchor = shifted(joint.anchor, shift_of(holder));
        } else {
            let old = link.targets[0].filter(|&target| is_part(self, target))?;
            let target = self.counterpart(heir, old)?;
            let label = self.entity(target)?.label().into_owned();
            self.set_unused_id(target, Some(label.clone()));
            let spans = matches!(joint.kind, JointKind::Distance(_) | JointKind::Pulley(_));
            joint.to_anchor = joint.to_anchor.or(spans.then_some([0.0; 2])).map(|point| shifted(point, shift_of(old)));
            (joint.to, link.targets[0]) = (Some(label), Some(target));
        }
        self.tree.amend(holder, |def| _ = def.joints.remove(index));
        let place = if lister == holder { index } else { self.tree[lister].def.joints.len() };
        self.tree.amend(lister, |def| def.joints.insert(place, joint));
        let physics = &mut self.run.as_mut()?.physics;
        physics.take_link(holder, index);
        physics.put_link(lister, place, link);
        Some(())
    }
}
