//! Pictures of Fulcrum scenes.
//!
//! A [`Painter`] turns a scene into a [`DrawList`]: flat shapes and images in world
//! coordinates, which any back end can paint. A [`Framer`] watches the run and
//! chooses a [`View`]. [`Picture`] is the back end for PNG and GIF files.
//!
//! ```
//! use fulcrum_render::{Framer, Painter, Picture, Resolution};
//! use fulcrum_scene::{Folder, SceneFile, Settings, Scene, Source};
//!
//! let text = b"{fulcrum: 1, entities: [colliders: [circle: {radius: 1}]]}";
//! let file = SceneFile::parse(&Source::from_bytes("disc", text)?)?;
//! let scene = Scene::start(&file, &Settings::default())?;
//!
//! let resolution = Resolution::new(320, 200).unwrap();
//! let view = Framer::new(&scene, Folder::default()).still(&scene, resolution.aspect());
//! let list = Painter::new(Folder::default()).draw(&scene);
//! let mut png = Vec::new();
//! Picture::paint(&list, &view, resolution).write_png(&mut png)?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod bounds;
mod clip;
mod figure;
mod film;
mod framing;
mod images;
mod list;
mod look;
mod overlay;
mod painter;
mod pick;
mod picture;
mod quad;
mod text;
mod theme;
mod view;

pub use animation::GifWriter;
pub use figure::Figure;
pub use film::write_film;
pub use framing::Framer;
pub use images::ImageStore;
pub use list::{DrawList, Item, Stroke};
pub use painter::Painter;
pub use picture::{Picture, Resolution};
pub use quad::Quad;
#[doc(hidden)]
pub use text::is_built_in;
pub use view::View;
