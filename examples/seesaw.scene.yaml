# A heavy ball lands on a seesaw and throws what sits on the other end.
fulcrum: 1
entities:
  - id: ground
    transform: {position: [0, -5]}
    colliders:
      - box: {size: [100, 10]}

  - id: fulcrum
    colliders:
      - polygon: {points: [[-0.7, 0], [0.7, 0], [0, 1.2]]}

  - id: plank
    transform: {position: [0, 1.2], angle: 14}
    body: {type: dynamic}
    colliders:
      - box: {size: [8, 0.2]}
      - box: {size: [0.2, 0.4]}
        offset: [-3.9, 0.3]
    joints:
      - revolute: {to: fulcrum, limits: [-28, 0]}

  - id: crate
    transform: {position: [-3.38, 0.88], angle: 14}
    body: {type: dynamic}
    colliders:
      - box: {size: [0.8, 0.8], rounding: 0.08}

  - id: ball
    transform: {position: [3, 6]}
    body: {type: dynamic, angular_damping: 1}
    colliders:
      - circle: {radius: 0.7}
        density: 6
        rolling_resistance: 0.2
