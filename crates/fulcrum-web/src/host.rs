//! What the page does for the player. A color is `0xRRGGBBAA`, and zero is none.

// SAFETY: the page only reads what a pointer leads to, during the call, and a range outside the module's memory throws.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// A subject and its content, as a list in JSON.
    pub safe fn tell(json: *const u8, length: usize);
    /// One of the game's files.
    pub safe fn file(name: *const u8, name_length: usize, bytes: *const u8, length: usize);
    /// Adds a chain of points to a path.
    pub safe fn add_chain(path: usize, points: *const glam::Vec2, count: usize, is_closed: u32);
    pub safe fn add_image(image: usize, pixels: *const [u8; 4], width: u32, height: u32);
    /// Drops a path or an image.
    pub safe fn forget(id: usize);
    pub safe fn clear(color: u32);
    /// Path 0 is the unit disc. `frame` has the six numbers that take the path to pixels, and `width` is in points.
    pub safe fn draw_path(path: usize, frame: *const f32, fill: u32, stroke: u32, width: f32);
    /// `layout` has its frame, its region and its tiling: twelve numbers. `clip` is a path, or zero.
    pub safe fn draw_image(image: usize, layout: *const f32, tint: u32, is_smooth: u32, clip: usize);
    /// A disc whose radius is in points.
    pub safe fn draw_dot(x: f32, y: f32, radius: f32, fill: u32);
}
