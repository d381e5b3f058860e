//! Reading and writing many bodies in one call.

use super::Body;
use crate::base::arena::BodyId;
use crate::base::error::{Result, counted};
use crate::base::placement::{Placement, Velocity};
use crate::base::twist::Twist;
use crate::world::World;

/// Those that read replace the contents of a list of yours, item for item. If one body or value is refused, nothing changes.
///
/// ```
/// # use fulcrum2d::*;
/// # let mut world = World::default();
/// # world.create_body(BodyDef::new(BodyType::Dynamic))?;
/// let mut poses = Vec::new();
/// world.step(1.0 / 60.0)?;
/// world.interpolated_poses(world.events().moved(), 0.5, &mut poses)?;
/// # assert_eq!(poses.len(), 1);
/// # Ok::<(), Error>(())
/// ```
impl World {
    fn read_each<T>(&self, bodies: &[BodyId], out: &mut Vec<T>, read: impl Fn(Body<'_>) -> Result<T>) -> Result<()> {
        bodies.iter().try_for_each(|&body| self.body(body).map(drop))?;
        // Whatever else can be refused is refused for the first body.
        bodies.first().map(|&body| read(self.body(body)?)).transpose()?;
        out.clear();
        out.reserve(bodies.len());
        bodies.iter().try_for_each(|body| read(Body { world: self, index: body.0.index }).map(|item| out.push(item)))
    }

    /// The [pose](Body::pose) of each of some bodies.
    pub fn poses(&self, bodies: &[BodyId], poses: &mut Vec<Placement>) -> Result<()> {
        self.read_each(bodies, poses, |body| Ok(body.pose()))
    }

    /// The [pose within the last step](Body::interpolated_pose) of each of some bodies.
    pub fn interpolated_poses(&self, bodies: &[BodyId], share: f32, poses: &mut Vec<Placement>) -> Result<()> {
        self.read_each(bodies, poses, |body| body.interpolated_pose(share))
    }

    /// The velocity and spin of each of some bodies.
    pub fn velocities(&self, bodies: &[BodyId], velocities: &mut Vec<Velocity>) -> Result<()> {
        self.read_each(bodies, velocities, |body| Ok(Velocity::new(body.velocity(), body.spin())))
    }

    /// [Teleports](crate::BodyMut::teleport) each of some bodies.
    pub fn set_poses(&mut self, bodies: &[BodyId], poses: &[Placement]) -> Result<()> {
        counted("poses, one for each body", bodies.len(), poses.len())?;
        bodies.iter().zip(poses).try_for_each(|(&body, pose)| self.body(body).and(pose.check()))?;
        bodies.iter().zip(poses).try_for_each(|(&body, pose)| self.body_mut(body)?.teleport(pose.position, pose.angle))
    }

    /// Sets the velocity and spin of each of some bodies.
    pub fn set_velocities(&mut self, bodies: &[BodyId], velocities: &[Velocity]) -> Result<()> {
        counted("velocities, one for each body", bodies.len(), velocities.len())?;
        let mut all = bodies.iter().zip(velocities).map(|(&body, it)| (body, Twist::new(it.linear, it.spin)));
        all.clone().try_for_each(|(body, velocity)| self.body(body)?.check_velocity(velocity))?;
        all.try_for_each(|(body, velocity)| self.body_mut(body).map(|mut body| body.put_velocity(velocity)))
    }
}
