# A plank bridge carries a crate, and breaks under the boulder that follows it.
fulcrum: 1
entities:
  - id: gorge
    colliders:
      - polygon:
          points: [[-14, -8], [14, -8], [14, 0], [6, 0], [5.6, -2.5], [4.8, -5], [-4.8, -5], [-5.6, -2.5], [-6, 0], [-14, 0]]

  # Each plank is hinged to the one before it. The planks start on an arc, so that the bridge has slack.
  # The hinge in the middle is the weak one.
  - id: plank-1
    transform: {position: [-5.52, -0.28], angle: -20.17}
    body: &plank {type: dynamic, angular_damping: 0.5}
    color: &wood "#c89b62"
    colliders: &board
      - box: {size: [0.98, 0.2], rounding: 0.05}
        density: 50
        friction: 0.8
    joints:
      - revolute: {to: gorge, anchor: [-0.51, 0]}

  - id: plank-2
    transform: {position: [-4.55, -0.6], angle: -16.5}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-1, anchor: [-0.51, 0]}

  - id: plank-3
    transform: {position: [-3.56, -0.86], angle: -12.83}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-2, anchor: [-0.51, 0]}

  - id: plank-4
    transform: {position: [-2.55, -1.05], angle: -9.17}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-3, anchor: [-0.51, 0]}

  - id: plank-5
    transform: {position: [-1.53, -1.18], angle: -5.5}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-4, anchor: [-0.51, 0]}

  - id: plank-6
    transform: {position: [-0.51, -1.25], angle: -1.83}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-5, anchor: [-0.51, 0]}

  - id: plank-7
    transform: {position: [0.51, -1.25], angle: 1.83}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-6, anchor: [-0.51, 0], break_force: 28000}

  - id: plank-8
    transform: {position: [1.53, -1.18], angle: 5.5}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-7, anchor: [-0.51, 0]}

  - id: plank-9
    transform: {position: [2.55, -1.05], angle: 9.17}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-8, anchor: [-0.51, 0]}

  - id: plank-10
    transform: {position: [3.56, -0.86], angle: 12.83}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-9, anchor: [-0.51, 0]}

  - id: plank-11
    transform: {position: [4.55, -0.6], angle: 16.5}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-10, anchor: [-0.51, 0]}

  - id: plank-12
    transform: {position: [5.52, -0.28], angle: 20.17}
    body: *plank
    color: *wood
    colliders: *board
    joints:
      - revolute: {to: plank-11, anchor: [-0.51, 0]}
      - revolute: {to: gorge, anchor: [0.51, 0]}

  - id: crate
    transform: {position: [-1.5, 0]}
    body: {type: dynamic}
    color: "#4fb99f"
    colliders:
      - box: {size: [0.9, 0.9], rounding: 0.06}
        density: 40

  - id: boulder
    transform: {position: [12, 1.1]}
    body: {type: dynamic, velocity: [-3, 0], spin: 156}
    color: "#9aa5bb"
    colliders:
      - circle: {radius: 1.1}
        density: 450
        rolling_resistance: 0.01
