//! What the fuzz targets do with their bytes. Any answer will do but a panic, a hang or a broken promise.

pub mod c_calls;
pub mod cuts;
pub mod files;
pub mod outline;
pub mod snapshots;
