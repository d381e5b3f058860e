//! The hashes that the scenes of `tests/engine/determinism.rs` end with. They are part of the cache's tag,
//! so that a build with other arithmetic does not promise to continue a snapshot exactly.

/// Each scene's last hash. A change to the engine's arithmetic changes these, and nothing else may.
pub const PINNED: [(&str, u64); 9] = [
    ("pyramid", 0x82b5_bd01_1c9f_d7bc),
    ("islands", 0x01c8_d939_206d_29da),
    ("drum", 0x5615_26a9_a54e_1d09),
    ("grid", 0xec38_c3d4_d5c9_c036),
    ("bullets", 0x8d1c_5fe6_7411_f7f6),
    ("machines", 0x1cb1_0036_004a_7e37),
    ("level", 0xd048_da98_8994_c330),
    ("loads", 0xa829_7525_9477_ed7c),
    ("shards", 0x3f1f_5904_d0b1_5d81),
];
