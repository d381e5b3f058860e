//! Plays a scene's sounds. Where there is no device, they are not heard and nothing else differs.

#[cfg(target_os = "linux")]
mod alsa;
mod decode;

use std::any::Any;
use std::collections::BTreeMap;

use std::num::NonZero;
use std::sync::Arc;

use fulcrum_scene::{Diagnostic, Folder, Scene, Voice};
use rodio::Player;
use rodio::mixer::{Mixer, MixerSource, mixer};

use crate::console::Console;
use decode::Decoding;

const CHANNELS: u16 = 2;
const RATE: u32 = 48_000;
/// More sounds at once than this cut the oldest short.
const MAX_VOICES: usize = 32;

/// Has a device play what it is given, until what this returns is dropped.
type Connect = fn(MixerSource) -> Option<Box<dyn Any>>;

pub struct Speaker {
    connect: Connect,
    /// It is opened for the first sound, and is then `Some(None)` if there is none.
    device: Option<Option<(Mixer, Box<dyn Any>)>>,
    /// `None` cannot be played, and that has been said.
    files: BTreeMap<String, Option<Arc<[u8]>>>,
    voices: Vec<Player>,
    loops: Vec<(String, Player)>,
    /// The scene's revision that the loops are for.
    revision: Option<u64>,
}

impl Default for Speaker {
    fn default() -> Self {
        Self::new(if cfg!(test) { |_| None } else { open_device })
    }
}

#[cfg(target_os = "linux")]
fn open_device(mut source: MixerSource) -> Option<Box<dyn Any>> {
    let fill = move |samples: &mut [f32]| samples.fill_with(|| source.next().unwrap_or(0.0).clamp(-1.0, 1.0));
    Some(Box::new(alsa::Output::open(fill)))
}

#[cfg(any(windows, target_os = "macos"))]
fn open_device(source: MixerSource) -> Option<Box<dyn Any>> {
    use rodio::source::{Source, Zero};
    let mut device = rodio::DeviceSinkBuilder::open_default_sink().ok()?;
    device.log_on_drop(false);
    // A mixer ends whenever nothing plays, and the device would then drop it.
    device.mixer().add(Zero::new(source.channels(), source.sample_rate()).mix(source));
    Some(Box::new(device))
}

#[cfg(not(any(target_os = "linux", windows, target_os = "macos")))]
fn open_device(_: MixerSource) -> Option<Box<dyn Any>> {
    None
}

/// The contents of a sound file, if they can be played.
fn load(folder: &Folder, name: &str) -> Result<Arc<[u8]>, Diagnostic> {
    let bytes: Arc<[u8]> = folder.read(name)?.into();
    let refuse = || Diagnostic::new(folder.label(name), "this is not a WAV, Ogg Vorbis or MP3 file that can be played");
    Decoding::new(bytes.clone(), false).map(|_| bytes).ok_or_else(refuse)
}

impl Speaker {
    fn new(connect: Connect) -> Self {
        Self { connect, device: None, files: BTreeMap::new(), voices: Vec::new(), loops: Vec::new(), revision: None }
    }

    /// Has each file read anew.
    pub fn forget_files(&mut self) {
        (self.files, self.loops, self.revision) = Default::default();
    }

    /// Call it in each frame. A scene that is stopped is silent, and one that is paused holds its loops.
    pub fn update(&mut self, scene: &mut Scene, console: &mut Console) {
        self.voices.retain(|voice| scene.is_playing() && !voice.empty());
        for voice in scene.take_sounds() {
            let player = self.start(&voice, false, scene.folder(), console);
            self.voices.extend(player);
        }
        self.voices.drain(..self.voices.len().saturating_sub(MAX_VOICES));

        let revision = scene.is_playing().then(|| scene.revision());
        if std::mem::replace(&mut self.revision, revision) != revision {
            // A loop of the same file goes on from one level to the next.
            let mut old = std::mem::take(&mut self.loops);
            for voice in scene.loops().into_iter().take(MAX_VOICES) {
                let kept = old.iter().position(|(file, _)| *file == voice.file).map(|index| old.remove(index).1);
                if let Some(player) = kept.or_else(|| self.start(&voice, true, scene.folder(), console)) {
                    tune(&player, &voice);
                    self.loops.push((voice.file, player));
                }
            }
        }
        self.loops.iter().for_each(|(_, player)| if scene.is_paused() { player.pause() } else { player.play() });
    }

    fn start(&mut self, voice: &Voice, repeats: bool, folder: &Folder, console: &mut Console) -> Option<Player> {
        let read = || load(folder, &voice.file).inspect_err(|error| console.warn(error)).ok();
        let bytes = self.files.entry(voice.file.clone()).or_insert_with(read).clone()?;
        let (mixer, _) = self
            .device
            .get_or_insert_with(|| {
                let (mixer, source) = mixer(NonZero::new(CHANNELS)?, NonZero::new(RATE)?);
                Some((mixer, (self.connect)(source)?))
            })
            .as_ref()?;
        let player = Player::connect_new(mixer);
        tune(&player, voice);
        player.append(Decoding::new(bytes, repeats)?);
        Some(player)
    }
}

fn tune(player: &Player, voice: &Voice) {
    player.set_volume(voice.volume);
    player.set_speed(voice.pitch);
}

#[cfg(test)]
mod tests {
    use fulcrum_scene::Example;

    use super::*;
    use crate::document::tests::file;

    /// The loudest sample of the next seconds.
    fn peak(speaker: &mut Speaker, seconds: f32) -> f32 {
        let source = speaker.device.as_mut().unwrap().as_mut().unwrap().1.downcast_mut::<MixerSource>().unwrap();
        let mut samples = vec![0.0; (seconds * 2.0 * RATE as f32) as usize];
        samples.fill_with(|| source.next().unwrap_or(0.0));
        samples.into_iter().map(f32::abs).fold(0.0, f32::max)
    }

    #[test]
    fn a_sound_is_heard_once_a_loop_until_it_is_stopped_and_a_bad_file_is_named_once() {
        let coin = Example::named("platformer").unwrap().folder().read("platformer/coin.wav").unwrap();
        // Its rate is zero.
        let bad = [&coin[..24], &[0; 4], &coin[28..]].concat();
        let folder = Folder::in_memory([("coin.wav", coin), ("bad.wav", bad)]);
        let sounds = "[file: coin.wav, file: bad.wav, {file: coin.wav, name: hum, loop: true, playing: false}]";
        let mut scene = crate::playback::start(&file(&format!("{{id: a, sounds: {sounds}}}")), &folder).unwrap();
        let (mut speaker, mut console) = (Speaker::new(|source| Some(Box::new(source))), Console::default());
        let entity = scene.find("a").unwrap();
        let mut listen = |scene: &mut Scene| {
            speaker.update(scene, &mut console);
            [peak(&mut speaker, 2.0), peak(&mut speaker, 2.0)]
        };
        ["coin", "bad", "bad"].into_iter().for_each(|name| scene.play_sound(entity, name, 1.0, 1.0).unwrap());
        let [loud, after] = listen(&mut scene);
        scene.play_sound(entity, "coin", 0.5, 1.0).unwrap();
        assert!(loud > 0.1 && after == 0.0 && (listen(&mut scene)[0] / loud - 0.5).abs() < 0.05);
        scene.play_sound(entity, "hum", 1.0, 1.0).unwrap();
        assert!(listen(&mut scene)[1] > 0.1);
        scene.set_paused(true);
        assert_eq!(listen(&mut scene)[1], 0.0);
        scene.set_paused(false);
        assert!(listen(&mut scene)[1] > 0.1);
        scene.set_enabled(entity, false).unwrap();
        assert_eq!(listen(&mut scene)[1], 0.0);
        assert_eq!(
            Vec::from_iter(console.lines().map(|line| (line.text.contains("bad.wav"), line.count))),
            [(true, 1)]
        );
    }
}
