//! The hashes that the scenes of `tests/engine/determinism.rs` end with. They are part of the cache's tag,
//! so that a build with other arithmetic does not promise to continue a snapshot exactly.

/// Each scene's last hash. A change to the engine's arithmetic changes these, and nothing else may.
pub const PINNED: [(&str, u64); 9] = [
    ("pyramid", 0x82b5_bd01_1c9f_d7bc),
    ("islands", 0x04ff_9ef8_edf8_3269),
    ("drum", 0xb8df_d5be_784a_13c5),
    ("grid", 0x2ced_adc4_fbeb_764a),
    ("bullets", 0x4605_a255_cb7f_9fc8),
    ("machines", 0x74e5_1555_b662_3257),
    ("level", 0xeee4_631f_666d_8ff0),
    ("loads", 0xd6ce_32ca_6f18_516c),
    ("shards", 0xfe39_0664_e3ce_3d11),
];
