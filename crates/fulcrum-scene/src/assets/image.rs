//! Image files into pixels.

use std::error::Error;
use std::fmt;
use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, Limits};

use crate::{Color, Diagnostic};

/// A decoded image: sRGB with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// The most pixels along either side.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most pixels in all: those of a square with sides of 8,192.
    pub const MAX_PIXELS: u32 = 1 << 26;

    /// An image of the red, green, blue and opacity that `pixel` gives for each column and row.
    /// `None` if it would be empty or over the limits.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Option<Self> {
        check_size(width, height).ok()?;
        Some(Self { width, height, pixels: (0..width * height).map(|i| pixel(i % width, i / width)).collect() })
    }

    /// Whether `bytes` start as an image of a format that is read.
    #[doc(hidden)]
    pub fn is_image(bytes: &[u8]) -> bool {
        image::guess_format(bytes).is_ok_and(|format| format.reading_enabled())
    }

    /// Decodes a PNG, JPEG, GIF or BMP file, the way up that its Exif data asks for. Of an animation, it takes the first
    /// frame. `name` is what messages call it.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let decode = || -> Result<Self, Box<dyn Error>> {
            let (decoder, orientation) = open(bytes)?;
            let mut image = DynamicImage::from_decoder(decoder)?;
            image.apply_orientation(orientation);
            let image = image.into_rgba8();
            Ok(Self { width: image.width(), height: image.height(), pixels: image.as_chunks().0.to_vec() })
        };
        if !Self::is_image(bytes) {
            return Err(Diagnostic::new(name, "this is not a PNG, JPEG, GIF or BMP image"));
        }
        decode()
            .map_err(|error| Diagnostic::new(name, format!("cannot read the image: {}", error.to_string().trim_end())))
    }

    /// The width and the height that [`Image::decode`] would give, from the file's header alone.
    #[doc(hidden)]
    pub fn measure(bytes: &[u8]) -> Option<[u32; 2]> {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let (decoder, orientation) = open(bytes).ok()?;
        let (width, height) = decoder.dimensions();
        let is_on_its_side = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        Some(if is_on_its_side { [height, width] } else { [width, height] })
    }

    /// A copy in which the pixels that [`Sprite::color_key`](crate::Sprite::color_key) names are transparent.
    #[doc(hidden)]
    pub fn keyed(&self, key: Color) -> Self {
        let clear = |&pixel: &[u8; 4]| if pixel[..3] == [key.r, key.g, key.b] { [0; 4] } else { pixel };
        Self { pixels: self.pixels.iter().map(clear).collect(), ..*self }
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green, blue and opacity of each pixel, in rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} x {})", self.width, self.height)
    }
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    let sides = 1..=Image::MAX_SIDE;
    if sides.contains(&width) && sides.contains(&height) && width * height <= Image::MAX_PIXELS {
        return Ok(());
    }
    let (side, all) = (Image::MAX_SIDE, Image::MAX_PIXELS);
    Err(format!("it is {width} x {height} pixels, and the limits are {side} along a side and {all} in all"))
}

/// Reads a file's header.
fn open(bytes: &[u8]) -> Result<(impl ImageDecoder, Orientation), Box<dyn Error>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes)?);
    let mut limits = Limits::default();
    // Twice the largest image, at eight bytes a pixel.
    limits.max_alloc = Some(16 * u64::from(Image::MAX_PIXELS));
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation()?;
    Ok((decoder, orientation))
}
