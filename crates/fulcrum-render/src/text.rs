//! Text as filled outlines, so that every back end draws it alike.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use fontdb::{Database, Style};
use fulcrum_scene::{Diagnostic, Text, TextAlign};
use fulcrum2d::{FillRule, Outline};
use glam::{Affine2, Vec2};
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathElement};
use harfrust::{Buffer, Font, GlyphId, ShapeOptions, ShaperFont};
use kurbo::{PathEl, Point};
use read_fonts::{FontRef, TableProvider};

use crate::{Figure, Item};

/// From one baseline to the next, in ems.
const LINE_HEIGHT: f32 = 1.2;
/// How far a glyph's lines may stray from its curves, in ems.
const FLATNESS: f64 = 0.001;

/// The bundled font, and those of the system that were needed for letters that it lacks.
pub(crate) struct Fonts {
    faces: Vec<Font>,
    /// Letters that no font has.
    missing: Vec<char>,
    /// How many of them have been warned of.
    reported: usize,
    /// By face and glyph, one em to the unit. `None` is blank.
    glyphs: BTreeMap<(usize, u32), Option<Arc<Figure>>>,
}

impl Default for Fonts {
    fn default() -> Self {
        let bundled = Font::new(epaint_default_fonts::UBUNTU_LIGHT, 0).expect("the bundled font is sound");
        Self { faces: vec![bundled], missing: Vec::new(), reported: 0, glyphs: BTreeMap::new() }
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fonts").field("missing", &self.missing).finish_non_exhaustive()
    }
}

impl Fonts {
    /// One item for each glyph, in the entity's frame and with no color. `meter` is in the entity's units.
    pub fn lay_out(&mut self, text: &Text, meter: f32) -> Vec<Item> {
        let size = Vec2::splat(text.size.unwrap_or(meter));
        let frame = Affine2::from_scale_angle_translation(size, 0.0, text.offset.into());
        let mut items = Vec::new();
        for (number, line) in text.string.lines().enumerate() {
            let (glyphs, width) = self.shape_line(line, text.letter_spacing);
            let left = match text.align {
                TextAlign::Center => -width / 2.0,
                TextAlign::Right => -width,
                _ => 0.0,
            };
            let start = Vec2::new(left, -(LINE_HEIGHT + text.line_spacing) * number as f32);
            items.extend(glyphs.into_iter().map(|glyph| glyph.placed(frame * Affine2::from_translation(start))));
        }
        items
    }

    /// Names the letters since the last call that no font has.
    pub fn take_warning(&mut self) -> Option<Diagnostic> {
        let letters: String = self.missing[self.reported..].iter().collect();
        self.reported = self.missing.len();
        (!letters.is_empty()).then(|| Diagnostic::new("text", format!("no font here has `{letters}`; boxes are drawn")))
    }

    /// A line's glyphs and its width, in ems.
    fn shape_line(&mut self, line: &str, spacing: f32) -> (Vec<Item>, f32) {
        let mut runs: Vec<(usize, String)> = Vec::new();
        for letter in line.replace('\t', "    ").chars().filter(|letter| !letter.is_control()) {
            match runs.last_mut() {
                // Spaces and marks stay with their word, which may run from right to left.
                Some((face, run)) if !letter.is_alphanumeric() && has(&self.faces[*face], letter) => run.push(letter),
                last => match (last, self.face_for(letter)) {
                    (Some((last_face, run)), face) if face == *last_face => run.push(letter),
                    (_, face) => runs.push((face, letter.into())),
                },
            }
        }
        let (mut items, mut pen) = (Vec::new(), 0.0);
        for (face, run) in runs {
            let font = &self.faces[face];
            let mut buffer = Buffer::new();
            buffer.push_str(&run);
            buffer.guess_segment_properties();
            if harfrust::shape(&ShaperFont::new(font), &mut buffer, ShapeOptions::new()).is_err() {
                continue;
            }
            let ems = |units: i32| units as f32 / f32::from(font.units_per_em());
            for (info, at) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
                let figure = self.glyphs.entry((face, info.glyph_id)).or_insert_with(|| outline(font, info.glyph_id));
                let pose = Affine2::from_translation(Vec2::new(pen + ems(at.x_offset), ems(at.y_offset)));
                items.extend(figure.clone().map(|figure| Item::new(figure).placed(pose)));
                pen += ems(at.x_advance) + if at.x_advance == 0 { 0.0 } else { spacing };
            }
        }
        (items, pen - spacing)
    }

    /// The first face that has `letter`, or else the bundled one, which draws a box.
    fn face_for(&mut self, letter: char) -> usize {
        if let Some(face) = self.faces.iter().position(|font| has(font, letter)) {
            return face;
        }
        if !self.missing.contains(&letter) {
            match system_font(letter) {
                Some(font) => {
                    self.faces.push(font);
                    return self.faces.len() - 1;
                }
                None => self.missing.push(letter),
            }
        }
        0
    }
}

/// Whether text with this letter needs no font of the system's.
#[doc(hidden)]
pub fn is_built_in(letter: char) -> bool {
    static BUNDLED: LazyLock<Option<FontRef>> = LazyLock::new(|| FontRef::new(epaint_default_fonts::UBUNTU_LIGHT).ok());
    letter.is_ascii() || BUNDLED.as_ref().and_then(|font| font.cmap().ok()?.map_codepoint(letter)).is_some()
}

fn has(font: &Font, letter: char) -> bool {
    font.charmap().map_unicode(letter).is_some_and(|glyph| font.outline_glyphs().get(glyph).is_some())
}

/// The plainest of the system's fonts that has `letter`.
fn system_font(letter: char) -> Option<Font> {
    static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
        let mut database = Database::new();
        database.load_system_fonts();
        database
    });
    let mut faces: Vec<_> = SYSTEM.faces().collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        let is_sans = ["Sans", "Gothic", "Hei", "PingFang"].iter().any(|word| name.contains(word));
        (face.style != Style::Normal, face.weight.0.abs_diff(400), face.monospaced, !is_sans, name)
    });
    let load = |bytes: &[u8], index| {
        // A look at the character map spares copying every font that lacks the letter.
        FontRef::from_index(bytes, index).ok()?.cmap().ok()?.map_codepoint(letter)?;
        Font::new(bytes.to_vec(), index).filter(|font| has(font, letter))
    };
    faces.into_iter().find_map(|face| SYSTEM.with_face_data(face.id, load)?)
}

fn outline(font: &Font, glyph: u32) -> Option<Arc<Figure>> {
    let mut path = Vec::new();
    let glyph = font.outline_glyphs().get(GlyphId::new(glyph))?;
    glyph.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut path).ok()?;
    let em = f64::from(font.units_per_em());
    let point = |x: f32, y: f32| Point::new(f64::from(x) / em, f64::from(y) / em);
    let curves = path.into_iter().map(|element| match element {
        PathElement::MoveTo { x, y } => PathEl::MoveTo(point(x, y)),
        PathElement::LineTo { x, y } => PathEl::LineTo(point(x, y)),
        PathElement::QuadTo { cx0, cy0, x, y } => PathEl::QuadTo(point(cx0, cy0), point(x, y)),
        PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
            PathEl::CurveTo(point(cx0, cy0), point(cx1, cy1), point(x, y))
        }
        PathElement::Close => PathEl::ClosePath,
    });
    let mut rings: Vec<Vec<Vec2>> = Vec::new();
    kurbo::flatten(curves, FLATNESS, |element| {
        if let PathEl::MoveTo(_) = element {
            rings.push(Vec::new());
        }
        if let (Some(ring), Some(end)) = (rings.last_mut(), element.end_point()) {
            ring.push(Vec2::new(end.x as f32, end.y as f32));
        }
    });
    // A glyph's strokes may overlap, where the even-odd rule of a figure would leave a hole.
    Some(Arc::new(Figure::of_outline(&Outline::with_fill_rule(rings, FillRule::NonZero).ok()?)))
}
