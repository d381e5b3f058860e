//! The files of Fulcrum's example scenes. Use them through `fulcrum_scene::Example`.

/// A scene's name, its summary, its text, and the name and contents of each file that it uses.
#[doc(hidden)]
pub type Entry = (&'static str, &'static str, &'static str, &'static [(&'static str, &'static [u8])]);

macro_rules! examples {
    ($($name:literal [$($file:literal),*] $summary:literal)*) => {
        &[$(($name, $summary, include_str!(concat!($name, ".scene.yaml")), &[$(($file, include_bytes!($file))),*])),*]
    };
}

/// Every example, in the order in which to show them.
#[doc(hidden)]
pub const ALL: &[Entry] = examples! {
    "pivot" ["pivot-plank.rhai", "pivot-dropper.rhai", "images/plank.png", "images/crate.png"]
        "The left and right keys turn a plank about a point above it."
    "arrows" ["arrows-bow.rhai", "arrows-target.rhai"]
        "Click to shoot arrows that stick in fixed and swinging targets."
    "hokkaido" ["hokkaido.rhai"] "A concave coastline falls, with its center of mass shown. Click to strike it."
    "layers" ["layers-robot.rhai", "images/robot.png", "images/tiles.png", "images/plank.png", "images/crate.png"]
        "The arrow keys walk a robot through a world that scrolls."
    "platformer" ["platformer.scene.yaml", "platformer/cave.scene.yaml", "platformer/coin.scene.yaml",
        "platformer/flag.scene.yaml", "platformer/player.scene.yaml", "platformer/spikes.scene.yaml",
        "platformer/view.scene.yaml", "platformer/player.rhai", "platformer/view.rhai", "platformer/things.png",
        "platformer/coin.wav", "platformer/goal.wav", "platformer/hurt.wav", "platformer/jump.wav",
        "images/robot.png", "images/tiles.png", "images/plank.png", "images/crate.png"]
        "A game of two levels, made of prefabs. The arrow keys walk, and space jumps."
    "artillery" ["artillery-player.rhai", "artillery-foe.rhai", "artillery-grenade.rhai", "puff.rhai",
        "images/earth.png", "images/robot.png", "images/crate.png"]
        "Click to throw grenades that dig craters. The arrow keys walk."
    "slingshot" ["slingshot.rhai", "puff.rhai", "images/beams.png", "images/earth.png"]
        "Drag and let go to break towers of wood, glass and stone."
    "harbor" ["harbor-wind.rhai", "harbor-berth.rhai", "puff.rhai", "images/beams.png", "images/crate.png"]
        "Click to load a boat, and turn the wind with the left and right keys."
    "components" [] "Bodies and box colliders, as a start to edit. The arrow keys push a box."
    "seesaw" [] "A heavy ball lands on a seesaw and throws a crate."
    "bridge" [] "A plank bridge carries a crate, and breaks under a boulder."
    "car" [] "A car with sprung wheels drives over hills."
    "pulley" [] "A weight lifts a rack by a rope, and the rack turns gears."
    "ragdoll" [] "A ragdoll is pushed down the stairs."
    "wrecking-ball" [] "A tonne swings on a light chain into a tower."
};
