//! Sound files into samples. The decoders panic on some damaged files, such as a WAV whose rate is zero, and that must end
//! the sound and nothing else.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use rodio::{ChannelCount, Decoder, Sample, SampleRate, Source};

/// The most samples a second. Resampling reads them all, so a rate of billions would stall the mixer.
const MAX_RATE: u32 = 768_000;

/// A sound that is decoded as it plays.
pub struct Decoding {
    samples: Box<dyn Source + Send>,
    has_failed: bool,
}

impl Decoding {
    /// `None` if the bytes do not start as a sound does.
    pub fn new(bytes: Arc<[u8]>, repeats: bool) -> Option<Self> {
        let open = || -> Option<Box<dyn Source + Send>> {
            let file = Cursor::new(bytes);
            Some(if repeats { Box::new(Decoder::new_looped(file).ok()?) } else { Box::new(Decoder::new(file).ok()?) })
        };
        let samples = catch_unwind(open).ok()?.filter(|samples| samples.sample_rate().get() <= MAX_RATE)?;
        Some(Self { samples, has_failed: false })
    }
}

impl Iterator for Decoding {
    type Item = Sample;

    fn next(&mut self) -> Option<Sample> {
        if self.has_failed {
            return None;
        }
        catch_unwind(AssertUnwindSafe(|| self.samples.next())).inspect_err(|_| self.has_failed = true).ok()?
    }
}

impl Source for Decoding {
    fn current_span_len(&self) -> Option<usize> {
        if self.has_failed { Some(0) } else { self.samples.current_span_len() }
    }

    fn channels(&self) -> ChannelCount {
        self.samples.channels()
    }

    fn sample_rate(&self) -> SampleRate {
        self.samples.sample_rate()
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_that_cannot_be_played_is_refused() {
        let coin = fulcrum_scene::Example::named("platformer").unwrap().folder().read("platformer/coin.wav").unwrap();
        let opens =
            |rate: u32| Decoding::new([&coin[..24], &rate.to_le_bytes(), &coin[28..]].concat().into(), true).is_some();
        assert_eq!([0, 1, MAX_RATE, MAX_RATE + 1, u32::MAX].map(opens), [false, true, true, false, false]);
    }
}
