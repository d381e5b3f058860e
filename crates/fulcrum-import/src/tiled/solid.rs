//! Decides what collides. Tiled has no mark for that, so each game has a custom of its own.

use super::element::Element;
use super::properties::Physics;

/// Words that make a layer the only kind of solid one in its map.
const COLLISION: &str = "collision collider collide collidable solid physic";
const GROUND: &str = "ground floor terrain";
const WALL: &str = "wall platform block obstacle bound boundary boundaries";
const SCENERY: &str = "background foreground back fore bg fg deco decor decoration detail shadow parallax sky";
const MARKER: &str = "sensor trigger zone area region spawn spawner spawnpoint start exit goal door warp portal \
    checkpoint camera path player enemy enemies npc coin gem item pickup collectible ladder water";

/// What a layer makes of the things in it that have no property to say whether they collide.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// All of them are solid.
    Solid,
    /// Solid, unless they are tiles that are seen from above. Each layer settles that before it is read.
    Ground,
    /// Shapes are solid, and a tile without any is not.
    Shapes,
    /// The shapes of tiles are solid, and those that are drawn as objects are sensors.
    TileShapes,
    /// Shapes are sensors.
    Sensors,
    /// None of them collides.
    Nothing,
}

/// What a thing has to collide with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Has {
    ImageOnly,
    TileShapes,
    OwnShape,
}

impl Role {
    /// Guesses from a layer's name and class. `outer` is the role of its group.
    pub fn guess(layer: &Element, outer: Self, map_has_collision_layer: bool) -> Self {
        let signs = [
            (is_collision_layer(layer), Self::Solid),
            (is_named(layer, MARKER), Self::Sensors),
            (is_named(layer, SCENERY), Self::TileShapes),
            (is_named(layer, WALL) && !map_has_collision_layer, Self::Solid),
            (is_named(layer, GROUND) && !map_has_collision_layer, Self::Ground),
        ];
        signs.into_iter().find(|&(applies, _)| applies).map_or(outer, |(_, role)| role)
    }

    /// An object's own name or class outweighs a guess about its layer.
    pub fn for_object(self, object: &Element) -> Self {
        match self {
            Self::Solid | Self::Nothing => self,
            _ if [COLLISION, WALL, GROUND].into_iter().any(|words| is_named(object, words)) => Self::Solid,
            _ if is_named(object, MARKER) => Self::Sensors,
            _ => self,
        }
    }

    /// Fills in what a thing's properties leave open, and says whether it collides.
    pub fn settle(self, physics: &mut Physics, has: Has) -> bool {
        if physics.collides.is_none() {
            let is_sensor = self == Self::Sensors || (self == Self::TileShapes && has == Has::OwnShape);
            physics.is_sensor.get_or_insert(is_sensor);
        }
        *physics.collides.get_or_insert(self == Self::Solid || (self != Self::Nothing && has != Has::ImageOnly))
    }
}

pub(super) fn is_collision_layer(layer: &Element) -> bool {
    is_named(layer, COLLISION) && !is_named(layer, "no non not")
}

/// Whether the name or the class has one of `words`, or its plural.
fn is_named(element: &Element, words: &str) -> bool {
    let mut spaced = String::new();
    for label in ["name", "class", "type"].into_iter().filter_map(|key| element.get(key)) {
        let mut previous = ' ';
        spaced.push(' ');
        for letter in label.chars() {
            if letter.is_uppercase() && previous.is_lowercase() {
                spaced.push(' ');
            }
            spaced.push(letter.to_ascii_lowercase());
            previous = letter;
        }
    }
    let is_listed = |word: &str| words.split(' ').any(|listed| matches!(word.strip_prefix(listed), Some("" | "s")));
    spaced.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).any(is_listed)
}
