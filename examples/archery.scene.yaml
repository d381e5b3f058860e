# Three arrows turn into their flight. Two stick in the target, and one falls short.
fulcrum: 1
entities:
  - id: ground
    transform: {position: [0, -5]}
    colliders:
      - box: {size: [100, 10]}

  - id: target
    transform: {position: [12, 2]}
    color: goldenrod
    colliders:
      - box: {size: [0.4, 4]}

  - id: flat
    transform: {position: [0, 1.5]}
    body: &arrow
      type: dynamic
      tail_drag: {tail: [-0.5, 0], coefficient: 0.5}
      launch: {target: [12, 2], speed: 40}
    colliders: &shaft
      - polygon: {points: [[-0.5, 0], [0.35, -0.04], [0.5, 0], [0.35, 0.04]]}
        sticky: {}

  - id: lobbed
    transform: {position: [0, 2.5]}
    body: {<<: *arrow, launch: {target: [12, 6], speed: 16}}
    colliders: *shaft

  - id: short
    transform: {position: [0, 3.5]}
    body: {<<: *arrow, launch: {target: [4, 8], speed: 7}}
    colliders: *shaft
