//! Carving, filling, slicing and shattering bodies.
//!
//! A cut is first worked out on shapes alone ([`plan`]), and [`search`] finds what it has parted. Only then is the world
//! changed ([`commit`], [`joints`]), by steps that cannot fail. [`fracture`] makes the cuts of breakable colliders.

mod commit;
mod fracture;
mod joints;
mod plan;
mod search;

pub(super) use fracture::Fracture;
use plan::Plan;

use crate::base::arena::BodyId;
use crate::base::error::{Error, Result};
use crate::base::math::Pose;
use crate::model::cut::{Cut, Remains, Tool};
use crate::stages::query::{QueryFilter, each_near, overlaps_shape};
use crate::world::World;

impl World {
    /// Carves, fills, slices or shatters a body. Returns what is left, which the next step's [events](crate::Events::cuts)
    /// have too, or `None` if the cut changes nothing.
    ///
    /// Pieces that come apart become bodies, and joints follow the piece that holds their anchor, or break if that is
    /// carved away. Sensors, lines and colliders that are switched off are not cut, and go with the nearest piece. Away from
    /// the cut, contacts keep their impulses and sleepers sleep on.
    ///
    /// ```
    /// # use fulcrum2d::*;
    /// # let mut world = World::default();
    /// let ground = world.create_body(BodyDef::default().position([0.0, -5.0]))?;
    /// world.create_collider(ground, Shape::rectangle(100.0, 10.0)?)?;
    /// world.cut(ground, &Cut::carve(Shape::circle(2.0)?, [3.0, 0.0]))?;
    ///
    /// let melon = world.create_body(BodyDef::new(BodyType::Dynamic).position([0.0, 4.0]))?;
    /// world.create_collider(melon, Shape::circle(0.5)?)?;
    /// let remains = world.cut(melon, &Cut::slice([[-1.0, 3.0], [1.0, 5.0]]))?.unwrap();
    /// assert_eq!(remains.pieces.len(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the body is disabled or a character, or is to be filled and has no solid collider.
    pub fn cut(&mut self, body: BodyId, cut: &Cut) -> Result<Option<Remains>> {
        let body = self.model.bodies.resolve(body)?;
        cut.check()?;
        if !self.can_cut(body) {
            return Err(Error::Unsupported("a character or a disabled body cannot be cut"));
        }
        if let Some(collider) = cut.collider
            && self.model.colliders[self.model.resolve_collider(collider)?].body != body
        {
            return Err(Error::Unsupported("the collider to be cut is on another body"));
        }
        Ok(Plan::new(self, body, cut, &QueryFilter::default())?.map(|plan| self.commit(plan)))
    }

    /// Makes a cut in each body that it reaches, of the colliders that pass a filter, and leaves out characters. A shatter with
    /// no radius reaches what is at its point. A fill goes to one body only, and to one that is not dynamic if it can. Returns what is left of each.
    pub fn cut_all(&mut self, cut: &Cut, filter: QueryFilter) -> Result<Vec<Remains>> {
        cut.check()?;
        filter.check()?;
        let (reach, mut bodies) = (plan::reach_of(cut, &self.model.settings)?, Vec::new());
        each_near(self.view(), reach.bounds(), &filter, |collider| {
            let (body, id) = (self.model.colliders[collider].body, self.model.collider_id(collider));
            if self.model.colliders[collider].is_solid()
                && self.can_cut(body)
                && cut.collider.is_none_or(|only| only == id)
                && overlaps_shape(self.view(), collider, &reach, Pose::IDENTITY)
            {
                bodies.push(body);
            }
        });
        bodies.sort_unstable();
        bodies.dedup();
        if matches!(cut.tool, Tool::Fill(..)) {
            // Ground is what is most often meant, and a crate that lies there is then pushed out.
            let ground = bodies.iter().copied().find(|&body| !self.model.bodies.is_dynamic(body));
            bodies = ground.or(bodies.first().copied()).into_iter().collect();
        }
        let plans = bodies.into_iter().map(|body| Plan::new(self, body, cut, &filter)).collect::<Result<Vec<_>>>()?;
        Ok(plans.into_iter().flatten().map(|plan| self.commit(plan)).collect())
    }

    /// The cuts since the last step, those of [explosions](World::explode) included. The next step's
    /// [events](crate::Events::cuts) begin with them.
    pub fn cuts_since_step(&self) -> &[Remains] {
        &self.upcoming.cuts
    }

    fn can_cut(&self, body: u32) -> bool {
        self.model.bodies.is_enabled(body) && self.model.characters.find(body).is_none()
    }
}
