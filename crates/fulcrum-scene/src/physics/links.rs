//! Makes the joints that entities list, and keeps them as their ends change.

use std::collections::BTreeSet;

use fulcrum2d::{BodyDef, BodyId, JointId, World};

use super::apply::Part;
use super::joint_def::{Coupled, End, joint_def};
use super::{Built, Physics};
use crate::error::{Result, SceneError, Within, refuse};
use crate::text::suggest;
use crate::tree::{Frame, Ids, Node, Paged, Tree};
use crate::{Entity, Joint, JointKind};

/// What was made for one listed joint.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    /// `None` while one of its ends is a disabled part of a body, or outside the physics root.
    /// Stale once it has broken.
    pub joint: Option<JointId>,
    /// The static body that stands for the world, or for an entity that is on no body.
    pub post: Option<BodyId>,
    /// The entity that it is to or, for a gear, those that list its joints.
    pub targets: [Option<Entity>; 2],
}

/// Where a joint finds what it holds.
pub(super) trait Site {
    fn body(&mut self, world: &mut World, owner: &Node) -> Result<BodyId>;
    fn link(&mut self, world: &mut World, tree: &Tree, holder: &Node, index: usize) -> Result<Link>;
    /// Whether joints to disabled parts are made too.
    fn takes_all(&self) -> bool;
}

impl Site for &Paged<Built> {
    fn body(&mut self, _: &mut World, owner: &Node) -> Result<BodyId> {
        Ok(self.get(owner.entity.index()).and_then(|built| built.body).ok_or(fulcrum2d::Error::StaleBody)?)
    }

    fn link(&mut self, _: &mut World, _: &Tree, holder: &Node, index: usize) -> Result<Link> {
        Ok(self.get(holder.entity.index()).and_then(|built| built.links.get(index)).copied().unwrap_or_default())
    }

    fn takes_all(&self) -> bool {
        false
    }
}

fn find<'t>(tree: &'t Tree, ids: &Ids, key: &str, id: &str, what: &str) -> Result<&'t Node> {
    let Some(entity) = ids.find(id) else {
        let known: Vec<&str> = ids.all().collect();
        return refuse(key, format_args!("names `{id}`, which is no {what}'s id{}", suggest(id, &known)));
    };
    if !tree[entity].layout.in_physics {
        return refuse(key, format_args!("names `{id}`, which is outside the physics root"));
    }
    Ok(&tree[entity])
}

fn end(body: BodyId, mount: Frame) -> End {
    End { body, frame: mount.affine(), angle: mount.radians() }
}

/// Makes one of the joints that `holder` lists.
pub(super) fn connect(
    world: &mut World,
    tree: &Tree,
    holder: &Node,
    index: usize,
    site: &mut impl Site,
) -> Result<Link> {
    let joint = &holder.def.joints[index];
    if !holder.layout.in_physics {
        return Ok(Link::default());
    }
    if let JointKind::Gear(gear) = &joint.kind {
        return connect_gear(world, tree, holder, joint, &gear.joints, site);
    }
    let kind = joint.kind.key();
    let Some(owner) = holder.layout.owner else {
        return Err(SceneError::new("an entity with a joint needs a `body`")).within(kind);
    };
    let target = joint.to.as_ref().map(|id| find(tree, &tree.ids, "to", id, "entity")).transpose().within(kind)?;
    if target.is_some_and(|target| target.entity == holder.entity) {
        return refuse("to", "names the joint's own entity").within(kind);
    }
    let mut link = Link { targets: [target.map(|target| target.entity), None], ..Link::default() };
    let attached = holder.layout.attached && target.is_none_or(|target| target.layout.attached);
    if !attached && !site.takes_all() {
        return Ok(link);
    }

    let this = end(site.body(world, &tree[owner])?, holder.layout.mount);
    let mount = target.map_or(Frame::IDENTITY, |target| target.layout.mount);
    let other = match target.and_then(|target| target.layout.owner) {
        Some(owner) => end(site.body(world, &tree[owner])?, mount),
        None => {
            let def = BodyDef::default().position(mount.position.as_vec2()).angle(mount.radians());
            let post = world.create_body(def.enabled(target.is_none_or(|target| target.layout.active)))?;
            end(*link.post.insert(post), Frame::IDENTITY.stretched(mount.stretch))
        }
    };
    let made = joint_def(world, joint, &this, &other, |_| unreachable!("only a gear names joints"))
        .and_then(|def| create(world, def, holder, joint));
    if let (Err(_), Some(post)) = (&made, link.post) {
        world.remove_body(post)?;
    }
    Ok(Link { joint: Some(made?), ..link })
}

fn create(world: &mut World, def: fulcrum2d::JointDef, holder: &Node, joint: &Joint) -> Result<JointId> {
    world.create_joint(def.user_data(holder.entity.to_bits())).map_err(|e| SceneError::from(e).under(joint.kind.key()))
}

fn connect_gear(
    world: &mut World,
    tree: &Tree,
    holder: &Node,
    joint: &Joint,
    names: &[String; 2],
    site: &mut impl Site,
) -> Result<Link> {
    let kind = joint.kind.key();
    let mut link = Link::default();
    let mut sides = Vec::new();
    for (name, target) in names.iter().zip(&mut link.targets) {
        let node = find(tree, &tree.joint_ids, "joints", name, "joint").within(kind)?;
        *target = Some(node.entity);
        let index = node.def.joints.iter().position(|joint| joint.id.as_ref() == Some(name)).unwrap_or(0);
        let named = &node.def.joints[index];
        if !matches!(named.kind, JointKind::Revolute(_) | JointKind::Prismatic(_)) {
            let problem = format_args!("names `{name}`, which is neither revolute nor prismatic");
            return refuse("joints", problem).within(kind);
        }
        let made = site.link(world, tree, node, index).within("joints").within(kind)?;
        if let Some(live) = made.joint.and_then(|id| world.joint(id).ok()) {
            let other = made.targets[0].and_then(|to| tree.get(to)).map_or(Frame::IDENTITY, |to| to.layout.mount);
            let ends = [end(live.body_b(), node.layout.mount), end(live.body_a(), other)];
            sides.push((Coupled::new(live.id(), named, &ends[0], &ends[1]), ends[0]));
        }
    }
    if let [(first, a), (second, b)] = sides[..] {
        let def = joint_def(world, joint, &a, &b, |name| Ok(if name == names[0] { first } else { second }))?;
        link.joint = Some(create(world, def, holder, joint)?);
    }
    Ok(link)
}

/// A joint that is to be made, or to be given new settings if its link still has one.
pub(super) struct Job {
    holder: Entity,
    index: usize,
    /// It was not asked for, but follows from a change to one of its ends.
    is_repair: bool,
}

fn is_gear(joint: &Joint) -> bool {
    matches!(joint.kind, JointKind::Gear(_))
}

/// Whether two joints differ at most in their settings, so that one can become the other in place.
fn holds_alike(a: &Joint, b: &Joint) -> bool {
    let hold = |joint: &Joint| (joint.kind.key(), joint.anchor, joint.to_anchor, joint.reference_angle);
    !is_gear(a) && a.to == b.to && hold(a) == hold(b)
}

impl Physics {
    fn is_broken(&self, link: &Link) -> bool {
        link.joint.is_some_and(|id| self.world.joint(id).is_err())
    }

    fn links(&self, entity: Entity) -> &[Link] {
        self.built(entity).map_or(&[], |built| &built.links)
    }

    fn holders<'a>(&'a self, tree: &'a Tree, held: Entity) -> impl Iterator<Item = Entity> {
        let all = self.built(held).into_iter().flat_map(|built| &built.held_by);
        all.copied().filter(|&holder| tree.get(holder).is_some())
    }

    fn release(&mut self, link: Link) {
        link.joint.map(|id| self.world.remove_joint(id));
        link.post.map(|id| self.world.remove_body(id));
    }

    /// Removes the joints that a change outdates, and says which are to be made.
    pub(super) fn loosen_links(&mut self, tree: &Tree, parts: &[Part]) -> Vec<Job> {
        let mut jobs = Vec::new();
        let mut released = Vec::new();
        let mut shaken = BTreeSet::new();
        for part in parts {
            let holder = part.node.entity;
            if part.old.is_new() && !part.node.def.joints.is_empty() {
                self.built_mut(holder).links = vec![Link::default(); part.node.def.joints.len()];
                jobs.extend((0..part.node.def.joints.len()).map(|index| Job { holder, index, is_repair: false }));
            } else if part.differs(|def| &def.joints) {
                self.relist(part, &mut jobs, &mut released);
                shaken.insert(holder);
            }
        }

        let refitted = parts.iter().filter(|part| !part.old.is_new() && part.is_refitted());
        let refitted: BTreeSet<Entity> = refitted.map(|part| part.node.entity).collect();
        shaken.extend(refitted.iter().flat_map(|&entity| self.holders(tree, entity).chain([entity])));
        let geared: Vec<Entity> = shaken.iter().flat_map(|&entity| self.holders(tree, entity)).collect();
        let asked: BTreeSet<(Entity, usize)> = jobs.iter().map(|job| (job.holder, job.index)).collect();
        for holder in shaken.iter().copied().chain(geared).collect::<BTreeSet<_>>() {
            for (index, joint) in tree[holder].def.joints.iter().enumerate() {
                let link = self.links(holder)[index];
                let moved = if is_gear(joint) { &shaken } else { &refitted };
                let outdated = link.targets.iter().flatten().chain([&holder]).any(|end| moved.contains(end));
                let is_asked = asked.contains(&(holder, index));
                if outdated && (is_asked || !self.is_broken(&link)) {
                    released.push(std::mem::take(&mut self.built_mut(holder).links[index]));
                    jobs.extend((!is_asked).then_some(Job { holder, index, is_repair: true }));
                }
            }
        }
        released.into_iter().for_each(|link| self.release(link));
        jobs
    }

    /// Matches an edited list of joints with the links of the old one.
    fn relist(&mut self, part: &Part, jobs: &mut Vec<Job>, released: &mut Vec<Link>) {
        let holder = part.node.entity;
        let links = std::mem::take(&mut self.built_mut(holder).links);
        let mut old: Vec<(&Joint, Link)> = part.old_def.joints.iter().zip(links).collect();
        let mut claim = |fits: &dyn Fn(&Joint, &Link) -> bool| {
            old.iter().position(|(joint, link)| fits(joint, link)).map(|at| old.remove(at).1)
        };
        let joints = &part.node.def.joints;
        let unchanged: Vec<Option<Link>> = joints.iter().map(|joint| claim(&|old, _| old == joint)).collect();
        let mut links = Vec::new();
        for (index, (joint, link)) in joints.iter().zip(unchanged).enumerate() {
            links.push(link.unwrap_or_else(|| {
                jobs.push(Job { holder, index, is_repair: false });
                claim(&|old, link| holds_alike(old, joint) && !self.is_broken(link)).unwrap_or_default()
            }));
        }
        released.extend(old.into_iter().map(|(_, link)| link));
        self.built_mut(holder).links = links;
    }

    pub(super) fn make_links(&mut self, tree: &Tree, mut jobs: Vec<Job>) -> Result<()> {
        jobs.sort_by_key(|job| is_gear(&tree[job.holder].def.joints[job.index]));
        for Job { holder, index, is_repair } in jobs {
            let mut link = match connect(&mut self.world, tree, &tree[holder], index, &mut &self.ties.built) {
                Ok(link) => link,
                // Such as a joint between two entities that have become parts of one body.
                Err(_) if is_repair => continue,
                Err(error) => return Err(error).within_item("joints", index).map_err(|e| tree.blame(holder, e)),
            };
            let old = self.links(holder)[index];
            if self.retune(old, link, &tree[holder].def.joints[index]).is_some() {
                self.release(std::mem::replace(&mut link, old));
            } else {
                self.release(old);
            }
            for target in link.targets.into_iter().flatten() {
                self.built_mut(target).held_by.insert(holder);
            }
            self.built_mut(holder).links[index] = link;
        }
        Ok(())
    }

    /// Gives `old` the settings of `new`. It keeps what it took from the poses that it started in.
    fn retune(&mut self, old: Link, new: Link, joint: &Joint) -> Option<()> {
        use fulcrum2d::JointKind as Kind;
        let (id, model) = (old.joint?, self.world.joint(new.joint?).ok()?);
        let (mut kind, axis) = (model.kind(), model.axis());
        match (&mut kind, self.world.joint(id).ok()?.kind(), &joint.kind) {
            (Kind::Distance(new), Kind::Distance(old), JointKind::Distance(rod)) if rod.length.is_none() => {
                new.length = old.length;
            }
            (Kind::Pulley(new), Kind::Pulley(old), JointKind::Pulley(rope))
                if rope.length.is_none() && (new.grounds, new.ratio) == (old.grounds, old.ratio) =>
            {
                new.length = old.length;
            }
            _ => {}
        }
        let [force, torque] = [joint.break_force, joint.break_torque].map(|limit| limit.unwrap_or(f32::MAX));
        let tune = |def: fulcrum2d::JointDef| {
            let def = def.kind(kind).axis(axis).collide_connected(joint.collide_connected).enabled(joint.enabled);
            def.break_force(force).break_torque(torque)
        };
        self.world.edit_joint(id, tune).ok()
    }

    /// Keeps the posts of entities that are on no body where those entities are.
    pub(super) fn move_posts(&mut self, tree: &Tree, parts: &[Part]) {
        for Part { node, old, .. } in parts.iter().filter(|part| part.node.layout.owner.is_none()) {
            let layout = &node.layout;
            let links = self.holders(tree, node.entity).flat_map(|holder| self.links(holder));
            let posts: Vec<BodyId> =
                links.filter(|link| link.targets[0] == Some(node.entity)).filter_map(|link| link.post).collect();
            for post in posts {
                let Ok(mut post) = self.world.body_mut(post) else { continue };
                if layout.mount != old.mount {
                    // Beyond the engine's range, the post stays behind.
                    post.teleport(layout.mount.position.as_vec2(), layout.mount.radians()).ok();
                }
                post.set_enabled(layout.active);
            }
        }
    }

    /// Removes the joints of an entity that has left the tree, and those to it.
    pub(super) fn drop_links(&mut self, tree: &Tree, entity: Entity) {
        let own = self.links(entity).to_vec();
        for target in own.iter().flat_map(|link| link.targets).flatten().filter(|&to| tree.get(to).is_some()) {
            self.built_mut(target).held_by.remove(&entity);
        }
        let others = self.holders(tree, entity).flat_map(|holder| self.links(holder));
        let others: Vec<Link> = others.filter(|link| link.targets.contains(&Some(entity))).copied().collect();
        own.into_iter().chain(others).for_each(|link| self.release(link));
    }
}
