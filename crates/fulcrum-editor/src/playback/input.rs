//! From the window's events to scripts' input.

use std::collections::BTreeMap;

use egui::{Context, Event, Modifiers, PointerButton};
use fulcrum_scene::{InputQueue, Key};

use super::Viewport;
use crate::canvas;

/// What each key that is down meant when it was pressed. With Shift, it may come up as another.
#[derive(Default)]
pub struct Held(BTreeMap<egui::Key, Option<Key>>);

impl Held {
    /// A digit goes by its place, since on many layouts it shares that with a sign. Any other key goes by the layout.
    fn meaning(&mut self, key: egui::Key, place: Option<egui::Key>, is_down: bool) -> Option<Key> {
        let by_place = place.and_then(scene_key);
        let now = by_place.filter(|key| key.name().parse::<u8>().is_ok()).or(scene_key(key)).or(by_place);
        match place {
            Some(place) if is_down => *self.0.entry(place).or_insert(now),
            Some(place) => self.0.remove(&place).unwrap_or(now),
            None => now,
        }
    }
}

/// Queues this frame's events. Clicks count only over the scene, and keys only while no text
/// field or dialog has them. Whatever comes up always counts, so that nothing sticks.
pub fn collect(ctx: &Context, viewport: &Viewport, held: &mut Held, queue: &mut InputQueue) {
    let has_keys = !ctx.text_edit_focused() && ctx.memory(|memory| memory.top_modal_layer().is_none());
    let response = viewport.response;
    let has_pointer = response.contains_pointer() || response.is_pointer_button_down_on();
    let to_scene = viewport.to_screen.inverse();
    let place = |queue: &mut InputQueue, at| queue.move_pointer(to_scene.transform_point2(canvas::vector(at)));
    ctx.input(|input| {
        // The raw events, since a shortcut may have taken a key out of the others.
        for event in &input.raw.events {
            match *event {
                Event::Key { key, physical_key, pressed, modifiers, .. } => {
                    // A whole chord can come and go within one frame.
                    set_modifiers(queue, modifiers, has_keys);
                    let known = held.meaning(key, physical_key, pressed);
                    set(queue, known, pressed, has_keys);
                }
                Event::PointerButton { pos, button, pressed, .. } => {
                    let is_on_scene = has_pointer && response.rect.contains(pos);
                    if is_on_scene {
                        place(queue, pos);
                    }
                    set(queue, scene_button(button), pressed, is_on_scene);
                }
                Event::WindowFocused(false) => {
                    held.0.clear();
                    queue.release_all();
                }
                _ => {}
            }
        }
        set_modifiers(queue, input.modifiers, has_keys);
        // In every frame, since the view may move under a pointer that is still.
        input.pointer.latest_pos().filter(|_| has_pointer).into_iter().for_each(|at| place(queue, at));
    });
}

fn set_modifiers(queue: &mut InputQueue, keys: Modifiers, may_press: bool) {
    for (name, is_down) in [("shift", keys.shift), ("control", keys.ctrl), ("alt", keys.alt)] {
        set(queue, Key::named(name), is_down, may_press);
    }
}

fn set(queue: &mut InputQueue, key: Option<Key>, is_down: bool, may_press: bool) {
    match key {
        Some(key) if !is_down => queue.release(key),
        Some(key) if may_press => queue.press(key),
        _ => {}
    }
}

fn scene_key(key: egui::Key) -> Option<Key> {
    Key::named(match key {
        egui::Key::PageUp => "page_up",
        egui::Key::PageDown => "page_down",
        egui::Key::OpenBracket => "left_bracket",
        egui::Key::CloseBracket => "right_bracket",
        key => key.name(),
    })
}

fn scene_button(button: PointerButton) -> Option<Key> {
    Key::named(match button {
        PointerButton::Primary => "mouse_left",
        PointerButton::Secondary => "mouse_right",
        PointerButton::Middle => "mouse_middle",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_comes_up_as_what_it_went_down_as() {
        use egui::Key::{Minus, Num7, Semicolon, Slash, Y, Z};
        let mut held = Held::default();
        // On a German layout: the place, what it gives alone and with Shift, and the name for scripts.
        for (place, plain, shifted, name) in
            [(Num7, Num7, Slash, "7"), (Y, Z, Z, "z"), (Slash, Minus, Semicolon, "minus")]
        {
            let seen = [(plain, true), (shifted, true), (shifted, false)]
                .map(|(key, is_down)| held.meaning(key, Some(place), is_down));
            assert_eq!(seen, [Key::named(name); 3]);
        }
        assert_eq!(held.meaning(Slash, Some(Num7), true), Key::named("7"));
    }

    #[test]
    fn every_key_of_scripts_can_be_pressed() {
        let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle].map(scene_button);
        let reached: Vec<Key> = egui::Key::ALL.iter().map(|&key| scene_key(key)).chain(buttons).flatten().collect();
        let missed: Vec<&str> = Key::all().filter(|key| !reached.contains(key)).map(Key::name).collect();
        assert_eq!(missed, ["shift", "control", "alt"], "only the modifiers come another way");
    }
}
