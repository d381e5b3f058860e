//! The impulse of an impact at one contact.
//!
//! It is Poisson's law. *Compression* finds the impulses `λ` that stop the approach, with friction, and
//! *expansion* gives the normal ones again, times the restitution `e`. With `K` the contact's responses,
//! expansion returns the energy `e² λᵀKλ / 2`. Friction can make that more than `e²` times what compression
//! absorbed, as Kane showed, so it is scaled down to that, in the manner of Stronge's energetic coefficient.

use crate::base::wide::{Real, pick};

/// Sweeps over friction and the normals, after the first for the normals alone.
const SWEEPS: usize = 3;

/// How a unit impulse along one of a contact's rows changes the speed along each.
#[derive(Clone, Copy)]
pub(crate) struct Delassus<R> {
    /// Of each point to itself, and of one to the other.
    pub normal: [R; 2],
    pub coupling: R,
    /// Of the tangent to itself, and to each point.
    pub tangent: R,
    pub cross: [R; 2],
}

/// Along the normal at each point, and along the tangent.
#[derive(Clone, Copy)]
pub(crate) struct Impulses<R> {
    pub normal: [R; 2],
    pub tangent: R,
}

impl<R: Real> Delassus<R> {
    /// The impulses for points that open at `speeds` and slide at `slip`. Only those that `touch` take part.
    #[inline(always)]
    pub fn collide(&self, speeds: [R; 2], slip: R, touch: [R::Mask; 2], friction: R, restitution: R) -> Impulses<R> {
        let (zero, coupling) = (slip.zero(), self.coupling);
        let masses = [pick(touch[0], self.normal[0].inverse(), zero), pick(touch[1], self.normal[1].inverse(), zero)];
        let independence = -(coupling * masses[0]) * (coupling * masses[1]) + 1.0;
        // For points that act almost as one the guess is wild, and so leaves all to the one that closes faster.
        let together = masses[0] / independence.floored(1e-6);
        // Friction acts all through the impact, so it is bounded by the whole normal impulse.
        let (grip, tangent_mass) = (friction * (restitution + 1.0), self.tangent.inverse());

        let (mut normal, mut tangent, mut free) = ([zero; 2], zero, speeds);
        for sweep in 0..=SWEEPS {
            if sweep > 0 {
                let sliding = slip + self.cross[0] * normal[0] + self.cross[1] * normal[1];
                tangent = (-sliding * tangent_mass).within(grip * (normal[0] + normal[1]));
                free = [speeds[0] + self.cross[0] * tangent, speeds[1] + self.cross[1] * tangent];
            }
            // As in `ContactRows::solve_normals`: a guess for the case in which both push, and one sweep from there.
            let guess = (together * (coupling * masses[1] * free[1] - free[0])).floored(0.0);
            normal[1] = (-masses[1] * (free[1] + coupling * guess)).floored(0.0);
            normal[0] = (-masses[0] * (free[0] + coupling * normal[1])).floored(0.0);
        }

        // An impulse `p` that takes a speed from `u` to `v` does the work `p (u + v) / 2`.
        let slid = slip + self.cross[0] * normal[0] + self.cross[1] * normal[1] + self.tangent * tangent;
        let stored = normal[0] * (self.normal[0] * normal[0] + coupling * normal[1] * 2.0)
            + normal[1] * self.normal[1] * normal[1];
        // This is zero if the points have come quite to rest. Expansion then works against it too.
        let left = normal[0] * free[0] + normal[1] * free[1] + stored;
        let work = normal[0] * speeds[0] + normal[1] * speeds[1] + left + tangent * (slip + slid);
        let absorbed = -work - left.floored(0.0) * 2.0;
        let whole = restitution * (absorbed * stored.inverse()).floored(0.0).capped(1.0).sqrt() + 1.0;
        Impulses { normal: [normal[0] * whole, normal[1] * whole], tangent }
    }
}
