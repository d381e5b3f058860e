//! The files of Fulcrum's example scenes. Use them through `fulcrum_scene::Example`.

/// A scene's name, its summary, its text, and the name and contents of each file that it uses.
pub type Entry = (&'static str, &'static str, &'static str, &'static [(&'static str, &'static [u8])]);

macro_rules! examples {
    ($($name:literal [$($file:literal),*] $summary:literal)*) => {
        &[$(($name, $summary, include_str!(concat!($name, ".scene.yaml")), &[$(($file, include_bytes!($file))),*])),*]
    };
}

/// Every example, in the order in which to show them.
pub const ALL: &[Entry] = examples! {
    "hokkaido" [] "A concave coastline falls and rocks about its center of mass."
    "seesaw" [] "A heavy ball lands on a seesaw and throws a crate."
    "archery" [] "Arrows turn into their flight and stick."
    "bridge" [] "A plank bridge carries a crate, and breaks under a boulder."
    "car" [] "A car with sprung wheels drives over hills."
    "pulley" [] "A weight lifts a rack by a rope, and the rack turns gears."
    "ragdoll" [] "A ragdoll is pushed down the stairs."
    "wrecking-ball" [] "Two tonnes swing on a light chain into a tower."
};
