# A click shoots an arrow toward the pointer. It turns into its flight, and sticks where it strikes.
fulcrum: 1
world: {background: "#182234"}
entities:
  - id: camera
    transform: {position: [0, 5.5]}
    camera: {height: 14}

  - name: moon
    transform: {position: [-3, 9.5]}
    sprite: {shape: circle, size: [2.2, 2.2], color: "#2e3d59", order: -3}
  - name: far hill
    transform: {position: [7, -3]}
    sprite: {shape: circle, size: [30, 13], color: "#1d2c3e", order: -3}
  - name: near hill
    transform: {position: [-9, -3]}
    sprite: {shape: circle, size: [26, 10], color: "#213643", order: -2}

  - id: ground
    transform: {position: [0, -5]}
    colliders: [box: {size: [200, 10]}]
    sprite: {size: [200, 10], color: "#2f5d4e", order: 2}

  - id: bow
    transform: {position: [-8.5, 2]}
    script: arrows-bow.rhai
    # Until the player clicks, it shoots toward these points by itself.
    properties: {speed: 26, opening_shots: [[9, 4.1], [4, 6.9], [-6, 9]]}
    children:
      - name: upper limb
        transform: {position: [0.3, 0], angle: 112}
        sprite: &limb {size: [1.05, 0.12], anchor: [0, 0.5], color: "#d39b5e"}
      - name: lower limb
        transform: {position: [0.3, 0], angle: -112}
        sprite: *limb
      - name: string
        sprite: {size: [0.03, 1.95], offset: [-0.1, 0], color: "#e4e9f2"}
      - name: grip
        sprite: {shape: circle, size: [0.24, 0.36], offset: [0.28, 0], color: "#8a5a30"}
  - name: stand
    sprite: {size: [0.14, 2], offset: [-8.5, 1], color: "#5e4029", order: -1}

  # The template for arrows. It points along its x axis.
  - id: arrow
    enabled: false
    color: "#f1e3c2"
    body:
      type: dynamic
      # Drag on the feathers is what turns it into its flight.
      tail_drag: {tail: [-0.7, 0], coefficient: 0.8}
    colliders:
      - polygon: {points: [[-0.7, 0], [0.5, -0.05], [0.7, 0], [0.5, 0.05]]}
        density: 3
        # It is welded to what it hits. Colliders of one negative group pass through each other.
        sticky: {}
        filter: {group: -1}
    children:
      - name: feathers
        sprite: {shape: circle, size: [0.4, 0.17], offset: [-0.55, 0], color: "#e86a6a"}

  - id: fixed_target
    transform: {position: [9, 2.4]}
    colliders: &board [box: {size: [0.5, 2.4]}]
    sprite: &face {size: [0.5, 2.4], color: "#f1e3c2", order: 1}
    script: &counts arrows-target.rhai
    properties: {points: 10}
    children:
      - &ring {name: ring, sprite: {size: [0.5, 1.6], color: "#e86a6a", order: 1}}
      - &gold {name: gold, sprite: {size: [0.5, 0.6], color: "#f2d16b", order: 1}}
      - {name: post, sprite: {size: [0.16, 2.4], offset: [0, -1.2], color: "#8a5a30"}}

  - id: swinging_target
    transform: {position: [4, 6.2]}
    body: {type: dynamic, mass: 4, velocity: [1.5, 0]}
    colliders: *board
    # With no `to`, a joint holds to the world.
    joints:
      - revolute: {anchor: [0, 5]}
    sprite: *face
    script: *counts
    properties: {points: 25}
    children:
      - *ring
      - *gold
      - {name: rod, sprite: {size: [0.07, 5], anchor: [0.5, 0], color: "#8793ad"}}
      - {name: hook, sprite: {shape: circle, size: [0.35, 0.35], offset: [0, 5], color: "#8793ad"}}

  - id: score
    transform: {position: [-10.3, 11.2]}
    text: {string: Score 0, size: 0.8, color: "#f2d16b", order: 5}

  - id: help
    transform: {position: [0, -0.9]}
    text: {string: "Click to shoot, and aim a little high", size: 0.45, align: center, color: "#b9dccd", order: 5}
