//! Pictures into an animated GIF.
//!
//! Each frame holds only the pixels that changed, with a palette of its own. The
//! commonest colors are kept exactly, so flat areas neither flicker nor leave trails,
//! as they do under a quantizer that is meant for photographs.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use crate::{Picture, Resolution};

type Rgb = [u8; 3];

/// The palette index that leaves a pixel as it was.
const UNCHANGED: u8 = 0;

/// Writes a looping GIF, one picture at a time.
pub struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    resolution: Resolution,
    /// The last picture; empty before the first.
    shown: Vec<Rgb>,
    /// A frame is held back until it is known how long it stays.
    pending: Option<Frame<'static>>,
    /// Time that is not yet in any frame's delay, in hundredths of a second.
    owed: f64,
}

impl<W: Write> GifWriter<W> {
    /// Starts a file.
    pub fn new(out: W, resolution: Resolution) -> io::Result<Self> {
        let mut encoder = Encoder::new(out, resolution.width(), resolution.height(), &[]).map_err(to_io)?;
        encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;
        Ok(Self { encoder, resolution, shown: Vec::new(), pending: None, owed: 0.0 })
    }

    /// Adds a picture, which stays for as long as the calls to [`GifWriter::hold`]
    /// after it say. It is an error if it has another resolution than the file.
    pub fn show(&mut self, picture: &Picture) -> io::Result<()> {
        if picture.resolution() != self.resolution {
            return Err(io::Error::other("the picture's resolution is not the GIF's"));
        }
        let pixels = picture.to_rgb();
        if let Some(frame) = difference(&self.shown, &pixels, self.resolution.width().into()) {
            self.flush()?;
            self.pending = Some(frame);
            self.shown = pixels;
        }
        Ok(())
    }

    /// Keeps the last picture on screen for this many more seconds.
    pub fn hold(&mut self, seconds: f64) {
        self.owed += 100.0 * seconds;
    }

    /// Ends the file.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        self.encoder.into_inner().map_err(to_io)
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some(mut frame) = self.pending.take() else { return Ok(()) };
        // Browsers play a shorter delay as a tenth of a second.
        frame.delay = (self.owed.round() as u16).max(2);
        self.owed = (self.owed - f64::from(frame.delay)).clamp(-1.0, 1.0);
        self.encoder.write_frame(&frame).map_err(to_io)
    }
}

fn to_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// The frame that turns `old` into `new`, or `None` if they are the same.
fn difference(old: &[Rgb], new: &[Rgb], width: usize) -> Option<Frame<'static>> {
    let changed: Vec<usize> = (0..new.len()).filter(|&i| old.get(i) != Some(&new[i])).collect();
    let (top, bottom) = (changed.first()? / width, changed.last()? / width);
    let left = changed.iter().map(|i| i % width).min()?;
    let right = changed.iter().map(|i| i % width).max()?;
    let (columns, rows) = (right - left + 1, bottom - top + 1);

    let runs = || changed.chunk_by(|&a, &b| new[a] == new[b]);
    let mut counts = HashMap::new();
    for run in runs() {
        *counts.entry(new[run[0]]).or_insert(0) += run.len();
    }
    let palette = palette(&counts);
    let nearest = |color| (1..palette.len()).min_by_key(|&i| distance(palette[i], color)).unwrap_or(0) as u8;
    let indices: HashMap<Rgb, u8> = counts.keys().map(|&color| (color, nearest(color))).collect();

    let mut buffer = vec![UNCHANGED; columns * rows];
    for run in runs() {
        let index = indices[&new[run[0]]];
        for i in run {
            buffer[(i / width - top) * columns + i % width - left] = index;
        }
    }
    Some(Frame {
        left: left as u16,
        top: top as u16,
        width: columns as u16,
        height: rows as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        palette: Some(palette.into_flattened()),
        buffer: buffer.into(),
        ..Frame::default()
    })
}

/// A slot for [`UNCHANGED`], then up to 255 colors: the commonest, and after them
/// each time the one that the palette so far serves worst.
fn palette(counts: &HashMap<Rgb, usize>) -> Vec<Rgb> {
    const COMMONEST: usize = 64;
    let mut colors: Vec<(Rgb, u64)> = counts.iter().map(|(&color, &count)| (color, count as u64)).collect();
    colors.sort_by_key(|&(color, count)| (Reverse(count), color));
    let mut errors = vec![u32::MAX; colors.len()];
    let mut palette = vec![[0; 3]];
    for slot in 0..colors.len().min(255) {
        let cost = |&i: &usize| u64::from(errors[i]) * colors[i].1;
        let next = if slot < COMMONEST { slot } else { (0..colors.len()).max_by_key(cost).unwrap_or(0) };
        let chosen = colors[next].0;
        palette.push(chosen);
        for (error, &(color, _)) in errors.iter_mut().zip(&colors) {
            *error = distance(color, chosen).min(*error);
        }
    }
    palette
}

fn distance(a: Rgb, b: Rgb) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}
