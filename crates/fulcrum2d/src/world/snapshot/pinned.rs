//! The hashes that the scenes of `tests/engine/determinism.rs` end with. They are part of the cache's tag,
//! so that a build with other arithmetic does not promise to continue a snapshot exactly.

/// Each scene's last hash. A change to the engine's arithmetic changes these, and nothing else may.
pub const PINNED: [(&str, u64); 11] = [
    ("pyramid", 0x9381_4fb2_8677_a750),
    ("islands", 0x0a87_aa1b_e08b_c6f4),
    ("drum", 0x06a1_88cd_0f83_f2c0),
    ("grid", 0x089f_45b8_03fd_06cd),
    ("bullets", 0x8313_135a_8bf3_ebef),
    ("machines", 0xb3c8_20cb_34e3_efce),
    ("level", 0x3d57_1ee7_5a73_ddde),
    ("loads", 0x9201_f6e4_e30b_35f5),
    ("shards", 0xd07a_6605_2542_ab03),
    ("harbor", 0x731e_cd97_7935_b7c8),
    ("quarry", 0xe3ae_c227_9bfe_6b67),
];
