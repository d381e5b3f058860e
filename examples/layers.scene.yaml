# Three layers: a background, a world that scrolls, and text that stays put.
# The arrow keys walk and jump, and O turns the debug overlay off and on.
fulcrum: 1
world:
  background: "#8ecdf0"
  debug: [shapes, joints]
entities:
  - id: camera
    camera: {height: 12}

  # Outside the physics root, nothing is simulated.
  - id: background
    children:
      - name: sun
        sprite: {shape: circle, size: [2, 2], offset: [6, 3.6], color: "#fff3c4", order: -9}
      - id: far_hills
        properties: {pace: 0.15}
        script: &parallax
          source: |
            // The farther a layer is, the less of the world's motion it follows.
            fn update() {
                this.local_position = find("world").local_position * this.property("pace");
            }
        children:
          - sprite: &cloud {shape: circle, size: [3.4, 0.8], offset: [-3, 3.4], color: "#e9f6fd", order: -8}
          - sprite: {<<: *cloud, size: [1.8, 1.1], offset: [-3.3, 3.7]}
          - sprite: {<<: *cloud, offset: [10, 2.4]}
          - sprite: &far {shape: circle, size: [16, 14], offset: [-7, -6], color: "#7ab8dc", order: -7}
          - sprite: {<<: *far, offset: [5, -7]}
          - sprite: {<<: *far, offset: [16, -5.5]}
      - id: near_hills
        properties: {pace: 0.4}
        script: *parallax
        children:
          - sprite: &near {shape: circle, size: [13, 9], offset: [-8, -4.6], color: "#6bb3a8", order: -6}
          - sprite: {<<: *near, offset: [2, -5.4]}
          - sprite: {<<: *near, offset: [12, -4.4]}
          - sprite: {<<: *near, offset: [22, -5.2]}

  # Bodies live in this entity's frame, which is in pixels. Moving or scaling it changes the
  # picture, overlay included, and never the physics.
  - id: world
    transform: {position: [0, -3], scale: [0.0625, 0.0625]}
    physics_root: {pixels_per_meter: 16}
    children:
      - id: robot
        transform: {position: [-48, 8]}
        body: {type: kinematic, gravity_scale: 3}
        character: {}
        colliders:
          - {capsule: {radius: 5, length: 6}, density: 0.004}
        sprite: {image: images/robot.png, region: [0, 0, 12, 16], size: [12, 16], smooth: false, order: 1}
        script: layers-robot.rhai

      # Each tile or run of tiles is a box. Where two meet there is no seam to catch on.
      - id: tiles
        children:
          - transform: {position: [176, -8]}
            colliders: [box: {size: [832, 16]}]
            sprite: &grass {image: images/tiles.png, region: [0, 0, 16, 16], size: [832, 16], tiling: [52, 1], smooth: false}
          - transform: {position: [176, -48]}
            sprite: &earth {<<: *grass, region: [16, 0, 16, 16], size: [832, 64], tiling: [52, 4]}
          - &tile
            transform: {position: [56, 8]}
            colliders: [box: {size: [16, 16]}]
            sprite: {<<: *grass, size: [16, 16], tiling: [1, 1]}
          - {<<: *tile, transform: {position: [72, 8]}}
          - {<<: *tile, transform: {position: [88, 8]}}
          - {<<: *tile, transform: {position: [104, 8]}}
          - {<<: *tile, transform: {position: [136, 48]}}
          - {<<: *tile, transform: {position: [152, 48]}}
          - {<<: *tile, transform: {position: [168, 48]}}
          - &cliff
            transform: {position: [-192, 64]}
            colliders: [box: {size: [96, 128]}]
            sprite: {<<: *earth, size: [96, 128], tiling: [6, 8]}
            children:
              - sprite: {<<: *grass, size: [96, 16], offset: [0, 56], tiling: [6, 1]}
          - {<<: *cliff, transform: {position: [544, 64]}}

      # Bodies work at any depth. These are under a parent that is mirrored and scaled.
      - id: yard
        transform: {position: [250, 0], scale: [-1.25, 1.25]}
        children:
          - name: stack
            children:
              - &crate
                name: crate
                transform: {position: [0, 6]}
                body: {type: dynamic}
                colliders:
                  - {box: {size: [12, 12]}, density: 0.001}
                sprite: {image: images/crate.png, size: [12, 12], smooth: false}
              - {<<: *crate, transform: {position: [14, 6]}}
              - {<<: *crate, transform: {position: [7, 18]}}

      # A body within a body: the mill turns, and a plank hangs from it by a hinge.
      - id: mill
        transform: {position: [380, 62]}
        body: {type: kinematic, spin: 30}
        sprite: {size: [64, 3], color: "#5e4029", order: -1}
        children:
          - &seat
            name: seat
            transform: {position: [32, -10]}
            body: {type: dynamic, fixed_rotation: true, linear_damping: 2}
            colliders:
              - {box: {size: [30, 5]}, density: 0.02, one_way: [0, 1]}
            joints:
              - revolute: {to: mill, anchor: [0, 10]}
            sprite: {image: images/plank.png, size: [30, 5], smooth: false}
            children:
              - sprite: {size: [1, 10], anchor: [0.5, 0], color: "#5e4029", order: -1}
          - {<<: *seat, transform: {position: [-32, -10]}}
      - name: mill post
        sprite: {size: [5, 64], offset: [380, 32], color: "#8a5a30", order: -2}

      - id: coins
        children:
          - &coin
            name: coin
            transform: {position: [8, 10]}
            colliders:
              - {circle: {radius: 4}, sensor: true}
            sprite: {shape: circle, size: [8, 8], thickness: 0.7, color: "#ffc933"}
          - {<<: *coin, transform: {position: [88, 26]}}
          - {<<: *coin, transform: {position: [152, 66]}}
          - {<<: *coin, transform: {position: [310, 10]}}
          - {<<: *coin, transform: {position: [380, 112]}}

  - id: ui
    children:
      - id: score
        text: {string: Coins, offset: [-8.8, 4.9], size: 0.7, color: "#1f3b57", order: 9}
      - id: help
        text: {string: "Arrow keys walk and jump. O toggles the overlay.", offset: [0, -5.4], size: 0.42, align: center, color: "#f1e3c2", order: 9}
