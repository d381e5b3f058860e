//! What the editor starts with: the built-in examples and the recent files.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use egui::accesskit::Role;
use egui::{Color32, ColorImage, Context, CornerRadius, Image, Label, Rect, RichText, ScrollArea, Sense, Stroke};
use egui::{CursorIcon, StrokeKind, TextureHandle, TextureOptions, Ui, UiBuilder, WidgetInfo, vec2};
use fulcrum_render::{Framer, Painter, Picture, Resolution, View};
use fulcrum_scene::{Example, SceneFile, Source};

use crate::files::Request;
use crate::{playback, theme};

/// A card's least width, its gap and the room for its words, in points.
const CARD_WIDTH: f32 = 230.0;
const GAP: f32 = 16.0;
const CAPTION_HEIGHT: f32 = 84.0;
const PAGE_WIDTH: f32 = 1100.0;
/// In pixels.
const THUMBNAIL_SIZE: [u16; 2] = [560, 350];
/// How far into its run an example is pictured.
const THUMBNAIL_STEPS: usize = 75;

#[derive(Default)]
pub struct Gallery {
    /// In the order of the examples, as far as they are drawn.
    thumbnails: Vec<Option<TextureHandle>>,
    arriving: Option<Receiver<Option<ColorImage>>>,
}

impl Gallery {
    /// Fills `ui`, and returns what was clicked.
    pub fn show(&mut self, ui: &mut Ui, recent: &[PathBuf]) -> Option<Request> {
        let arrived = self.arriving.get_or_insert_with(|| draw_thumbnails(ui.ctx())).try_iter();
        let upload = |image| ui.ctx().load_texture("thumbnail", image, TextureOptions::LINEAR);
        self.thumbnails.extend(arrived.map(|image| image.map(upload)));

        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::WELL);
        let side = ((ui.available_width() - PAGE_WIDTH) / 2.0).max(24.0);
        let page = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let column = ui.max_rect().shrink2(vec2(side, 0.0));
            ui.scope_builder(UiBuilder::new().max_rect(column), |ui| {
                ui.add_space(28.0);
                let requests = [header(ui), recent_files(ui, recent), self.examples(ui)];
                ui.add_space(24.0);
                requests.into_iter().flatten().next()
            })
        });
        page.inner.inner
    }

    fn examples(&self, ui: &mut Ui) -> Option<Request> {
        section(ui, "Examples");
        let columns = ((ui.available_width() + GAP) / (CARD_WIDTH + GAP)).floor().max(1.0);
        let width = ((ui.available_width() + GAP) / columns - GAP).floor();
        let examples: Vec<_> = Example::all().enumerate().collect();
        let mut chosen = None;
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        for row in examples.chunks(columns as usize) {
            ui.horizontal(|ui| {
                for (index, example) in row {
                    if card(ui, width, example, self.thumbnails.get(*index).and_then(Option::as_ref)) {
                        chosen = Some(Request::OpenExample(example.name().into()));
                    }
                }
            });
        }
        chosen
    }
}

fn header(ui: &mut Ui) -> Option<Request> {
    ui.label(RichText::new("Fulcrum").size(32.0).color(theme::STRONG));
    ui.weak("Build a physics scene, press play, and rewind to see what happened.");
    ui.add_space(12.0);
    let buttons = ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(16.0, 7.0);
        let new = ui.add(crate::files::default_button("New scene")).clicked();
        let open = ui.button("Open a file…").clicked();
        new.then_some(Request::New).or(open.then_some(Request::Open(None)))
    });
    buttons.inner
}

fn section(ui: &mut Ui, title: &str) {
    ui.add_space(22.0);
    ui.heading(title);
    ui.add_space(6.0);
}

fn recent_files(ui: &mut Ui, recent: &[PathBuf]) -> Option<Request> {
    if recent.is_empty() {
        return None;
    }
    section(ui, "Recent");
    let mut chosen = None;
    for path in recent.iter().take(5) {
        ui.horizontal(|ui| {
            if ui.link(path.file_name().unwrap_or_default().to_string_lossy()).clicked() {
                chosen = Some(Request::Open(Some(path.clone())));
            }
            let folder = path.parent().unwrap_or(Path::new("")).display().to_string();
            ui.add(Label::new(RichText::new(folder).weak()).truncate());
        });
    }
    chosen
}

/// Returns whether it was clicked.
fn card(ui: &mut Ui, width: f32, example: &Example, thumbnail: Option<&TextureHandle>) -> bool {
    let height = (width * f32::from(THUMBNAIL_SIZE[1]) / f32::from(THUMBNAIL_SIZE[0])).round();
    let (rect, response) = ui.allocate_exact_size(vec2(width, height + CAPTION_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open the {} example", example.name())));
    let (picture, caption): (Rect, Rect) = rect.split_top_bottom_at_y(rect.top() + height);
    ui.painter().rect_filled(rect, 8.0, theme::CARD);
    if let Some(thumbnail) = thumbnail {
        Image::new(thumbnail).corner_radius(CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 }).paint_at(ui, picture);
    }
    let mut words =
        ui.new_child(UiBuilder::new().max_rect(caption.shrink2(vec2(12.0, 8.0))).layout(Default::default()));
    words.shrink_clip_rect(caption);
    words.spacing_mut().item_spacing.y = 3.0;
    words.label(RichText::new(example.name()).size(15.0).color(theme::STRONG));
    words.add(Label::new(RichText::new(example.summary()).size(12.0).weak()).wrap());
    let edge = if response.hovered() || response.has_focus() { theme::ACCENT } else { theme::LINE };
    ui.painter().rect_stroke(rect, 8.0, Stroke::new(1.0, edge), StrokeKind::Outside);
    response.on_hover_cursor(CursorIcon::PointingHand).clicked()
}

/// Runs each example for a moment, on another thread.
fn draw_thumbnails(ctx: &Context) -> Receiver<Option<ColorImage>> {
    let (sender, receiver) = channel();
    let ctx = ctx.clone();
    thread::spawn(move || {
        for example in Example::all() {
            if sender.send(thumbnail(&example)).is_err() {
                return;
            }
            ctx.request_repaint();
        }
    });
    receiver
}

fn thumbnail(example: &Example) -> Option<ColorImage> {
    let file = SceneFile::parse(&Source::from_bytes(example.name(), example.text().as_bytes()).ok()?).ok()?;

    let mut scene = playback::start(&file, &example.folder()).ok()?;
    let mut framer = Framer::new(&scene, example.folder());
    for _ in 0..THUMBNAIL_STEPS {
        scene.step().ok()?;
        framer.observe(&scene);
    }
    let resolution = Resolution::new(THUMBNAIL_SIZE[0], THUMBNAIL_SIZE[1])?;
    let view = View::of_camera(&scene).unwrap_or_else(|| framer.film(&scene, resolution.aspect()));
    let picture = Picture::paint(&Painter::new(example.folder()).draw(&scene), &view, resolution);
    let pixels = picture.pixels().map(|[r, g, b]| Color32::from_rgb(r, g, b)).collect();
    Some(ColorImage::new(THUMBNAIL_SIZE.map(usize::from), pixels))
}
