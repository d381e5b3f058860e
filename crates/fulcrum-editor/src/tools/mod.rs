//! What the pointer does in the viewport. Nothing here paints.
//!
//! The viewport reports presses, moves and releases in the scene's frame. A press starts a
//! [`Gesture`], which edits the document as it goes and ends as one undo step. What there is to
//! see of a tool, its handles and previews, comes back as [`Mark`]s.

mod cut;
mod draw;
mod gauges;
mod grips;
mod joints;
mod landmarks;
mod marks;
mod select;
mod snap;
#[cfg(test)]
mod tests;
mod transform;
mod vertices;

use fulcrum_render::DrawList;
use fulcrum_scene::{BodyType, Entity};
use glam::{Affine2, Vec2};

use crate::document::{Document, Result};
pub use cut::CutTool;
pub use draw::{Drawing, Primitive, new_entity};
use grips::Offer;
pub use joints::JointTool;
use landmarks::Landmarks;
pub use marks::{Glyph, Mark, Tone};
pub use snap::{Grid, Snap};

/// How near a handle the pointer must be to take it, in points.
const REACH: f32 = 8.0;
/// How far the pointer must go for a press to become a drag, in points.
const DRAG_THRESHOLD: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Select,
    Move,
    Rotate,
    Scale,
    Vertices,
    Draw(Primitive),
    Outline,
    Polyline,
    Joint,
    Pivot,
    Cut,
}

/// The pointer at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointer {
    /// In the scene's frame.
    pub at: Vec2,
    /// The length in the scene of one point of the screen.
    pub pixel: f32,
    pub shift: bool,
    /// Ctrl, or Cmd on a Mac. It turns snapping off, or on.
    pub command: bool,
    pub alt: bool,
}

impl Pointer {
    fn is_near(&self, point: Vec2) -> bool {
        self.at.distance(point) <= REACH * self.pixel
    }

    fn has_left(&self, start: Vec2) -> bool {
        self.at.distance(start) > DRAG_THRESHOLD * self.pixel
    }

    /// The nearest of some things, if one is within reach.
    fn nearest<T>(&self, things: impl IntoIterator<Item = T>, place: impl Fn(&T) -> Vec2) -> Option<T> {
        let near = things.into_iter().filter(|thing| self.is_near(place(thing)));
        near.min_by(|a, b| self.at.distance(place(a)).total_cmp(&self.at.distance(place(b))))
    }
}

/// What a gesture works with.
struct Hand<'a> {
    document: &'a mut Document,
    /// What is on the screen.
    list: &'a DrawList,
    landmarks: &'a Landmarks,
    pointer: Pointer,
    snap: Snap,
}

/// What is to become of a gesture.
enum Next {
    Continue,
    End,
}

/// A use of a tool, from the press that starts it to its end, which may be several clicks later.
trait Gesture {
    fn moved(&mut self, hand: &mut Hand) -> Result;

    fn released(&mut self, _: &mut Hand) -> Result<Next> {
        Ok(Next::End)
    }

    /// Ends it with what it has, on Enter.
    fn confirm(&mut self, _: &mut Document) -> Result<Next> {
        Ok(Next::Continue)
    }

    /// Takes back the last click, on Backspace.
    fn back(&mut self) -> Next {
        Next::Continue
    }

    fn marks(&self, _marks: &mut Vec<Mark>) {}

    /// A change that it will make to the selection on release, and that is only drawn until then.
    fn preview(&self) -> Option<Affine2> {
        None
    }

    /// The body that it pulls during play, and where to.
    fn pull(&self) -> Option<(Entity, Vec2)> {
        None
    }
}

type Started = Result<Option<Box<dyn Gesture>>>;

fn start(gesture: impl Gesture + 'static) -> Started {
    Ok(Some(Box::new(gesture)))
}

#[derive(Default)]
pub struct Tools {
    tool: Tool,
    pub grid: Grid,
    pub drawing: Drawing,
    pub joint: JointTool,
    pub cut: CutTool,
    gesture: Option<Box<dyn Gesture>>,
    landmarks: Landmarks,
}

impl Tools {
    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn choose(&mut self, tool: Tool, document: &mut Document) {
        self.cancel(document);
        self.tool = tool;
    }

    /// Whether a drag, or a shape of several clicks, is under way.
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some()
    }

    /// How the selection is to be moved in the picture, in the scene's frame.
    pub fn preview(&self) -> Option<Affine2> {
        self.gesture.as_ref()?.preview()
    }

    pub fn pull(&self) -> Option<(Entity, Vec2)> {
        self.gesture.as_ref()?.pull()
    }

    pub fn press(&mut self, document: &mut Document, list: &DrawList, pointer: Pointer) -> Result {
        if self.gesture.is_none() {
            document.finish();
            self.landmarks.refresh(document.scene());
            let snap = self.grid.snap(&pointer);
            let hand = &mut Hand { document, list, landmarks: &self.landmarks, pointer, snap };
            self.gesture = match self.tool {
                Tool::Select => grips::press(hand, Offer::SizesAndPoints).map_or_else(|| select::press(hand), start),
                Tool::Move | Tool::Rotate | Tool::Scale => {
                    transform::press(self.tool, hand).map_or_else(|| select::press(hand), start)
                }
                Tool::Vertices => grips::press(hand, Offer::Points).map_or_else(|| vertices::press(hand), start),
                Tool::Draw(primitive) => start(draw::Span::new(primitive, self.drawing, hand)),
                Tool::Outline | Tool::Polyline => start(draw::Chain::new(self.tool == Tool::Outline, self.drawing)),
                Tool::Joint => joints::press(self.joint, hand),
                Tool::Pivot => joints::place_pivot(hand).map(|()| None),
                Tool::Cut => start(cut::Stroke::new(self.cut, hand)),
            }?;
        }
        self.moved(document, list, pointer)
    }

    /// Call it whether or not the button is down. What is refused here leaves the gesture going.
    pub fn moved(&mut self, document: &mut Document, list: &DrawList, pointer: Pointer) -> Result {
        let snap = self.grid.snap(&pointer);
        let hand = &mut Hand { document, list, landmarks: &self.landmarks, pointer, snap };
        self.gesture.as_mut().map_or(Ok(()), |gesture| gesture.moved(hand))
    }

    pub fn release(&mut self, document: &mut Document, list: &DrawList, pointer: Pointer) -> Result {
        let Some(gesture) = &mut self.gesture else { return Ok(()) };
        let snap = self.grid.snap(&pointer);
        let hand = &mut Hand { document, list, landmarks: &self.landmarks, pointer, snap };
        let moved = gesture.moved(hand);
        let next = gesture.released(hand);
        self.go_on(next, document).and(moved)
    }

    /// Turns to the vertices of the shape that was clicked.
    pub fn double_click(&mut self, document: &Document) {
        if self.tool == Tool::Select && !document.scene().is_playing() && vertices::can_edit(document) {
            self.tool = Tool::Vertices;
        }
    }

    /// Returns whether the click was used. If not, a menu may open.
    pub fn secondary_click(&mut self, document: &mut Document, list: &DrawList, pointer: Pointer) -> Result<bool> {
        if self.is_busy() {
            return self.confirm(document).map(|()| true);
        }
        if self.tool == Tool::Vertices && vertices::remove(document, &pointer)? {
            return Ok(true);
        }
        self.landmarks.refresh(document.scene());
        let hit = self.landmarks.pick(document.scene(), list, &pointer).first().copied();
        if !hit.is_some_and(|hit| document.selection().contains(hit)) {
            document.select(hit);
        }
        Ok(false)
    }

    pub fn confirm(&mut self, document: &mut Document) -> Result {
        let next = self.gesture.as_mut().map_or(Ok(Next::Continue), |gesture| gesture.confirm(document));
        self.go_on(next, document)
    }

    pub fn back(&mut self) {
        self.gesture.take_if(|gesture| matches!(gesture.back(), Next::End));
    }

    /// Gives up the gesture, and takes back what it did.
    pub fn cancel(&mut self, document: &mut Document) {
        if self.gesture.take().is_some() {
            document.cancel();
        }
    }

    fn go_on(&mut self, next: Result<Next>, document: &mut Document) -> Result {
        if !matches!(next, Ok(Next::Continue)) {
            self.gesture = None;
            document.finish();
        }
        next.map(drop)
    }

    /// What to show over the scene. `pointer.at` is not finite while it is elsewhere.
    pub fn marks(&mut self, document: &Document, pointer: &Pointer) -> Vec<Mark> {
        let (scene, mut marks) = (document.scene(), Vec::new());
        let is_running = document.is_running();
        let idle = Pointer { at: if self.is_busy() { Vec2::NAN } else { pointer.at }, ..*pointer };
        if !is_running {
            self.landmarks.refresh(scene);
            self.landmarks.marks(document, pointer.pixel, &mut marks);
        }
        match self.tool {
            Tool::Select if is_running => {}
            Tool::Select => grips::marks(document, Offer::SizesAndPoints, &idle, &mut marks),
            Tool::Move | Tool::Rotate | Tool::Scale => transform::marks(self.tool, document, &idle, &mut marks),
            Tool::Vertices => {
                vertices::marks(document, &idle, &mut marks);
                grips::marks(document, Offer::Points, &idle, &mut marks);
            }
            Tool::Draw(_) | Tool::Outline | Tool::Polyline | Tool::Cut => {
                marks.push(Mark::Glyph(self.grid.snap(&idle).point(idle.at), Glyph::Cross, Tone::Hot));
            }
            Tool::Joint | Tool::Pivot => {
                grips::joint_marks(document, pointer.pixel, &mut marks);
                marks.extend(grips::last_joint_label(document));
            }
        }
        self.gesture.iter().for_each(|gesture| gesture.marks(&mut marks));
        marks
    }

    /// How to use the tool, in a line.
    pub fn hint(&self, document: &Document) -> &'static str {
        let scene = document.scene();
        match self.tool {
            Tool::Select if document.is_running() => {
                "Drag a body to pull it. Stop asks whether to keep what you edit during play."
            }
            Tool::Select if scene.is_empty() => "Pick a shape at the left and drag to draw it, or drop a file here.",
            Tool::Select => {
                "Click to select, with Shift to add and Alt to reach behind. Drag to move or to box-select."
            }
            Tool::Move | Tool::Rotate | Tool::Scale if document.selection().is_empty() => "Click what to change.",
            Tool::Move => "Drag an arrow to move along it, or the middle to move freely.",
            Tool::Rotate => "Drag the ring to turn. Snapping goes by 15°.",
            Tool::Scale => "Drag an arm to stretch, or the corner to scale evenly. Go past the middle to mirror.",
            Tool::Vertices if !vertices::can_edit(document) => "Click a box, an outline or a polyline.",
            Tool::Vertices => "Drag a vertex. Click an edge to add one, and right-click a vertex to remove it.",
            Tool::Draw(Primitive::Box) => "Drag from corner to corner, with Shift for a square. A click makes 1 m.",
            Tool::Draw(Primitive::Circle) => "Drag from the center to the rim. A click makes one 1 m across.",
            Tool::Draw(Primitive::Capsule) => "Drag from the center of one end to that of the other.",
            Tool::Outline => "Click each corner. The first one or Enter closes it, and Backspace takes one back.",
            Tool::Polyline => "Click each point. Enter or a double click ends it, and Backspace takes one back.",
            Tool::Joint => self.joint.hint(),
            Tool::Cut => self.cut.hint(),
            Tool::Pivot => "Click a body where it should turn: freely if it is dynamic, else at a steady rate.",
        }
    }
}

fn is_dynamic(document: &Document, entity: Entity) -> bool {
    document.scene().entity(entity).is_some_and(|entity| entity.body_type() == BodyType::Dynamic)
}
