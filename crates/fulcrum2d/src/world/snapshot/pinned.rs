//! The hashes that the scenes of `tests/engine/determinism.rs` end with. They are part of the cache's tag,
//! so that a build with other arithmetic does not promise to continue a snapshot exactly.

/// Each scene's last hash. A change to the engine's arithmetic changes these, and nothing else may.
pub const PINNED: [(&str, u64); 11] = [
    ("pyramid", 0x4ae8_ad66_e1a8_1460),
    ("islands", 0x3808_0f55_e824_9084),
    ("drum", 0x6df1_3e77_075f_eaa9),
    ("grid", 0x089f_45b8_03fd_06cd),
    ("bullets", 0x5cbb_f56f_094c_b328),
    ("machines", 0x6582_c407_889e_4cb5),
    ("level", 0x2c37_061b_a93a_cb14),
    ("loads", 0x9201_f6e4_e30b_35f5),
    ("shards", 0x9094_ee0d_f7cf_82c5),
    ("harbor", 0x2d7f_9234_0530_6651),
    ("quarry", 0x8f62_d84c_b780_62f9),
];
