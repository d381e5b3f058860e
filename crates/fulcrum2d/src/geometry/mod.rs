//! Pure functions of shapes and poses: outlines, manifolds, rays and bounds on the time of impact.

pub(crate) mod collide;
pub(crate) mod cracks;
pub(crate) mod flush;
pub(crate) mod lone;
pub(crate) mod manifold;
pub(crate) mod motion;
pub(crate) mod outline;
pub(crate) mod proximity;
pub(crate) mod ray;
pub(crate) mod shape;
pub(crate) mod surgery;

pub(crate) mod wetted;
