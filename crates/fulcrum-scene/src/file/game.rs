//! What makes a scene a game: its window, its sounds and its animations.

use super::keys::keys;

keys! {
    /// How a game is shown.
    pub struct Window {
        /// The title of its window or its page. The default is the scene file's name.
        title: Option<String> = None,
        /// The width and height that it opens at. A camera always shows at least this shape.
        size: [u32; 2] [Pixels] = [960, 600],
        /// Whether an exported game fills the screen.
        full_screen: bool = false,
        /// The keys that a gamepad stands for, on a page.
        gamepad: Gamepad = Gamepad::default(),
    }

    /// The key that each button of a gamepad stands for. Its stick and its cross are the arrow keys.
    pub struct Gamepad {
        /// The lower of the four buttons.
        south: String = "space".to_string(),
        /// The right one.
        east: String = "x".to_string(),
        /// The left one.
        west: String = "z".to_string(),
        /// The upper one.
        north: String = "r".to_string(),
        /// The start button.
        start: String = "p".to_string(),
    }

    /// A sound that an entity can make.
    pub struct Sound {
        /// The path of a WAV, Ogg Vorbis or MP3 file, from the scene file's folder.
        file: String,
        /// What scripts call it. The default is the file's name, without its ending.
        name: Option<String> = None,
        /// What its loudness is multiplied by, from 0 to 10.
        volume: f32 [Plain] = 1.0,
        /// What its speed is multiplied by, from 0.1 to 10.
        pitch: f32 [Plain] = 1.0,
        /// Makes it go on for as long as it is `playing` and its entity is enabled, as music does. The file's key is `loop`.
        repeats("loop"): bool = false,
        /// Whether a loop sounds now.
        playing: bool = true,
    }

    /// Cells of a sprite's sheet that are shown in turn.
    pub struct Animation {
        /// What the sprite's `animation` calls it.
        name: String,
        /// The cells, counted from 0 at the top left, row by row.
        cells: Vec<u32>,
        /// Cells a second.
        rate: f32 [Frequency] = 10.0,
        /// Whether it starts again, or else stays at its last cell. The file's key is `loop`.
        repeats("loop"): bool = true,
    }

    /// How the editor treats an entity and all below it. Neither key changes the game.
    pub struct EditorFlags {
        /// It cannot be picked or dragged in the viewport.
        locked: bool = false,
        /// It is not drawn until the scene plays.
        hidden: bool = false,
    }
}

impl Sound {
    /// What scripts call it.
    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or_else(|| super::prefab::stem(&self.file))
    }
}
