use fulcrum_render::Painter;
use fulcrum_scene::Folder;
use fulcrum2d::DebugFlags;

use crate::{CAMERA, extent, is_red, paint, scene};

fn ink(keys: &str) -> [usize; 4] {
    let text = format!("{{color: red, text: {{size: 3, {keys}}}}}");
    extent(&paint(&scene(&[CAMERA, &text]), DebugFlags::NONE), is_red)
}

#[test]
fn text_stands_on_its_baseline_and_is_aligned() {
    let [left, top, right, bottom] = ink("string: HH");
    assert!((50..55).contains(&left) && (27..32).contains(&top) && bottom == 49);
    let centered = ink("string: HH, align: center");
    assert!((centered[0] + centered[2]).abs_diff(99) <= 1);
    assert!(ink("string: HH, align: right")[2].abs_diff(99 - left) <= 1);
    assert_eq!(ink("string: HH, letter_spacing: 0.2")[2], right + 6);
    assert_eq!(ink(r#"string: "H\nH", line_spacing: 0.1"#)[3], bottom + 39);
}

#[test]
fn a_letter_is_drawn_by_a_system_font_or_else_named_in_a_warning() {
    let draw = |string: &str| {
        let mut painter = Painter::new(Folder::default());
        let list = painter.draw(&scene(&[&format!("{{text: {{string: {string}}}}}")]));
        (list.items[0].figure.clone(), painter.take_warnings())
    };
    // Unicode has assigned nothing here.
    let (missing, warnings) = draw("\u{50000}");
    assert!(warnings[0].message.contains('\u{50000}'));
    let (figure, warnings) = draw("北");
    assert_eq!(figure == missing, !warnings.is_empty());
}
