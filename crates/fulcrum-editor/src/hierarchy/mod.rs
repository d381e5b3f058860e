//! The tree of entities. Only the rows in view are laid out, so its size does not matter.

mod faults;
mod rows;

use egui::accesskit::Role;
use egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui::{Align2, Color32, CursorIcon, Key, Pos2, Rect, Response, ScrollArea, Sense, Shape, Stroke, StrokeKind};
use egui::{TextEdit, TextStyle, Ui, WidgetInfo, pos2, vec2};
use fulcrum_scene::{Entity, EntityRef};

use crate::document::{Document, Result};
use crate::{pictograms, theme};
use faults::Faults;
use rows::Rows;

/// In points.
const ROW_HEIGHT: f32 = 22.0;
const INDENT: f32 = 14.0;

/// What the user did to a row.
enum Deed {
    Click(Entity),
    /// Selects it unless it is selected, as before a drag or a menu.
    Take(Entity),
    Flip(Entity),
    Lock(Entity, bool),
    Hide(Entity, bool),
    StartRenaming(Entity),
    Rename(Entity, String),
    Deselect,
    Drop {
        parent: Option<Entity>,
        before: Option<Entity>,
    },
}

#[derive(Default)]
pub struct Hierarchy {
    rows: Rows,
    faults: Faults,
    /// The entity whose name is being typed, the text so far, and whether the field is new.
    renaming: Option<(Entity, String, bool)>,
    is_dragging: bool,
    /// The primary selection at the last frame. Another one is scrolled into view.
    shown: Option<Entity>,
    wants_search: bool,
}

impl Hierarchy {
    pub fn start_renaming(&mut self, document: &Document, entity: Option<Entity>) {
        let entity = entity.and_then(|entity| document.scene().entity(entity));
        self.renaming = entity.map(|entity| (entity.handle(), entity.name().into_owned(), true));
        self.shown = None;
    }

    pub fn focus_search(&mut self) {
        self.wants_search = true;
    }

    pub fn search_field(&mut self, ui: &mut Ui) {
        let field = TextEdit::singleline(&mut self.rows.search).hint_text("Search").desired_width(f32::INFINITY);
        let response = ui.add(field.margin(vec2(6.0, 4.0))).accessible_name("Search");
        if std::mem::take(&mut self.wants_search) {
            response.request_focus();
        }
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.rows.search.clear();
        }
    }

    /// Fills `ui` with the rows. Returns whether a context menu is asked for.
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) -> Result<bool> {
        let primary = document.selection().primary();
        let revealed = primary.filter(|_| self.shown != primary);
        self.shown = primary;
        revealed.into_iter().for_each(|entity| self.rows.reveal(document.scene(), entity));
        self.rows.refresh(document.scene());
        // Checking is slow for large outlines, so it waits for the end of a drag.
        if !ui.input(|input| input.pointer.any_down()) {
            self.faults.refresh(document.scene());
        }
        self.renaming.take_if(|(entity, ..)| self.rows.position(*entity).is_none());

        let (mut deeds, mut wants_menu) = (Vec::new(), false);
        let backdrop = ui.interact(ui.available_rect_before_wrap(), ui.scope_id().with("backdrop"), Sense::CLICK);
        if backdrop.clicked() || backdrop.secondary_clicked() {
            deeds.push(Deed::Deselect);
        }
        ScrollArea::vertical().auto_shrink(false).show_viewport(ui, |ui, seen| {
            let (top, count) = (ui.max_rect().min, self.rows.all().len());
            let width = ui.available_width();
            let rect =
                |row: usize| Rect::from_min_size(top + vec2(0.0, row as f32 * ROW_HEIGHT), vec2(width, ROW_HEIGHT));
            ui.set_height((count + 1) as f32 * ROW_HEIGHT);
            if let Some(row) = revealed.and_then(|entity| self.rows.position(entity)) {
                ui.scroll_to_rect(rect(row), None);
            }
            for row in (seen.top() / ROW_HEIGHT) as usize..((seen.bottom() / ROW_HEIGHT) as usize + 1).min(count) {
                let Some(entity) = document.scene().entity(self.rows.all()[row]) else { continue };
                wants_menu |= self.row(ui, rect(row), entity, document, &mut deeds).secondary_clicked();
            }
            if count == 0 {
                ui.weak(if document.scene().is_empty() { "The scene is empty." } else { "Nothing matches." });
            }
            if self.is_dragging {
                deeds.extend(self.drag(ui, rect, document));
            }
        });
        deeds.into_iter().try_for_each(|deed| self.carry_out(deed, ui, document))?;
        Ok(wants_menu || backdrop.secondary_clicked())
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        entity: EntityRef,
        document: &Document,
        deeds: &mut Vec<Deed>,
    ) -> Response {
        let (handle, name) = (entity.handle(), entity.name());
        let (id, is_selected) = (ui.scope_id().with(handle), document.selection().contains(handle));
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, &name));
        let is_pointed_at = ui.rect_contains_pointer(rect) && !self.is_dragging;
        if is_selected || is_pointed_at {
            ui.painter().rect_filled(rect, 4.0, if is_selected { theme::ACCENT_FILL } else { theme::CARD });
        }
        if response.double_clicked() && document.selection().single() == Some(handle) {
            deeds.push(Deed::StartRenaming(handle));
        } else if response.clicked() {
            deeds.push(Deed::Click(handle));
        } else if response.secondary_clicked() || response.drag_started_by(egui::PointerButton::Primary) {
            self.is_dragging = response.drag_started();
            deeds.push(Deed::Take(handle));
        }

        let left = rect.left() + indent(rect, entity.depth());
        let square = |x: f32| Rect::from_center_size(pos2(x, rect.center().y), vec2(18.0, ROW_HEIGHT));
        let button = |ui: &Ui, x: f32, verbs: [&str; 2], is_on: bool| {
            let name = format!("{} {name}", verbs[usize::from(is_on)]);
            let response = ui.interact(square(x), id.with(verbs[0]), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
            response
        };
        if !entity.children().is_empty() {
            let is_folded = self.rows.is_folded(entity) && self.rows.search.is_empty();
            let fold = button(ui, left + 8.0, ["Fold", "Unfold"], is_folded);
            arrow(ui, fold.rect.center(), is_folded);
            deeds.extend(fold.clicked().then_some(Deed::Flip(handle)));
        }
        let (locked, hidden) = (entity.def().editor.locked, entity.def().editor.hidden);
        let eye = button(ui, rect.right() - 16.0, ["Hide", "Show"], hidden)
            .on_hover_text("Hidden in the editor, and not in the game");
        let lock = button(ui, rect.right() - 34.0, ["Lock", "Unlock"], locked)
            .on_hover_text("Locked against clicks and drags in the viewport");
        let color = |button: &Response| if button.hovered() { theme::STRONG } else { theme::WEAK };
        if is_pointed_at || hidden {
            pictograms::eye(ui.painter(), eye.rect.center(), !hidden, color(&eye));
        }
        if is_pointed_at || locked {
            pictograms::lock(ui.painter(), lock.rect.center(), locked, color(&lock));
        }
        deeds.extend(eye.clicked().then_some(Deed::Hide(handle, !hidden)));
        deeds.extend(lock.clicked().then_some(Deed::Lock(handle, !locked)));
        let fault = self.faults.of(entity, self.rows.is_folded(entity)).map(String::from);
        let response = match &fault {
            Some(cause) => response.on_hover_text(cause),
            None => response,
        };
        let taken = if is_pointed_at || locked {
            44.0
        } else if hidden {
            26.0
        } else {
            4.0
        };
        pictograms::entity(ui.painter(), square(left + 24.0).center(), entity);

        let room = Rect::from_x_y_ranges(left + 36.0..=rect.right() - taken, rect.y_range());
        if self.renaming.as_ref().is_some_and(|renaming| renaming.0 == handle) {
            deeds.extend(self.name_field(ui, room));
        } else {
            let color = match entity {
                _ if fault.is_some() => theme::ERROR,
                _ if !entity.is_active() => theme::WEAK.gamma_multiply(0.7),
                _ if entity.def().instance_of.is_some() => theme::PREFAB,
                _ => theme::TEXT,
            };
            label(ui, room, &name, color);
        }
        response
    }

    fn name_field(&mut self, ui: &mut Ui, room: Rect) -> Option<Deed> {
        let (_, text, is_new) = self.renaming.as_mut()?;
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
        let mut field =
            TextEdit::singleline(text).id_salt("name").align(Align2::LEFT_CENTER).desired_width(room.width()).show(ui);
        let response = field.response.response.accessible_name("New name");
        if std::mem::take(is_new) {
            field
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            field.state.store(ui.ctx(), response.id);
            response.request_focus();
        } else if !response.has_focus() {
            let (entity, text, _) = self.renaming.take()?;
            return (!ui.input(|input| input.key_pressed(Key::Escape))).then_some(Deed::Rename(entity, text));
        }
        None
    }

    /// Shows where the selection would go: into the row under the pointer or, near its edges, beside it.
    fn drag(&mut self, ui: &Ui, rect: impl Fn(usize) -> Rect, document: &Document) -> Option<Deed> {
        let (is_down, is_canceled) = ui.input(|input| (input.pointer.primary_down(), input.key_pressed(Key::Escape)));
        self.is_dragging = is_down && !is_canceled;
        let (scene, clip) = (document.scene(), ui.clip_rect());
        let pointer = ui.ctx().pointer_latest_pos().filter(|&at| clip.expand2(vec2(0.0, 40.0)).contains(at))?;
        let beyond = pointer.y - clip.shrink(ROW_HEIGHT).y_range().clamp(pointer.y);
        if beyond != 0.0 {
            ui.scroll_with_delta_animation(vec2(0.0, -0.4 * beyond), egui::style::ScrollAnimation::none());
            ui.request_repaint();
        }
        let place = ((pointer.y - rect(0).top()) / ROW_HEIGHT).max(0.0);
        let (row, share) = ((place as usize).min(self.rows.all().len()), place.fract());
        let (parent, before, edge) = match self.rows.all().get(row).and_then(|&entity| scene.entity(entity)) {
            None => (None, None, Some((rect(row).top(), 0))),
            Some(over) if share < 0.25 => (over.parent(), Some(over.handle()), Some((rect(row).top(), over.depth()))),
            Some(over) if share > 0.75 && (over.children().is_empty() || self.rows.is_folded(over)) => {
                let siblings = over.parent().and_then(|e| scene.entity(e)).map_or(scene.roots(), EntityRef::children);
                (
                    over.parent(),
                    siblings.get(over.sibling_index() + 1).copied(),
                    Some((rect(row).bottom(), over.depth())),
                )
            }
            Some(over) => (Some(over.handle()), None, None),
        };
        if parent.is_some_and(|parent| document.selection().covers(scene, parent)) {
            return None;
        }
        let (rect, stroke) = (rect(row), Stroke::new(2.0, theme::ACCENT));
        match edge {
            Some((y, depth)) => ui.painter().hline(rect.left() + indent(rect, depth) + 16.0..=rect.right(), y, stroke),
            None => ui.painter().rect_stroke(rect, 4.0, stroke, StrokeKind::Inside),
        };
        ui.set_cursor_icon(CursorIcon::Grabbing);
        (!is_down).then_some(Deed::Drop { parent, before })
    }

    fn carry_out(&mut self, deed: Deed, ui: &Ui, document: &mut Document) -> Result {
        let (selection, modifiers) = (document.selection(), ui.input(|input| input.modifiers));
        match deed {
            Deed::Click(entity) if modifiers.command => document.set_selection(selection.toggled(entity)),
            Deed::Click(entity) if modifiers.shift => {
                let row = |entity| self.rows.position(entity);
                let (to, from) = (row(entity).unwrap_or(0), selection.primary().and_then(row));
                let from = from.unwrap_or(to);
                document.set_selection(selection.with(self.rows.all()[from.min(to)..=from.max(to)].iter().copied()));
            }
            Deed::Take(entity) if selection.contains(entity) => {}
            Deed::Click(entity) | Deed::Take(entity) => document.select([entity]),
            Deed::Deselect => document.select([]),
            Deed::Flip(entity) => self.rows.flip(entity),
            Deed::Lock(entity, is_on) => document.set_locked(&[entity], is_on)?,
            Deed::Hide(entity, is_on) => document.set_hidden(&[entity], is_on)?,
            Deed::StartRenaming(entity) => self.start_renaming(document, Some(entity)),
            Deed::Rename(entity, name) => document.rename(entity, &name)?,
            Deed::Drop { parent, before } => {
                self.shown = None;
                document.reparent_selected(parent, before)?;
            }
        }
        ui.request_repaint();
        Ok(())
    }
}

/// Deep rows stop moving right, so that their names keep some room.
fn indent(row: Rect, depth: usize) -> f32 {
    (depth as f32 * INDENT).min(row.width() / 2.0)
}

fn arrow(ui: &Ui, center: Pos2, is_folded: bool) {
    let along = if is_folded { vec2(1.0, 0.0) } else { vec2(0.0, 1.0) };
    let corners = [3.0 * along, -2.5 * along - 4.0 * along.rot90(), -2.5 * along + 4.0 * along.rot90()];
    ui.painter().add(Shape::convex_polygon(corners.map(|corner| center + corner).into(), theme::WEAK, Stroke::NONE));
}

fn label(ui: &Ui, room: Rect, name: &str, color: Color32) {
    let text = name.chars().take(200).collect();
    let mut job = LayoutJob::simple_singleline(text, TextStyle::Body.resolve(ui.style()), color);
    job.wrap = TextWrapping::truncate_at_width(room.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(room.left_center() - vec2(0.0, galley.size().y / 2.0), galley, color);
}
