//! The picture of the scene: where it looks, and what the pointer does in it.

mod paint;

use egui::{CursorIcon, Event, Key, Modifiers, PointerButton, Pos2, Rect, Response, Sense, Ui};
use fulcrum_render::{DrawList, Painter, View};
use fulcrum_scene::{Color, Entity, EntityRef, Folder, Scene};
use fulcrum2d::DebugFlags;
use glam::{Affine2, Vec2};
use rustc_hash::FxHashSet;

use crate::canvas::{self, Canvas, vector};
use crate::console::Console;
use crate::document::{Document, Result, Selection};
use crate::tools::{Mark, Pointer, Tool, Tools};

/// The height of the first view of an empty scene, and how far above the origin its center is, in meters.
const FIRST_HEIGHT: f32 = 12.0;
const FIRST_CENTER: f32 = 3.5;
/// The least and the greatest height of the view, in meters.
const ZOOM_RANGE: [f32; 2] = [1e-3, 1e7];
/// How much a point of scrolling zooms, as a logarithm.
const ZOOM_RATE: f32 = 0.004;

/// What the view is to be fitted to, once its size is known.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    All,
    Selection,
}

/// The selected entities and all below them, kept until the selection or the hierarchy changes.
#[derive(Default)]
struct Covered {
    entities: FxHashSet<Entity>,
    selection: Selection,
    revision: u64,
}

impl Covered {
    fn of(&mut self, document: &Document) -> &FxHashSet<Entity> {
        let (scene, selection) = (document.scene(), document.selection());
        if !self.selection.is(selection) || self.revision != scene.revision() {
            let subtrees = selection.iter().filter_map(|entity| scene.entity(entity)).flat_map(EntityRef::subtree);
            let entities = subtrees.map(EntityRef::handle).collect();
            *self = Self { entities, selection: selection.clone(), revision: scene.revision() };
        }
        &self.entities
    }
}

pub struct Viewport {
    /// The editor's own view, which is never turned.
    view: View,
    rect: Rect,
    framing: Option<Framing>,
    /// Whether a scene that has a camera is seen through it during play.
    pub follows_camera: bool,
    camera: Option<View>,
    /// The scene's revision when it was found to have no camera.
    cameraless: Option<u64>,
    pub shows_grid: bool,
    pub overlay: DebugFlags,
    painter: Painter,
    canvas: Canvas,
    /// What was drawn last, which is what the user points at.
    list: DrawList,
    covered: Covered,
    /// The entities that are hidden in the editor, and the scene's revision when they were found.
    hidden: (FxHashSet<Entity>, Option<u64>),
    /// Whether warnings were passed over while a path was being typed.
    has_dropped_warnings: bool,
    /// Whether the primary button went down for a tool, and is still down.
    is_pressed: bool,
    /// Where the pointer is, while it is over the picture or dragging from it.
    pointer: Option<Pos2>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            view: View::new(Affine2::IDENTITY, FIRST_HEIGHT),
            rect: Rect::from_min_size(Pos2::ZERO, egui::Vec2::ONE),
            framing: Some(Framing::All),
            follows_camera: true,
            camera: None,
            cameraless: None,
            shows_grid: true,
            overlay: DebugFlags::NONE,
            painter: Painter::default(),
            canvas: Canvas::default(),
            list: DrawList::new(Color::hex(0), Vec::new()),
            covered: Covered::default(),
            hidden: Default::default(),
            has_dropped_warnings: false,
            is_pressed: false,
            pointer: None,
        }
    }
}

impl Viewport {
    /// Loads images anew, from this folder.
    pub fn set_folder(&mut self, folder: &Folder) {
        self.painter = Painter::new(folder.clone());
    }

    /// What an entity and its text are drawn in.
    pub fn colors_of(&self, entity: Entity) -> Option<[Color; 2]> {
        self.painter.colors_of(entity)
    }

    pub fn frame(&mut self, framing: Framing) {
        self.framing = Some(framing);
    }

    /// The view that is shown.
    pub fn view(&self, scene: &Scene) -> View {
        self.camera(scene).unwrap_or(self.view)
    }

    fn camera(&self, scene: &Scene) -> Option<View> {
        self.camera.filter(|_| self.follows_camera && scene.is_playing())
    }

    /// Looking for the camera visits every entity, so a scene that has none is searched only when it changes.
    fn find_camera(&mut self, scene: &Scene) {
        if scene.is_playing() && self.cameraless != Some(scene.revision()) {
            self.camera = View::through_camera(scene, self.rect.aspect_ratio());
            self.cameraless = self.camera.is_none().then(|| scene.revision());
        }
    }

    /// From the scene's frame to the screen's points.
    pub fn to_screen(&self, scene: &Scene) -> Affine2 {
        canvas::to_screen(&self.view(scene), self.rect)
    }

    /// The point of the scene that the pointer is over.
    pub fn hovered_point(&self, scene: &Scene) -> Option<Vec2> {
        Some(self.to_screen(scene).inverse().transform_point2(vector(self.pointer?)))
    }

    /// The pointer as the tools take it, at the center of the view if it is elsewhere.
    pub fn pointer_or_center(&self, scene: &Scene) -> Pointer {
        self.pointer(scene, Some(self.pointer.unwrap_or(self.rect.center())), Modifiers::NONE)
    }

    fn pointer(&self, scene: &Scene, at: Option<Pos2>, modifiers: Modifiers) -> Pointer {
        let to_scene = self.to_screen(scene).inverse();
        let Modifiers { shift, command, alt, .. } = modifiers;
        let at = at.map_or(Vec2::NAN, |at| to_scene.transform_point2(vector(at)));
        Pointer { at, pixel: to_scene.x_axis.length(), shift, command, alt }
    }

    /// The whole scene as it is now, with nothing of the editor's.
    pub fn picture(&mut self, scene: &Scene) -> DrawList {
        self.painter.draw(scene)
    }

    /// Takes all of `ui`.
    pub fn allocate(&mut self, ui: &mut Ui, document: &Document) -> Response {
        let response = ui.allocate_response(ui.available_size().max(egui::Vec2::ONE), Sense::click_and_drag());
        self.rect = response.rect;
        self.find_camera(document.scene());
        if let Some(framing) = self.framing.take() {
            self.fit(framing, document);
        }
        response.accessible_name("Viewport")
    }

    fn fit(&mut self, framing: Framing, document: &Document) {
        let (scene, selection) = (document.scene(), document.selection());
        let mut list = self.painter.draw(scene);
        if framing == Framing::Selection && !selection.is_empty() {
            list.items.retain(|item| item.entity.is_some_and(|entity| selection.covers(scene, entity)));
        }
        let reach = ZOOM_RANGE[1] * meter(scene);
        list.items.retain(|item| {
            item.corners().is_some_and(|corners| corners.iter().all(|at| at.abs().cmple(Vec2::splat(reach)).all()))
        });
        self.leave_camera(scene);
        let primary = selection.primary().and_then(|entity| scene.entity(entity));
        self.view = match primary {
            _ if !list.items.is_empty() => {
                let view = View::of_all(&list, self.rect.aspect_ratio());
                View::new(view.pose, view.height * if framing == Framing::All { 1.1 } else { 1.6 })
            }
            Some(entity) => {
                View::new(Affine2::from_translation(entity.world_transform().translation), self.view.height)
            }
            None => {
                let meter = meter(scene);
                View::new(Affine2::from_translation(FIRST_CENTER * meter * Vec2::Y), FIRST_HEIGHT * meter)
            }
        };
        self.keep_in_range(scene);
    }

    /// Keeps the view where `f32` can tell its points apart.
    fn keep_in_range(&mut self, scene: &Scene) {
        let [least, most] = ZOOM_RANGE.map(|meters| meters * meter(scene));
        let center = self.view.pose.translation.map(|at| if at.is_nan() { 0.0 } else { at.clamp(-most, most) });
        let height = self.view.height.max(least).max(1e-4 * center.abs().max_element()).min(2.0 * most);
        self.view = View::new(Affine2::from_translation(center), height);
    }

    /// Goes on from the camera's view with the editor's own.
    fn leave_camera(&mut self, scene: &Scene) {
        if let Some(camera) = self.camera(scene) {
            self.view = View::new(Affine2::from_translation(camera.pose.translation), camera.height);
            self.follows_camera = false;
            self.keep_in_range(scene);
        }
    }

    /// Magnifies by `factor`, about the pointer or else the center.
    pub fn zoom(&mut self, scene: &Scene, factor: f32) {
        self.leave_camera(scene);
        let [least, most] = ZOOM_RANGE.map(|meters| meters * meter(scene));
        // Far from the origin, `f32` cannot tell finer points apart.
        let least = least.max(1e-4 * self.view.pose.translation.abs().max_element()).min(most);
        let (about, height) = (self.pointer_or_center(scene).at, (self.view.height / factor).clamp(least, most));
        let center = about.lerp(self.view.pose.translation, height / self.view.height);
        self.view = View::new(Affine2::from_translation(center), height);
    }

    /// Pans and zooms. Returns whether the primary button is for panning too.
    fn navigate(&mut self, ui: &Ui, response: &Response, document: &Document) -> bool {
        // While the scene runs, Space and the secondary button are for its scripts.
        let (scene, is_free) = (document.scene(), !document.is_running());
        let has_keys = is_free && !ui.ctx().egui_wants_keyboard_input();
        let is_hand = has_keys && !self.is_pressed && ui.input(|input| input.key_down(Key::Space));
        let buttons =
            [(PointerButton::Middle, true), (PointerButton::Secondary, is_free), (PointerButton::Primary, is_hand)];
        let is_panning = buttons.into_iter().any(|(button, pans)| pans && response.dragged_by(button));
        let mut shift = if is_panning { response.drag_delta() } else { egui::Vec2::ZERO };
        if response.hovered() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
            shift.x += scroll.x;
            if scroll.y != 0.0 || pinch != 1.0 {
                self.zoom(scene, pinch * (ZOOM_RATE * scroll.y).exp());
            }
        }
        if shift != egui::Vec2::ZERO {
            self.leave_camera(scene);
            self.view.pose.translation += Vec2::new(-shift.x, shift.y) * self.view.height / self.rect.height();
        }
        if is_panning || is_hand && response.hovered() {
            ui.set_cursor_icon(if is_panning { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        is_hand
    }

    /// Hands the frame's pointer events to the tools. Returns whether a context menu is asked for.
    pub fn interact(
        &mut self,
        ui: &Ui,
        response: &Response,
        document: &mut Document,
        tools: &mut Tools,
    ) -> Result<bool> {
        let (latest, modifiers, is_down) =
            ui.input(|i| (i.pointer.latest_pos(), i.modifiers, i.pointer.primary_down()));
        self.pointer = latest.filter(|_| response.contains_pointer() || self.is_pressed);
        let is_hand = self.navigate(ui, response, document);
        // A click that closes a menu is not for the tool.
        let is_open = !is_hand && !egui::Popup::is_any_open(ui.ctx());
        let is_mine = response.is_pointer_button_down_on() || response.hovered() && !is_down;

        // Events are taken in order, so that a slow frame loses neither a click nor the start of a drag.
        let mut result = Ok(());
        for event in ui.input(|input| input.events.clone()) {
            let Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers } = event else {
                continue;
            };
            let pointer = self.pointer(document.scene(), Some(pos), modifiers);
            if pressed && is_open && is_mine && self.rect.contains(pos) {
                self.is_pressed = true;
                ui.memory_mut(|memory| memory.stop_text_input());
                result = result.and(tools.press(document, &self.list, pointer));
            } else if !pressed && std::mem::take(&mut self.is_pressed) {
                result = result.and(tools.release(document, &self.list, pointer));
            }
        }
        let pointer = self.pointer(document.scene(), self.pointer, modifiers);
        if self.is_pressed && !is_down {
            // The window lost the button without seeing it go up.
            self.is_pressed = false;
            tools.cancel(document);
        } else if self.pointer.is_some() {
            result = result.and(tools.moved(document, &self.list, pointer));
        }
        if response.double_clicked() {
            tools.double_click(document);
        }
        let draws = matches!(
            tools.tool(),
            Tool::Draw(_) | Tool::Outline | Tool::Polyline | Tool::Joint | Tool::Pivot | Tool::Cut
        );
        if draws && response.hovered() && !is_hand {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        result?;
        Ok(response.secondary_clicked() && !tools.secondary_click(document, &self.list, pointer)?)
    }

    /// A path names no file until its last letter is typed. So those warnings are dropped, and all images tried again after.
    fn pass_on_warnings(&mut self, ui: &Ui, scene: &Scene, console: &mut Console) {
        let warnings = self.painter.take_warnings();
        if ui.ctx().text_edit_focused() {
            self.has_dropped_warnings |= !warnings.is_empty();
        } else if std::mem::take(&mut self.has_dropped_warnings) {
            self.set_folder(scene.folder());
            ui.request_repaint();
        } else {
            warnings.into_iter().for_each(|warning| console.warn(warning));
        }
    }

    fn leave_out_hidden(&mut self, scene: &Scene) {
        if scene.is_playing() {
            return;
        }
        let (hidden, revision) = &mut self.hidden;
        if revision.replace(scene.revision()) != *revision {
            *hidden = scene
                .entities()
                .filter(|it| it.def().editor.hidden)
                .flat_map(EntityRef::subtree)
                .map(EntityRef::handle)
                .collect();
        }
        if !hidden.is_empty() {
            self.list.items.retain(|item| !item.entity.is_some_and(|entity| hidden.contains(&entity)));
        }
    }

    pub fn paint(
        &mut self,
        ui: &Ui,
        document: &Document,
        tools: &mut Tools,
        readings: Vec<Mark>,
        console: &mut Console,
    ) {
        let (scene, painter) = (document.scene(), ui.painter_at(self.rect));
        self.find_camera(scene);
        let (view, to_screen) = (self.view(scene), self.to_screen(scene));
        self.painter.set_overlay(self.overlay);
        let preview = tools.preview();
        self.list = match preview {
            // It may bring into view what lies outside.
            Some(_) => self.painter.draw(scene),
            None => self.painter.draw_within(scene, &view, self.rect.aspect_ratio()),
        };
        self.pass_on_warnings(ui, scene, console);
        self.leave_out_hidden(scene);
        let covered = self.covered.of(document);
        for item in self.list.items.iter_mut().filter(|item| item.entity.is_some_and(|e| covered.contains(&e))) {
            paint::highlight(item, covered.len());
            item.pose = preview.map_or(item.pose, |preview| preview * item.pose);
        }

        let pointer = self.pointer(scene, self.pointer, ui.input(|input| input.modifiers));
        let background = crate::theme::color(self.list.background).to_opaque();
        painter.rect_filled(self.rect, 0.0, background);
        if self.shows_grid && self.camera(scene).is_none() {
            paint::grid(&painter, to_screen, tools.grid.cells(pointer.pixel), background);
        }
        self.canvas.paint(&painter, &self.list, to_screen);
        tools
            .marks(document, &pointer)
            .into_iter()
            .chain(readings)
            .for_each(|mark| paint::mark(&painter, mark, to_screen));
        if scene.is_playing() {
            paint::play_border(&painter, scene.is_paused());
        }
    }
}

/// The length of a meter in the scene's frame, even if the scene's own setting is invalid.
fn meter(scene: &Scene) -> f32 {
    Some(scene.units_per_meter() * scene.physics_to_world().x_axis.length())
        .filter(|meter| (1e-9..1e9).contains(meter))
        .unwrap_or(1.0)
}
