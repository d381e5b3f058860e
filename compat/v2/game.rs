//! A game on what the second release added to the other crates. This file never changes.

use fulcrum_render::View;
use fulcrum_scene::{Aftermath, Behavior, Entity, Folder, HookResult, Scene, SceneFile, Settings, Source};
use fulcrum2d::{Cut, QueryFilter};

/// Counts the hooks that it gets.
#[derive(Clone, Default)]
struct Ear([usize; 3]);

impl Behavior for Ear {
    fn on_cut(&mut self, _: &mut Scene, _: Entity, cut: &Aftermath) -> HookResult {
        self.0[0] += cut.pieces.len();
        Ok(())
    }

    fn on_contact_begin(&mut self, _: &mut Scene, _: Entity, _: Entity) -> HookResult {
        self.0[1] += 1;
        Ok(())
    }

    fn on_contact_end(&mut self, _: &mut Scene, _: Entity, _: Entity) -> HookResult {
        Ok(())
    }

    fn on_sleep(&mut self, _: &mut Scene, _: Entity) -> HookResult {
        Ok(())
    }

    fn on_paused(&mut self, _: &mut Scene, _: Entity, _: f32) -> HookResult {
        self.0[2] += 1;
        Ok(())
    }
}

pub fn main(path: &std::path::Path) -> Result<(), Box<dyn std::error::Error>> {
    let (mut file, folder) = (SceneFile::parse(&Source::read(path)?)?, Folder::of_file(path));
    assert!(file.expand_prefabs(&folder)?.is_empty());
    let mut scene = Scene::start(&file, &Settings::default())?;
    scene.set_folder(folder.clone());
    file.collapse_prefabs(&folder);
    assert!(file.entities.iter().any(|entity| entity.prefab.is_some()));

    let (log, hero) = (scene.find("log").ok_or("a log")?, scene.find("hero").ok_or("a hero")?);
    scene.set_behavior(log, Ear::default())?;
    scene.step()?;
    let halves = scene.cut(log, &Cut::slice([[-12.5, -1.0], [-12.5, 2.0]]))?.ok_or("a cut")?;
    assert!(halves.entity == log && !halves.is_destroyed);
    assert!(scene.cut_all(&Cut::slice([[0.0, 90.0], [1.0, 90.0]]), QueryFilter::default())?.is_empty());
    scene.step()?;
    assert_eq!(scene.cuts().filter(|cut| cut.entity == log).count(), 1);
    scene.step()?;
    scene.set_frozen(true);
    assert!(scene.is_frozen());
    scene.step()?;
    assert_eq!(scene.total_steps(), 4);
    assert!(matches!(scene.behavior_mut::<Ear>(log), Some(Ear([1, 1..=9, 1]))));

    scene.take_sounds();
    scene.play_sound(hero, "beep", 0.5, 2.0)?;
    let voices = scene.take_sounds();
    assert_eq!((voices[0].file.as_str(), voices[0].volume, voices[0].pitch), ("beep.wav", 0.25, 2.0));
    assert_eq!(scene.loops().len(), 1);
    scene.stop_sound(hero, "music")?;
    assert!(scene.loops().is_empty());
    assert!(scene.entity(hero).is_some_and(|hero| hero.is_animating() && hero.sprite_cell() < 4));
    assert!(View::through_camera(&scene, 1.6).is_some());
    scene.shift_origin([1.0, 0.0])?;

    scene.restart()?;
    scene.step()?;
    scene.load_scene("next")?;
    scene.step()?;
    assert_eq!(scene.level(), Some("next.scene.yaml"));
    scene.quit();
    assert!(scene.has_quit());
    Ok(())
}
