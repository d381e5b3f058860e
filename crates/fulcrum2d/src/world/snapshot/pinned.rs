//! The hashes that the scenes of `tests/engine/determinism.rs` end with. They are part of the cache's tag,
//! so that a build with other arithmetic does not promise to continue a snapshot exactly.

/// Each scene's last hash. A change to the engine's arithmetic changes these, and nothing else may.
pub const PINNED: [(&str, u64); 9] = [
    ("pyramid", 0x82b5_bd01_1c9f_d7bc),
    ("islands", 0x6b99_8790_1876_d968),
    ("drum", 0x02bb_7c87_525d_1a79),
    ("grid", 0xec38_c3d4_d5c9_c036),
    ("bullets", 0xd0ef_b222_0ec9_099d),
    ("machines", 0xc88e_b761_0e13_6db8),
    ("level", 0x5341_ef3d_05da_98ea),
    ("loads", 0xa829_7525_9477_ed7c),
    ("shards", 0x3f1f_5904_d0b1_5d81),
];
