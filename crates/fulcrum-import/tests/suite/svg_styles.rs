//! CSS in drawings, which must give the shapes that a browser shows.

use fulcrum_import::{Imported, Options, read_scene};
use fulcrum_scene::SceneFile;

use crate::tiled::boxes;
use crate::{assert_warns, source};

fn scene(content: &str) -> Imported<SceneFile> {
    let text = format!(r#"<svg width="500" height="500"><circle cx="900" r="9"/>{content}</svg>"#);
    read_scene(&source(&text), &Options::default()).unwrap()
}

fn bar(attributes: &str) -> String {
    format!(r#"<rect id="a" width="200" height="20" {attributes}/>"#)
}

#[track_caller]
fn assert_alike(styled: &Imported<SceneFile>, plain: &str) {
    let [a, b] = [&styled.value, &scene(plain).value].map(|file| boxes(file).concat());
    assert!(a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| (a - b).abs() < 1e-4), "{plain}: {a:?} and {b:?}");
}

#[test]
fn css_transforms_are_those_of_the_attribute() {
    for (css, attribute) in [
        ("transform: translate(100px, 50px) rotate(30deg)", "translate(100,50) rotate(30)"),
        ("TRANSFORM: translateX(1in) translateY(0) Rotate(0.25TURN)", "translate(96) rotate(90)"),
        ("transform: translate3d(2.54cm, 72pt, 0) scale(50%, 2)", "translate(96 96) scale(0.5 2)"),
        ("transform: skew(45deg, 0) scaleY(3) rotateZ(100grad)", "skewX(45) scale(1 3) rotate(90)"),
        ("transform: matrix(1, 0, 1, 2, 3, 4)", "matrix(1 0 1 2 3 4)"),
        (
            "transform: scaleX(2); scale: 1 3; rotate: 1rad; translate: 5px 6px",
            "translate(5 6) rotate(57.29578) scale(2 3)",
        ),
        ("transform: rotate(30deg); transform-origin: 100px 10px", "rotate(30 100 10)"),
        ("transform: none", ""),
    ] {
        let inline = bar(&format!(r#"transform="scale(9)" style="{css}""#));
        let sheet = format!("<style>/* {{ */ #a {{ {css} }} rect {{ transform: scale(7) }}</style>{}", bar(""));
        for styled in [inline, sheet].map(|content| scene(&content)) {
            assert_eq!(styled.warnings, [], "{css}");
            assert_alike(&styled, &bar(&format!(r#"transform="{attribute}""#)));
        }
    }
}

#[test]
fn geometry_and_words_are_read_as_a_browser_does() {
    let line = r#"stroke="black" d="M0 0 L200 200 L400 0""#;
    for (styled, plain) in [
        (r#"<circle style="cx:100px;cy:100px;r:40px"/>"#.into(), r#"<circle cx="100" cy="100" r="40"/>"#.into()),
        (bar(r#"style="x: 10%; width: 1IN; r: 5px""#), r#"<rect id="a" x="50" width="96" height="20"/>"#.into()),
        (r#"<path style="d: path('M0 0h90v90z')"/>"#.into(), r#"<path d="M0 0h90v90z"/>"#.into()),
        (format!("<style>rect {{ y: 70px !important }}</style>{}", bar(r#"style="y: 5px""#)), bar(r#"y="70""#)),
        (bar(r#"display="NONE""#), String::new()),
        (bar(r#"style="Visibility: Hidden""#), String::new()),
        (bar(r#"fill="CurrentColor" color="Transparent""#), String::new()),
        (format!(r#"<path fill=" None " {line}/>"#), format!(r#"<path fill="none" {line}/>"#)),
        (
            format!(r#"<g style="FILL:NONE"><path fill="Inherit" {line}/></g>"#),
            format!(r#"<path fill="none" {line}/>"#),
        ),
    ] {
        let (styled, plain): (String, String) = (styled, plain);
        assert_eq!(scene(&styled).warnings, [], "{styled}");
        assert_eq!(scene(&styled).value, scene(&plain).value, "{styled}");
    }
}

#[test]
fn what_is_not_read_is_named_and_the_rest_stands() {
    for (content, warning) in [
        (bar(r#"style="transform: rotate(30)""#), "invalid `transform`"),
        (bar(r#"style="transform: translate(50%)""#), "`transform` of a `rect` was ignored"),
        (bar(r#"style="width: calc(1px + 2px)""#), "`width` of a `rect` was ignored"),
        (bar(r#"fill="blurple""#), "invalid `fill`"),
        (bar(r#"style="fill: var(--ink)""#), "became gray"),
        (bar(r#"style="transform-box: fill-box; scale: 1""#), "`transform-box`"),
        (format!(r##"{}<use href="#gone"/>"##, bar("")), "`#gone`, which is not there"),
        (bar("") + "<use/>", "no `href`"),
        (bar("") + "<style>@media print { rect { x: 9px } }</style>", "`@media print`"),
        (bar("") + "<style>rect:nth-child(7) { x: 9px }</style>", "nth-child"),
        (bar("") + r##"<set href="#a" attributeName="x" to="9" begin="9s"/>"##, "animation"),
    ]
    .map(|(content, warning): (String, _)| (scene(&content), warning))
    {
        assert_warns(&content, warning);
        assert_eq!(content.warnings.len(), 1);
        assert_alike(&content, &bar(""));
    }
}
