//! Opening a window.

use std::fmt;

use crate::theme;

/// Why no window could be opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WindowError {
    cause: String,
}

impl fmt::Display for WindowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot open a window: {}", self.cause)
    }
}

impl std::error::Error for WindowError {}

/// What a window is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Editing,
    /// Control with C, X or V is then a key like any other.
    Playing {
        full_screen: bool,
    },
}

/// Runs the app that `make` gives until its window is closed. `size` is in points.
pub fn run<A: eframe::App + 'static>(
    title: &str,
    size: [f32; 2],
    purpose: Purpose,
    make: impl FnOnce(&egui::Context) -> A,
) -> Result<(), WindowError> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_server = cfg!(all(unix, not(target_os = "macos")));
    if needs_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err(WindowError { cause: "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)".into() });
    }
    let viewport = egui::ViewportBuilder::default()
        .with_title(title)
        .with_app_id("fulcrum")
        .with_inner_size(size)
        .with_fullscreen(purpose == Purpose::Playing { full_screen: true })
        .with_min_inner_size([size[0].min(480.0), size[1].min(320.0)]);
    // Flat colors need no dithering, and without it they match the exported pictures.
    let options = eframe::NativeOptions {
        viewport,
        dithering: false,
        clipboard_shortcuts: purpose == Purpose::Editing,
        // The default menu's Quit ends the program with no question. Without it, Cmd+Q comes as a key.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(|creation| {
        theme::install(&creation.egui_ctx);
        Ok(Box::new(make(&creation.egui_ctx)))
    });
    eframe::run_native("Fulcrum", options, create).map_err(|error| WindowError { cause: explain(&error) })
}

fn explain(error: &eframe::Error) -> String {
    let text = error.to_string();
    match error {
        // These begin with a place in winit's own source, which helps nobody.
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => {
            format!("the display does not answer ({})", text.rsplit(": ").next().unwrap_or(&text))
        }
        _ => format!("OpenGL 2 or later is needed ({text})"),
    }
}
