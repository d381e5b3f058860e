//! The ready-made entities of the Create menu.

use fulcrum_scene::{Area, BodyType, Collider, EntityDef, Geometry, Text, Water};
use glam::Vec2;

use super::Editor;
use crate::document::Result;
use crate::space::{frame_of, local_point};
use crate::tools::{Primitive, new_entity};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    Empty,
    Floor,
    Water,
    Body(Primitive),
    Sprite,
    Text,
    Camera,
}

impl Preset {
    pub const ALL: [Self; 9] = [
        Self::Empty,
        Self::Floor,
        Self::Water,
        Self::Body(Primitive::Box),
        Self::Body(Primitive::Circle),
        Self::Body(Primitive::Capsule),
        Self::Sprite,
        Self::Text,
        Self::Camera,
    ];

    pub fn label(self) -> String {
        match self {
            Self::Empty => "Empty entity".into(),
            Self::Floor => "Static floor".into(),
            Self::Water => "Water".into(),
            Self::Body(primitive) => format!("Dynamic {}", primitive.name().to_lowercase()),
            Self::Sprite => "Sprite".into(),
            Self::Text => "Text".into(),
            Self::Camera => "Camera".into(),
        }
    }

    fn def(self, at: Vec2, meter: f32) -> EntityDef {
        let mut def = EntityDef::default();
        def.transform.position = at.into();
        def.name = (self != Self::Empty).then(|| self.label());
        match self {
            Self::Empty => {}
            // Its top is the line y = 0.
            Self::Floor => {
                def = new_entity("Floor", BodyType::Static, Collider::new(Geometry::rectangle([40.0 * meter, meter])));
                def.transform.position = [0.0, -meter / 2.0];
            }
            Self::Water => {
                let pool = Collider::new(Geometry::rectangle([8.0 * meter, 3.0 * meter]));
                def.colliders.push(pool.area(Area::default().water(Water::default().density(2.0))));
            }
            Self::Body(shape) => def = new_entity(shape.name(), BodyType::Dynamic, shape.collider(at, at, meter)),
            Self::Sprite => def.sprite = Some(Default::default()),
            Self::Text => def.text.insert(Text::default()).string = "Text".into(),
            Self::Camera => def.camera = Some(Default::default()),
        }
        def
    }
}

impl Editor {
    /// Where a context menu was opened, or else the middle of the view.
    pub(super) fn place_for_new(&self) -> Vec2 {
        let scene = self.document.scene();
        let at = self.menu_point.unwrap_or(self.viewport.view(scene).pose.translation);
        self.tools.grid.snap(&self.viewport.pointer_or_center(scene)).point(at)
    }

    pub(super) fn create(&mut self, preset: Preset) -> Result {
        let (scene, at) = (self.document.scene(), self.place_for_new());
        let parent = scene.physics_root().filter(|_| preset != Preset::Camera);
        let def = preset.def(local_point(frame_of(scene, parent), at).into(), scene.units_per_meter());
        self.document.create(def, parent).map(drop)
    }
}
