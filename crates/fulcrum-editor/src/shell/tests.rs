//! The whole editor, used as a person would: by clicks and keys alone.

mod faults;
mod games;

use std::path::Path;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fulcrum_scene::{BodyType, EntityRef, Geometry, JointKind, SceneFile};
use tempfile::{TempDir, tempdir};

use super::*;
use crate::canvas::point;
use crate::document::tests::file;

struct User(Harness<'static, Editor>);

impl User {
    fn start(request: Option<Request>) -> Self {
        let builder = Harness::builder().with_size([1400.0, 1500.0]).with_step_dt(1.0 / 60.0).allow_missing_glyphs();
        let editor = Editor::new(&Desktop::default(), request);
        let mut user =
            Self(builder.with_context_setup(theme::install).build_ui_state(|ui, editor| editor.show(ui), editor));
        user.wait(4);
        user
    }

    fn with_new_scene() -> Self {
        let mut user = Self::start(None);
        user.click("New scene");
        user
    }

    fn with_scene(entities: &str) -> (Self, TempDir) {
        let folder = tempdir().unwrap();
        let path = folder.path().join("a.scene.yaml");
        file(entities).save(&path).unwrap();
        (Self::start(Some(Request::Open(Some(path)))), folder)
    }

    /// The first file is opened.
    fn with_files(files: &[(&str, &str)]) -> (Self, TempDir) {
        let folder = tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        (Self::start(Some(Request::Open(Some(folder.path().join(files[0].0))))), folder)
    }

    fn act(&mut self, action: actions::Action) -> &mut Self {
        let ctx = self.0.ctx.clone();
        self.0.state_mut().act(action, &ctx);
        self.wait(4)
    }

    fn pick(&mut self, names: &[&str]) -> &mut Self {
        self.0.state_mut().document.pick(names);
        self.wait(3)
    }

    fn save(&mut self) -> &mut Self {
        self.press(Modifiers::COMMAND, Key::S).wait(3)
    }

    fn write(&mut self, text: &str) -> &mut Self {
        text.chars().for_each(|letter| self.0.event(Event::Text(letter.into())));
        self.wait(2)
    }

    /// Lets frames and real time pass until the editor has noticed a change on disk.
    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..3000 {
            if is_done(self.wait(1)) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("it never happened");
    }

    fn console(&self) -> Vec<&str> {
        self.0.state().console.lines().map(|line| line.text.as_str()).collect()
    }

    fn notice(&self) -> &str {
        self.0.state().notice.as_ref().map_or("", |notice| &notice.0)
    }

    fn copy(&mut self, event: Event) -> String {
        self.0.input_mut().events.push(event);
        self.0.step();
        let commands = &self.0.output().platform_output.commands;
        commands
            .iter()
            .find_map(|command| if let OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None })
            .unwrap()
    }

    fn paste(&mut self, text: &str) -> &mut Self {
        self.0.event(Event::Paste(text.into()));
        self.wait(3)
    }

    fn document(&self) -> &Document {
        &self.0.state().document
    }

    fn entity(&self, name: &str) -> EntityRef<'_> {
        self.document().named(name)
    }

    fn position(&self, name: &str) -> Vec2 {
        self.entity(name).world_transform().translation
    }

    fn scene(&self) -> SceneFile {
        self.document().scene().to_file()
    }

    fn wait(&mut self, frames: usize) -> &mut Self {
        self.0.run_steps(frames);
        self
    }

    fn click(&mut self, label: &str) -> &mut Self {
        self.0.get_by_label(label).click();
        self.wait(4)
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.0.key_press_modifiers(modifiers, key);
        self.wait(3)
    }

    fn key(&mut self, key: Key) -> &mut Self {
        self.press(Modifiers::NONE, key)
    }

    /// Replaces the text of the field that has the focus, letter by letter.
    fn type_text(&mut self, text: &str) -> &mut Self {
        self.press(Modifiers::COMMAND, Key::A);
        text.chars().for_each(|letter| self.0.event(Event::Text(letter.into())));
        self.key(Key::Enter)
    }

    fn fill(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(label).type_text(text)
    }

    fn on_screen(&self, at: [f32; 2]) -> Pos2 {
        point(self.0.state().viewport.to_screen(self.document().scene()).transform_point2(at.into()))
    }

    fn row(&self, name: &str) -> Pos2 {
        self.0.get_by_role_and_label(Role::TreeItem, name).rect().center()
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) -> &mut Self {
        self.0.hover_at(pos);
        self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.wait(1)
    }

    fn drag_on_screen(&mut self, button: PointerButton, from: Pos2, to: Pos2) -> &mut Self {
        self.button(from, button, true);
        (1..4).for_each(|part| self.0.hover_at(from.lerp(to, part as f32 / 4.0)));
        // Long enough that the next click is not a double one.
        self.button(to, button, false).wait(40)
    }

    fn drag(&mut self, from: [f32; 2], to: [f32; 2]) -> &mut Self {
        self.drag_on_screen(PointerButton::Primary, self.on_screen(from), self.on_screen(to))
    }

    fn click_at(&mut self, at: [f32; 2]) -> &mut Self {
        self.drag(at, at)
    }

    fn click_row(&mut self, name: &str) -> &mut Self {
        self.drag_on_screen(PointerButton::Primary, self.row(name), self.row(name))
    }

    fn add_box_collider(&mut self) -> &mut Self {
        self.click("Add component");
        self.0.get_by_label_contains("Collider").click();
        self.wait(4).click("Box collider")
    }
}

#[test]
fn a_box_is_made_lands_on_a_floor_comes_back_and_is_saved() {
    let mut user = User::with_new_scene();
    user.click("Create").click("Empty entity").fill("Entity name", "Floor").fill("Transform position y", "-0.5");
    user.add_box_collider().fill("Collider 1 size x", "10");
    user.click("Create").click("Empty entity").key(Key::F2).type_text("箱").fill("Transform position y", "3");
    user.click("Add component").click("Body").add_box_collider();
    assert_eq!(user.entity("箱").body_type(), BodyType::Dynamic);
    let made = user.scene();

    user.click("Play").wait(120);
    assert!((user.position("箱").y - 0.5).abs() < 0.01, "it rests at {}", user.position("箱"));
    user.click("Stop");
    assert_eq!((user.position("箱").y, user.scene()), (3.0, made.clone()));

    let folder = tempdir().unwrap();
    let path = folder.path().join("drop.scene.yaml");
    user.press(Modifiers::COMMAND, Key::S).fill("Path", path.to_str().unwrap());
    assert_eq!(user.0.state().title, "drop.scene.yaml - Fulcrum");
    user.press(Modifiers::COMMAND, Key::Z);
    assert!(user.entity("箱").def().colliders.is_empty());
    assert_eq!(user.0.state().title, "drop.scene.yaml* - Fulcrum");

    let mut user = User::start(None);
    user.click("Open a file…").fill("Path", path.to_str().unwrap());
    assert_eq!(user.scene(), made);
    user.click_row("箱").key(Key::Delete);
    assert_eq!(user.document().scene().len(), 1);
    user.click("Edit").click("Undo: Delete");
    assert_eq!(user.scene(), made);
}

#[test]
fn a_seesaw_is_drawn_and_tips() {
    let mut user = User::with_new_scene();
    user.click("Draw an outline")
        .click("Static")
        .click_at([-1.0, 0.0])
        .click_at([1.0, 0.0])
        .click_at([0.0, 1.5])
        .key(Key::Enter);
    user.key(Key::B).click("Dynamic").drag([-3.0, 1.25], [3.0, 1.75]).key(Key::C).drag([2.5, 3.0], [3.0, 3.0]);
    user.key(Key::J).click_at([0.0, 1.48]);
    let joint = &user.entity("Box").def().joints[0];
    assert!(matches!(joint.kind, JointKind::Revolute(_)) && joint.to.as_deref() == user.entity("Outline").id());
    user.key(Key::F5).wait(60);
    assert!(user.entity("Box").angle() < -5.0 && user.position("Box").distance(Vec2::new(0.0, 1.5)) < 0.01);
    user.click("Keep poses");
    assert!(!user.document().scene().is_playing() && user.entity("Box").angle() < -5.0);
    assert_eq!(user.press(Modifiers::COMMAND, Key::Z).entity("Box").angle(), 0.0);
}

const PAIR: &str = "
    {id: floor, transform: {position: [0, -0.5]}, colliders: [box: {size: [10, 1]}]},
    {id: crate, transform: {position: [2, 0.5]}, body: {type: dynamic}, colliders: [box: {size: [1, 1]}]}";

#[test]
fn the_hierarchy_reparents_disables_and_searches() {
    let (mut user, _folder) = User::with_scene(PAIR);
    user.drag_on_screen(PointerButton::Primary, user.row("crate"), user.row("floor"));
    assert_eq!(user.entity("crate").parent(), Some(user.entity("floor").handle()));
    assert_eq!(user.position("crate"), Vec2::new(2.0, 0.5));
    user.drag_on_screen(PointerButton::Primary, user.row("floor"), user.row("crate"));
    assert_eq!(user.entity("floor").parent(), None, "nothing goes below itself");

    assert!(!user.pick(&["floor"]).click("Edit").click("Disable").entity("crate").is_active());
    let is_listed = |user: &User, name| user.0.query_by_role_and_label(Role::TreeItem, name).is_some();
    assert!(!is_listed(user.click("Fold floor"), "crate"));
    assert!(is_listed(user.press(Modifiers::COMMAND, Key::F).type_text("RAT"), "crate"));
    assert!(!is_listed(user.fill("Search", "barrel"), "floor"));
    assert_eq!(user.0.state().tools.tool(), crate::tools::Tool::Select, "typing chooses no tool");
}

#[test]
fn a_long_hierarchy_lays_out_only_what_is_seen_and_scrolls_to_the_selection() {
    let crates: Vec<_> = (0..900)
        .map(|i| format!("{{id: c{i}, transform: {{position: [{}, {}]}}, sprite: {{}}}}", i % 30, i / 30))
        .collect();
    let (mut user, _folder) = User::with_scene(&crates.join(","));
    assert!(user.0.query_all_by_role(Role::TreeItem).count() < 80);
    user.click_at([20.0, 28.0]);
    assert!(user.0.ctx.content_rect().contains(user.row("c860")));
}

#[test]
fn the_clipboard_carries_entities_to_the_pointer() {
    let (mut user, _folder) = User::with_scene(PAIR);
    user.click_at([2.0, 0.5]).0.event(Event::Cut);
    let commands = &user.wait(1).0.output().platform_output.commands;
    let [OutputCommand::CopyText(text)] = &commands.clone()[..] else { panic!("nothing was copied") };
    user.0.hover_at(user.on_screen([-3.0, 2.0]));
    user.0.event(Event::Paste(text.clone()));
    assert_eq!(user.wait(1).position("crate"), Vec2::new(-3.0, 2.0));
    user.0.event(Event::Paste("hello".into()));
    user.wait(2).0.get_by_label_contains("only a scene's text can be pasted");
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> std::result::Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_drawing_is_added_as_one_step() {
    let (mut user, folder) = User::with_scene(PAIR);
    let path = folder.path().join("hill.svg");
    std::fs::write(&path, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 9H9L4 0z"/></svg>"#)
        .unwrap();
    user.0.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    let added = user.wait(3).document().single().unwrap();
    assert!(matches!(added.def().colliders[0].geometry, Geometry::Polygon(_)));
    assert_eq!(user.press(Modifiers::COMMAND, Key::Z).scene(), file(PAIR));
}

#[test]
fn an_id_is_typed_through_one_that_is_taken_and_joints_follow() {
    let (mut user, _folder) =
        User::with_scene(&format!("{PAIR}, {{id: lid, body: {{type: dynamic}}, joints: [weld: {{to: crate}}]}}"));
    user.click_row("crate").fill("Entity id", "floor2");
    assert_eq!(user.entity("lid").def().joints[0].to.as_deref(), Some("floor2"));
    assert_eq!(user.press(Modifiers::COMMAND, Key::Z).entity("lid").def().joints[0].to.as_deref(), Some("crate"));
}

#[test]
fn during_play_bodies_are_dragged_and_edited_and_the_timeline_remembers() {
    let (mut user, _folder) = User::with_scene(PAIR);
    let (from, to) = (user.on_screen([2.0, 0.5]), user.on_screen([-2.0, 2.0]));
    user.key(Key::F5).button(from, PointerButton::Primary, true).0.hover_at(to);
    assert!(user.wait(60).position("crate").distance(Vec2::new(-2.0, 2.0)) < 0.1);
    user.button(to, PointerButton::Primary, false).key(Key::Delete).fill("Body velocity y", "12").wait(60).key(Key::F5);
    let risen = user.position("crate");
    assert!(risen.y > 2.0, "Delete is for scripts, and the crate is thrown up: {risen}");

    let timeline = user.0.get_by_label("Timeline").rect();
    user.drag_on_screen(PointerButton::Primary, timeline.center(), timeline.left_center() - vec2(9.0, 0.0));
    assert_eq!(user.position("crate"), Vec2::new(2.0, 0.5));
    user.drag_on_screen(PointerButton::Primary, timeline.center(), timeline.right_center() + vec2(9.0, 0.0));
    assert_eq!(user.position("crate"), risen);
    assert_eq!(user.key(Key::F8).click("Discard").scene(), file(PAIR));
    assert!(!user.document().is_modified());
}

#[test]
fn play_is_seen_through_the_camera_and_stop_brings_the_view_back() {
    let (mut user, _folder) = User::with_scene("{id: eye, camera: {}, body: {type: kinematic, velocity: [6, 0]}}");
    let (before, center) = (user.on_screen([0.0; 2]), user.0.get_by_label("Viewport").rect().center());
    let eye = user.key(Key::F5).wait(30).key(Key::F5).position("eye");
    assert!(eye.x > 2.0 && user.on_screen(eye.into()).distance(center) < 0.01);
    assert_eq!(user.key(Key::F8).on_screen([0.0; 2]), before);
}

#[test]
fn a_scene_that_cannot_play_shows_the_entity_at_fault() {
    let (mut user, _folder) = User::with_scene(
        &PAIR.replace("[1, 1]}", "[1, 1]}, density: -1}").replace("[box: {size: [1, 1]", "[{box: {size: [1, 1]"),
    );
    user.click("Play");
    assert!(!user.document().scene().is_playing());
    assert_eq!(user.document().selected_names(), ["crate"]);
    user.0.get_by_label_contains("error:");
}

#[test]
fn the_view_zooms_about_the_pointer_pans_and_frames() {
    let (mut user, _folder) = User::with_scene(PAIR);
    let (spot, width) =
        (user.on_screen([2.0, 0.5]), |user: &User| user.on_screen([1.0, 0.0]).x - user.on_screen([0.0; 2]).x);
    let before = width(&user);
    user.0.hover_at(spot);
    user.0.event(Event::Zoom(2.0));
    assert!(user.wait(2).on_screen([2.0, 0.5]).distance(spot) < 0.01 && (width(&user) / before - 2.0).abs() < 1e-3);
    user.drag_on_screen(PointerButton::Middle, spot, spot - vec2(80.0, 40.0));
    assert!(user.on_screen([2.0, 0.5]).distance(spot - vec2(80.0, 40.0)) < 0.01);
    user.click_row("crate").key(Key::F);
    assert!(user.on_screen([2.0, 0.5]).distance(user.0.get_by_label("Viewport").rect().center()) < 0.01);
}

#[test]
fn a_context_menu_creates_where_it_was_opened_and_escape_gives_up_a_drag() {
    let mut user = User::with_new_scene();
    let spot = user.on_screen([2.0, 5.0]);
    user.drag_on_screen(PointerButton::Secondary, spot, spot).click("Dynamic circle");
    assert_eq!(user.position("Circle"), Vec2::new(2.0, 5.0));
    let away = user.on_screen([4.0, 5.0]);
    user.wait(40).button(spot, PointerButton::Primary, true).0.hover_at(away);
    assert_eq!(user.wait(1).position("Circle").x, 4.0);
    user.key(Key::Escape).button(away, PointerButton::Primary, false);
    assert_eq!((user.position("Circle").x, user.document().undo_label()), (2.0, Some("Create circle")));
    assert_eq!(user.key(Key::ArrowUp).position("Circle").y, 5.25);
}
