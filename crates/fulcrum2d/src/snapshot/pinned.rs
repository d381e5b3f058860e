//! The hashes that the scenes of `tests/engine/determinism.rs` end with. They are part of the cache's tag,
//! so that a build with other arithmetic does not promise to continue a snapshot exactly.

/// Each scene's last hash. A change to the engine's arithmetic changes these, and nothing else may.
pub const PINNED: [(&str, u64); 9] = [
    ("pyramid", 0x82b5_bd01_1c9f_d7bc),
    ("islands", 0x6b18_eea3_9ad5_4084),
    ("drum", 0x8cfe_e64f_e87b_f7cf),
    ("grid", 0x2ced_adc4_fbeb_764a),
    ("bullets", 0xe27e_e44f_17e4_57fc),
    ("machines", 0xaec6_a85b_d1b4_0ddf),
    ("level", 0x3be3_ff45_199f_979c),
    ("loads", 0xd6ce_32ca_6f18_516c),
    ("shards", 0xac1c_0e4c_ded2_3b77),
];
