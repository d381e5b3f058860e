//! The colors, type sizes and spacing of every window.
//!
//! Text that the built-in font lacks, such as Chinese and Japanese, is set in a system font,
//! which eframe looks up when such a character first appears.

use egui::style::{HandleShape, ScrollStyle, Selection, WidgetVisuals};
use egui::{Color32, Context, CornerRadius, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme, vec2};

const fn hex(rgb: u32) -> Color32 {
    let [_, r, g, b] = rgb.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

/// Behind fields, plots and the gallery.
pub const WELL: Color32 = hex(0x141821);
pub const PANEL: Color32 = hex(0x1e232e);
/// A group of things that stands out from a panel.
pub const CARD: Color32 = hex(0x262c39);
pub const CONTROL: Color32 = hex(0x323a4a);
pub const LINE: Color32 = hex(0x343c4d);
pub const TEXT: Color32 = hex(0xdfe4ee);
pub const STRONG: Color32 = hex(0xffffff);
pub const WEAK: Color32 = hex(0x98a3b8);
/// What is selected or has the focus.
pub const ACCENT: Color32 = hex(0x62a8f0);
/// The accent, dark enough to carry text.
pub const ACCENT_FILL: Color32 = hex(0x2f5f96);
/// The name of an instance.
pub const PREFAB: Color32 = hex(0xa9d3ff);
pub const RUNNING: Color32 = hex(0x5cc9a7);
pub const WARNING: Color32 = hex(0xf0c36a);
pub const ERROR: Color32 = hex(0xff8a85);
/// The layers of a plot.
pub const SERIES: [Color32; 7] =
    [hex(0x5fa8e8), hex(0x4fb99f), hex(0xf2a65a), hex(0xe86a6a), hex(0xc58fe0), hex(0xe8d06a), hex(0x8fce6b)];

/// Gives a context the look.
pub fn install(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, |style| {
        set_measures(style);
        set_colors(style);
    });
}

/// A scene's color as egui's.
pub fn color(color: fulcrum_scene::Color) -> Color32 {
    Color32::from_rgba_unmultiplied(color.r, color.g, color.b, color.a)
}

fn set_measures(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Heading, FontId::proportional(18.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(36.0, 22.0);
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(6);
    spacing.indent = 14.0;
    spacing.tooltip_width = 320.0;
    spacing.combo_height = 360.0;
    spacing.scroll = ScrollStyle::thin();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
}

fn set_colors(style: &mut Style) {
    let visuals = &mut style.visuals;
    let widget = |fill, edge, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: edge,
        corner_radius: CornerRadius::same(4),
        fg_stroke: Stroke::new(1.2, text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(PANEL, Stroke::new(1.0, LINE), TEXT);
    visuals.widgets.inactive = widget(CONTROL, Stroke::NONE, TEXT);
    visuals.widgets.hovered = widget(hex(0x404a5e), Stroke::NONE, STRONG);
    visuals.widgets.active = widget(ACCENT_FILL, Stroke::NONE, STRONG);
    visuals.widgets.open = widget(hex(0x404a5e), Stroke::NONE, STRONG);
    visuals.selection = Selection { bg_fill: ACCENT_FILL, stroke: Stroke::new(1.0, STRONG) };
    visuals.weak_text_color = Some(WEAK);
    visuals.hyperlink_color = ACCENT;
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.panel_fill = PANEL;
    visuals.faint_bg_color = CARD;
    visuals.extreme_bg_color = WELL;
    visuals.window_fill = CARD;
    visuals.window_stroke = Stroke::new(1.0, CONTROL);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.menu_corner_radius = CornerRadius::same(6);
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(90) };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals.indent_has_left_vline = false;
}
