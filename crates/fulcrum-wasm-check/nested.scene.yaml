# Bodies under turned, scaled and mirrored parents, so that the scene layer's own arithmetic counts.
fulcrum: 1
entities:
  - id: ground
    transform: {position: [0, -1], angle: 3}
    colliders: [box: {size: [40, 2]}]
  - id: outer
    transform: {position: [1, 4], angle: 25, scale: [-1.5, 1.5]}
    children:
      - id: plank
        transform: {position: [0, 1], angle: 14}
        body: {type: dynamic}
        colliders: [box: {size: [3, 0.2], rounding: 0.03}]
        joints: [revolute: {to: ground, limits: [-50, 50]}]
      - id: inner
        transform: {position: [0.5, 2], angle: -70, scale: [0.7, 0.7]}
        children:
          - id: wedge
            body: {type: dynamic}
            colliders: [polygon: {points: [[-0.7, 0], [0.7, 0], [0, 1.2]]}]
          - id: ball
            transform: {position: [-1.5, 0.3]}
            body: {type: dynamic}
            colliders:
              - circle: {radius: 0.4}
                restitution: 0.5
