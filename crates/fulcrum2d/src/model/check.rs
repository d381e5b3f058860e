//! Checking what steps keep beside the bodies and colliders, against a count from scratch.

use crate::base::saved::{Checked, all_under, ensure};
use crate::model::Model;
use crate::model::body::{BodyType, NOBODY, State};
use crate::model::collider::Census;

impl Model {
    pub fn check_bodies(&self) -> Checked {
        let (bodies, slots) = (&self.bodies, self.bodies.data.slots());
        let lens = [
            bodies.previous.0.len(),
            bodies.moves.0.len(),
            bodies.extents.0.len(),
            bodies.status.0.len(),
            bodies.anchored_masses.0.len(),
        ];
        ensure(lens == [slots; 5], "a table of bodies has the wrong length")?;
        ensure(bodies.are_editions_sound(), "a body that can move would be left out of snapshots")?;
        ensure(all_under(&bodies.stale, slots), "a stale body does not exist")?;
        for (status, body) in bodies.status.0.iter().zip(0..) {
            let data = bodies.data.get(body);
            let fits = match (status.state, data) {
                (state, _) if body == NOBODY => state == State::Still,
                (State::Disabled, _) => true,
                (_, None) => false,
                (State::Driven, Some(data)) => data.drive.as_ref().is_some_and(|drive| drive.place.is_some()),
                (_, Some(data)) => bodies.is_dynamic(body) == (data.kind == BodyType::Dynamic),
            };
            ensure(fits, "a body's state does not suit its type")?;
            let place = data.and_then(|data| data.drive.as_ref()?.place);
            ensure(place.is_none_or(|it| bodies.driven.get(it as usize) == Some(&body)), "a drive is misplaced")?;
        }
        Ok(())
    }

    pub fn check_colliders(&self) -> Checked {
        let slots = self.colliders.slots();
        let pending = all_under(&self.arrived, slots) && all_under(&self.unwelded, slots);
        ensure(pending, "a collider that waits for its seams does not exist")?;
        let mut census = Census::default();
        for index in self.colliders.indices() {
            let (collider, shape) = (&self.colliders[index], &self.colliders[index].shape);
            census.count(collider.traits, self.is_in_play(index).into());
            let seams = collider.rare.iter().flat_map(|rare| rare.seams.iter().map(|(&part, rims)| (part, rims)));
            let covers =
                collider.rare.iter().flat_map(|rare| rare.covers.iter().map(|cover| (cover.part, &cover.rims)));
            for (part, rims) in seams.chain(covers) {
                let fits = shape.has_part(part) && rims.len() == shape.part(part).corners.len();
                ensure(fits, "a seam does not fit its shape")?;
            }
        }
        ensure(census == self.in_play, "a count of colliders is wrong")
    }
}
