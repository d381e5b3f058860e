//! Sound on Linux. ALSA is loaded at run time, so it is needed neither to build nor to play. PipeWire and PulseAudio
//! serve as its default device.

#![allow(unsafe_code, reason = "it calls a C library")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use libloading::Library;

use super::{CHANNELS, RATE};

/// Frames in each write, and how far ahead the device is kept.
const BLOCK: usize = 480;
const LATENCY: Duration = Duration::from_millis(50);
/// From `alsa/pcm.h`.
const PLAYBACK: c_int = 0;
const FLOAT: c_int = if cfg!(target_endian = "little") { 14 } else { 15 };
const INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;

/// It plays for as long as this lives.
pub struct Output(#[expect(dead_code, reason = "the thread counts its holders")] Arc<()>);

impl Output {
    /// Opening a device can take a while, so that is done on the thread that feeds it.
    pub fn open(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Self {
        let own = Arc::new(());
        let (holders, began) = (Arc::downgrade(&own), Instant::now());
        let (mut block, mut blocks) = ([0.0; BLOCK * CHANNELS as usize], 0);
        let mut next = move |write: &mut dyn FnMut(&[f32]) -> bool| {
            // A device that takes anything at once, or none at all, must not make sounds race.
            let due = began + Duration::from_secs(blocks * BLOCK as u64) / RATE * 9 / 10;
            thread::sleep(due.saturating_duration_since(Instant::now() + 2 * LATENCY));
            blocks += 1;
            fill(&mut block);
            holders.strong_count() > 0 && write(&block)
        };
        thread::spawn(move || {
            play(&mut next);
            while next(&mut |_| true) {}
        });
        Self(own)
    }
}

/// Hands blocks to a writer until that fails, or there are no more.
type Feed<'a> = dyn FnMut(&mut dyn FnMut(&[f32]) -> bool) -> bool + 'a;

extern "C" fn say_nothing() {}

fn play(next: &mut Feed) -> Option<()> {
    // SAFETY: the signatures are those of `alsa/pcm.h` and `alsa/error.h`; a handler may ignore its arguments, which its
    // caller removes. The device is used only between its opening and its closing, and each block has the frames that it is said to.
    unsafe {
        // ALSA's plugins may leave threads behind, so it is never unloaded.
        let alsa = Box::leak(Box::new(Library::new("libasound.so.2").ok()?));
        let set_handler =
            alsa.get::<unsafe extern "C" fn(extern "C" fn()) -> c_int>(b"snd_lib_error_set_handler").ok()?;
        let open =
            alsa.get::<unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int>(b"snd_pcm_open").ok()?;
        type SetParams = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        let set_params = alsa.get::<SetParams>(b"snd_pcm_set_params").ok()?;
        let write = alsa.get::<unsafe extern "C" fn(Pcm, *const f32, c_ulong) -> c_long>(b"snd_pcm_writei").ok()?;
        let recover = alsa.get::<unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int>(b"snd_pcm_recover").ok()?;
        let close = alsa.get::<unsafe extern "C" fn(Pcm) -> c_int>(b"snd_pcm_close").ok()?;

        let mut pcm = std::ptr::null_mut();
        set_handler(say_nothing);
        (open(&raw mut pcm, c"default".as_ptr(), PLAYBACK, 0) == 0).then_some(())?;
        if set_params(pcm, FLOAT, INTERLEAVED, CHANNELS.into(), RATE, 1, LATENCY.as_micros() as c_uint) == 0 {
            while next(&mut |block| {
                let written = write(pcm, block.as_ptr(), BLOCK as c_ulong);
                written >= 0 || recover(pcm, written as c_int, 1) == 0
            }) {}
        }
        close(pcm);
    }
    Some(())
}
