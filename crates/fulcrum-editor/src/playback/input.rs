//! From the window's events to scripts' input.

use egui::{Context, Event, PointerButton};
use fulcrum_scene::{InputQueue, Key};

use super::Viewport;
use crate::canvas;

/// Queues this frame's events. Clicks count only over the scene, and keys only while no text
/// field or dialog has them. Whatever comes up always counts, so that nothing sticks.
pub fn collect(ctx: &Context, viewport: &Viewport, queue: &mut InputQueue) {
    let has_keys = !ctx.text_edit_focused() && ctx.memory(|memory| memory.top_modal_layer().is_none());
    let response = viewport.response;
    let has_pointer = response.contains_pointer() || response.is_pointer_button_down_on();
    let to_scene = viewport.to_screen.inverse();
    let place = |queue: &mut InputQueue, at| queue.move_pointer(to_scene.transform_point2(canvas::vector(at)));
    ctx.input(|input| {
        // The raw events, since a shortcut may have taken a key out of the others.
        for event in &input.raw.events {
            match *event {
                Event::Key { key, physical_key, pressed, .. } => {
                    let known = scene_key(key).or(physical_key.and_then(scene_key));
                    set(queue, known, pressed, has_keys);
                }
                Event::PointerButton { pos, button, pressed, .. } => {
                    let is_on_scene = has_pointer && response.rect.contains(pos);
                    if is_on_scene {
                        place(queue, pos);
                    }
                    set(queue, scene_button(button), pressed, is_on_scene);
                }
                Event::WindowFocused(false) => queue.release_all(),
                _ => {}
            }
        }
        let held = input.modifiers;
        for (name, is_down) in [("shift", held.shift), ("control", held.ctrl), ("alt", held.alt)] {
            set(queue, Key::named(name), is_down, has_keys);
        }
        // In every frame, since the view may move under a pointer that is still.
        input.pointer.latest_pos().filter(|_| has_pointer).into_iter().for_each(|at| place(queue, at));
    });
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
    fn every_key_of_scripts_can_be_pressed() {
        let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle].map(scene_button);
        let reached: Vec<Key> = egui::Key::ALL.iter().map(|&key| scene_key(key)).chain(buttons).flatten().collect();
        let missed: Vec<&str> = Key::all().filter(|key| !reached.contains(key)).map(Key::name).collect();
        assert_eq!(missed, ["shift", "control", "alt"], "only the modifiers come another way");
    }
}
