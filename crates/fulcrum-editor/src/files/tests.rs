use egui::{Event, Key, Modifiers, ViewportId};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fulcrum_render::{DrawList, View};
use fulcrum_scene::{Color, EntityDef, Image, Source};
use glam::Affine2;
use tempfile::{TempDir, tempdir};

use super::*;

#[derive(Default)]
struct Document {
    scene: SceneFile,
    saved: Option<SceneFile>,
}

impl Work for Document {
    fn scene(&self) -> SceneFile {
        self.scene.clone()
    }

    fn is_modified(&self) -> bool {
        self.saved.as_ref() != Some(&self.scene)
    }

    fn revision(&self) -> u64 {
        self.scene.entities.len() as u64
    }
}

struct Window(Harness<'static, (Files, Document, Console)>);

impl Window {
    fn new(home: &TempDir) -> Self {
        let show = |ui: &mut egui::Ui, (files, document, console): &mut (Files, Document, Console)| {
            files.guard_closing(ui.ctx());
            match files.update(ui.ctx(), document, console) {
                Some(Outcome::Opened { scene, modified }) => {
                    *document = Document { saved: (!modified).then(|| scene.clone()), scene };
                }
                Some(Outcome::Added(scene)) => document.scene.entities.extend(scene.entities),
                Some(Outcome::Saved) => document.saved = Some(document.scene()),
                _ => {}
            }
        };
        let desktop = Desktop { state_folder: Some(home.path().join("state")), system_dialogs: false };
        let document = Document { saved: Some(SceneFile::default()), ..Document::default() };
        let mut window = Self(Harness::new_ui_state(show, (Files::new(&desktop), document, Console::default())));
        window.settle();
        window
    }

    /// A window with a file of this name and text open, and one unsaved change.
    fn editing(home: &TempDir, name: &str, text: &str) -> (Self, PathBuf) {
        let path = home.path().join(name);
        fs::write(&path, text).unwrap();
        let mut window = Self::new(home);
        window.request(Request::Open(Some(path.clone())));
        window.0.state_mut().1.scene.entities.push(EntityDef::default());
        (window, path)
    }

    fn settle(&mut self) {
        self.0.run_steps(4);
    }

    fn request(&mut self, request: Request) {
        self.0.state_mut().0.request(request);
        self.settle();
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    fn enter_path(&mut self, path: impl AsRef<Path>) {
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(path.as_ref().display().to_string()));
        self.0.key_press(Key::Enter);
        self.settle();
    }

    fn says(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn files(&self) -> &Files {
        &self.0.state().0
    }

    fn document(&self) -> &Document {
        &self.0.state().1
    }
}

const SCENE: &str = "{fulcrum: 1, entities: [name: 地面]}";

fn read(path: impl AsRef<Path>) -> SceneFile {
    SceneFile::parse(&Source::read(path).unwrap()).unwrap()
}

#[test]
fn a_saved_scene_reads_back_and_is_remembered() {
    let home = tempdir().unwrap();
    let (mut window, path) = Window::editing(&home, "a.scene.yaml", SCENE);
    window.request(Request::Save);
    assert!(!window.files().is_busy() && !window.document().is_modified());
    assert_eq!(read(&path), window.document().scene);
    window.request(Request::SaveAs);
    window.enter_path("b");
    assert_eq!(window.files().name(), "b.scene.yaml");
    assert_eq!(Window::new(&home).files().recent(), [home.path().join("b.scene.yaml"), path]);
}

#[test]
fn an_imported_file_is_never_overwritten() {
    let home = tempdir().unwrap();
    let outline = "[[0, 0], [1, 0], [0, 1]]";
    let (mut window, path) = Window::editing(&home, "shape.json", outline);
    window.request(Request::Save);
    window.enter_path(&path);
    assert!(window.says("another format"));
    window.click("OK");
    window.request(Request::Save);
    window.click("Save");
    assert_eq!(fs::read_to_string(path).unwrap(), outline);
    assert_eq!(read(home.path().join("shape.scene.yaml")), window.document().scene);
}

#[test]
fn what_a_save_would_lose_is_asked_about_first() {
    for (opened, later, question) in
        [(SCENE, "{fulcrum: 1}", "changed on disk"), ("fulcrum: 1 # Mine", "fulcrum: 1 # Mine", "has comments")]
    {
        let home = tempdir().unwrap();
        let (mut window, path) = Window::editing(&home, "a.scene.yaml", opened);
        fs::write(&path, later).unwrap();
        window.request(Request::Save);
        assert!(window.says(question));
        window.click("Cancel");
        assert_eq!(fs::read_to_string(&path).unwrap(), later);
        window.request(Request::Save);
        window.click("Overwrite");
        assert_eq!(read(&path), window.document().scene);
        window.request(Request::Save);
        assert!(!window.files().is_busy());
    }
}

#[test]
fn closing_with_changes_waits_for_an_answer() {
    let home = tempdir().unwrap();
    let (mut window, path) = Window::editing(&home, "a.scene.yaml", SCENE);
    for (answer, quits) in [("Cancel", false), ("Save", true)] {
        window.0.input_mut().viewports.get_mut(&ViewportId::ROOT).unwrap().events.push(egui::ViewportEvent::Close);
        window.0.step();
        assert!(window.0.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose));
        window.settle();
        window.click(answer);
        assert_eq!(window.files().is_quitting, quits);
    }
    assert_eq!(read(path).entities.len(), 2);
}

#[test]
fn a_failed_save_or_open_loses_nothing() {
    let home = tempdir().unwrap();
    let (mut window, path) = Window::editing(&home, "a.scene.yaml", SCENE);
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    window.request(Request::Quit);
    window.click("Save");
    window.click("OK");
    window.request(Request::Open(Some(home.path().join("missing.yaml"))));
    window.click("Don't save");
    assert!(window.says("no such file"));
    assert!(!window.files().is_quitting && window.document().is_modified());
    assert_eq!(window.files().name(), "a.scene.yaml");
}

#[test]
fn unsaved_work_is_offered_after_a_crash_and_only_then() {
    let home = tempdir().unwrap();
    let (mut window, path) = Window::editing(&home, "a.scene.yaml", SCENE);
    // A step of the harness is a quarter of a second.
    window.0.run_steps(4 * autosave::DELAY as usize + 2);
    let copies = || fs::read_dir(home.path().join("state/recovery")).unwrap().map(|entry| entry.unwrap().path());
    let is_written = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        copies().any(|path| path.extension().is_some_and(|extension| extension == "yaml"))
    };
    assert!((0..6000).any(is_written));
    assert!(!Window::new(&home).files().is_busy(), "a living window's copy was offered");
    let scene = window.document().scene();
    drop(window);

    for answer in ["Later", "Recover"] {
        Window::new(&home).click(answer);
    }
    let mut window = Window::new(&home);
    window.click("Recover");
    assert!(window.document().scene == scene && window.document().is_modified());
    window.request(Request::Save);
    assert_eq!(read(path), scene);
    drop(window);
    assert!(!Window::new(&home).files().is_busy());
}

#[test]
fn images_are_still_found_after_adding_and_saving_elsewhere() {
    let home = tempdir().unwrap();
    let [art, out] = ["art", "out"].map(|name| home.path().join(name));
    [&art, &out].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    fs::write(art.join("hero.png"), "pixels").unwrap();
    fs::write(art.join("hero.yaml"), "{fulcrum: 1, entities: [sprite: {image: hero.png}]}").unwrap();
    let (mut window, _) = Window::editing(&home, "a.scene.yaml", SCENE);
    window.request(Request::Add(Some(art.join("hero.yaml"))));
    window.request(Request::SaveAs);
    window.enter_path(out.join("b"));
    window.request(Request::Save);

    let image = |scene: &SceneFile| scene.entities[2].sprite.clone().unwrap().image.unwrap();
    assert_eq!(image(&read(out.join("b.scene.yaml"))), "../art/hero.png");
    assert_eq!(window.files().folder().read(&image(&window.document().scene)).unwrap(), b"pixels");
}

#[test]
fn exports_are_written_in_the_background() {
    let home = tempdir().unwrap();
    let (mut window, _) = Window::editing(&home, "a.scene.yaml", SCENE);
    let view = View::new(Affine2::IDENTITY, 10.0);
    let frame = Subject::Frame { list: DrawList::new(Color::hex(0x102030), Vec::new()), view };
    let run = Subject::Run { scene: window.document().scene().into(), overlay: Default::default(), view };
    for subject in [frame, run] {
        window.request(Request::Export(Box::new(subject)));
        window.click("Choose a file…");
        window.click("Export");
        while window.files().is_busy() && !window.says("did not work") {
            std::thread::sleep(std::time::Duration::from_millis(10));
            window.0.step();
        }
    }
    let image = Image::decode("png", &fs::read(home.path().join("a.png")).unwrap()).unwrap();
    assert_eq!((image.width(), image.pixels()[20 * 1920 + 20]), (1920, [0x10, 0x20, 0x30, 0xff]));
    assert!(fs::read(home.path().join("a.gif")).unwrap().starts_with(b"GIF89a"));
}
