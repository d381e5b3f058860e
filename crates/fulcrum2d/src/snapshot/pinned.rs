//! The hashes that the scenes of `tests/engine/determinism.rs` end with. They are part of the cache's tag,
//! so that a build with other arithmetic does not promise to continue a snapshot exactly.

/// Each scene's last hash. A change to the engine's arithmetic changes these, and nothing else may.
pub const PINNED: [(&str, u64); 9] = [
    ("pyramid", 0x82b5_bd01_1c9f_d7bc),
    ("islands", 0x0cac_6ce9_9be1_c411),
    ("drum", 0xec77_4635_7661_bab7),
    ("grid", 0x2ced_adc4_fbeb_764a),
    ("bullets", 0x5c7c_1e4c_2e39_5b33),
    ("machines", 0x46d7_2720_d61d_f76f),
    ("level", 0xeee4_631f_666d_8ff0),
    ("loads", 0xd6ce_32ca_6f18_516c),
    ("shards", 0xb5ff_4a9c_9ff8_735a),
];
