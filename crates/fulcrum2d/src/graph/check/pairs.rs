//! The graph of pairs, and the places of their records.

use super::Checker;
use crate::base::each::Each;
use crate::base::math::NONE;
use crate::base::saved::{Checked, all_under, ensure};
use crate::base::wide::Lanes;
use crate::graph::{Pair, Place, Watch, WatchBlock};

impl Checker<'_> {
    fn check_pair(&self, index: u32, pair: &Pair) -> Checked {
        for side in 0..2 {
            let collider = self.model.colliders.get(pair.colliders[side]).ok_or("a pair's collider does not exist")?;
            ensure(
                collider.body == pair.bodies[side] && self.model.is_in_play(pair.colliders[side]),
                "a pair has the wrong body",
            )?;
            ensure(
                collider.shape.has_part(pair.parts[side]) || pair.family != NONE || pair.is_sensor(),
                "a pair's part does not exist",
            )?;
        }
        let [a, b] = pair.colliders.each(|collider| &self.model.colliders[collider]);
        let (sensor, is_root) = (a.is_sensor() || b.is_sensor(), pair.root == index);
        let compound = !sensor && (a.shape.compound.is_some() || b.shape.compound.is_some());
        ensure(a.body != b.body && (sensor || self.model.bodies.is_dynamic(b.body)), "a pair's bodies cannot meet")?;
        let kind_fits = pair.is_sensor() == sensor && (pair.family != NONE) == (is_root && compound);
        ensure(kind_fits && (is_root || compound), "a pair is of the wrong kind")?;
        ensure(!is_root || self.graph.links.between(pair.colliders) == Some(index), "two colliders have two pairs")?;
        let place_fits = match pair.place {
            Place::Idle => true,
            Place::Sensing(_) => sensor,
            Place::Family(_) => pair.family != NONE,
            Place::Apart(_) | Place::Solving { .. } | Place::Dormant(_) => !sensor && pair.family == NONE,
        };
        ensure(place_fits, "a pair is in the wrong kind of place")
    }

    pub(super) fn check_pairs(&self) -> Checked {
        let (pairs, slots) = (self.graph, self.graph.links.pairs.slots());
        ensure(all_under(&pairs.changed, slots) && all_under(&pairs.grazed, slots), "a listed pair does not exist")?;
        (0..slots as u32).try_for_each(|index| match &pairs.links.pairs[index] {
            pair if pairs.links.pairs.is_live(index) => self.check_pair(index, pair),
            // Those two lists may name it still.
            pair => ensure(pair.touches == 0 && pair.flags.is_empty(), "a pair that is gone has something to tell"),
        })
    }

    pub(super) fn check_families(&self) -> Checked {
        let (list, families) = (&self.graph.links.pairs, &self.graph.families);
        let (mut owned, mut children) = (vec![false; families.slots()], 0);
        for root in list.indices().filter(|&root| list[root].family != NONE) {
            let family = families.get(list[root].family).ok_or("a family does not exist")?;
            ensure(!std::mem::replace(&mut owned[list[root].family as usize], true), "two pairs share a family")?;
            ensure(family.is_sorted_by(|a, b| a.0 < b.0), "a family is out of order")?;
            for &(parts, index) in family {
                let fits =
                    |child: &Pair| (child.root, child.colliders, child.parts) == (root, list[root].colliders, parts);
                ensure(index != root && list.get(index).is_some_and(fits), "a family has the wrong child")?;
            }
            children += family.len();
        }
        ensure(children == list.indices().filter(|&pair| list[pair].root != pair).count(), "a child is in no family")
    }

    pub(super) fn check_edges(&self) -> Checked {
        let (links, mut edges) = (&self.graph.links, 0);
        ensure(links.first_edges.0.len() == self.model.colliders.slots(), "a table of colliders has the wrong length")?;
        for (&first, collider) in links.first_edges.0.iter().zip(0..) {
            let (mut previous, mut edge) = (NONE, first);
            while edge != NONE {
                let (pair, side) =
                    (links.pairs.get(edge / 2).ok_or("a collider's pair does not exist")?, edge as usize % 2);
                ensure(
                    (pair.colliders[side], pair.previous[side]) == (collider, previous),
                    "a collider's list of pairs is broken",
                )?;
                (previous, edge, edges) = (edge, pair.next[side], edges + 1);
            }
        }
        ensure(edges == 2 * links.pairs.len(), "a pair is missing from its collider's list")?;
        self.check_contact_lists()
    }

    fn check_contact_lists(&self) -> Checked {
        let (links, slots, mut listed) = (&self.graph.links, self.model.bodies.data.slots(), 0);
        ensure(all_under(&self.graph.reweighed, slots), "a listed body does not exist")?;
        ensure(links.contacts.are_sound(slots), "a body's list of contacts is broken")?;
        for body in 0..slots as u32 {
            for (pair, side, other) in links.contacts_of(body) {
                let fits =
                    |pair: &Pair| pair.is_contact() && [pair.bodies[side], pair.bodies[1 - side]] == [body, other];
                ensure(
                    self.model.bodies.is_dynamic(body) && links.pairs.get(pair).is_some_and(fits),
                    "a body lists a contact that is not its own",
                )?;
                listed += 1;
            }
        }
        let contacts = links.pairs.indices().map(|pair| &links.pairs[pair]).filter(|pair| pair.is_contact());
        ensure(
            listed == contacts.map(|pair| self.dynamic_among(pair.bodies).count()).sum::<usize>(),
            "a contact is missing from its body's list",
        )
    }

    /// Every record is that of the pair whose place it is, and there are as many as pairs with a place.
    pub(super) fn check_places(&self) -> Checked {
        let (pairs, mut records) = (self.graph, self.graph.sensing.len());
        let pair_at = |index: u32, place: Place| {
            pairs.links.pairs.get(index).filter(|pair| pair.place == place).ok_or("a record is not at its pair's place")
        };
        for (sensing, at) in pairs.sensing.iter().zip(0..) {
            pair_at(sensing.pair, Place::Sensing(at))?;
        }
        let mut check = |watch: Watch, place: Place| {
            let pair = pair_at(watch.pair, place)?;
            ensure((watch.bodies, watch.colliders) == (pair.bodies, pair.colliders), "a record has the wrong bodies")?;
            records += 1;
            let batch = match place {
                Place::Solving { batch, .. } => batch,
                Place::Dormant(_) => NONE,
                _ => return Ok(()),
            };
            ensure(self.batch_of_link(pair.bodies)? == batch, "a contact is not with its island")
        };
        for (&(watch, _), at) in pairs.dormant.iter().zip(0..) {
            check(watch, Place::Dormant(at))?;
        }
        let mut check_all = |watches: &Lanes<WatchBlock>, place: &dyn Fn(u32) -> Place| {
            watches.iter().zip(0..).try_for_each(|(watch, at)| check(watch, place(at)))
        };
        check_all(&pairs.apart, &Place::Apart)?;
        check_all(&pairs.watched_families, &Place::Family)?;
        for (sets, batch) in self.graph.batches.iter().map(|batch| batch.sets()).zip(0..) {
            for (set, lanes) in sets {
                ensure(lanes.watches.len() == lanes.contacts.len(), "a color's two lists differ in length")?;
                check_all(&lanes.watches, &|index| Place::Solving { batch, set: set as u16, index })?;
            }
        }
        let placed = pairs.links.pairs.indices().filter(|&pair| pairs.links.pairs[pair].place != Place::Idle).count();
        ensure(placed == records, "a pair's place holds no record of it")
    }
}
