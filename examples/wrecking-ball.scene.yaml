# A ball of one tonne swings on a chain of one-kilogram links, which does not stretch, into a tower.
fulcrum: 1
entities:
  - id: ground
    transform: {position: [0, -2]}
    colliders:
      - box: {size: [80, 4]}

  - id: camera
    transform: {position: [0.5, 6.5]}
    camera: {height: 16}

  - id: crane
    color: "#e8c25a"
    transform: {position: [0, 10]}
    sprite: {size: [13, 0.35], offset: [-6, 0], order: -1}
    children:
      - sprite: {size: [0.5, 11], offset: [-11, -4.5], color: "#e8c25a", order: -1}

  # The chain is laid out along its own x axis, and swung back as a whole.
  - id: chain
    transform: {position: [0, 10], angle: -160}
    children:
      - id: link-1
        transform: {position: [0.3, 0]}
        <<: &link
          body: {type: dynamic, mass: 1}
          color: "#aab4c8"
          colliders:
            - segment: {points: [[-0.24, 0], [0.24, 0]], rounding: 0.08}
        joints: [revolute: {anchor: [-0.3, 0]}]
      - id: link-2
        transform: {position: [0.9, 0]}
        <<: *link
        joints: [revolute: {to: link-1, anchor: [-0.3, 0]}]
      - id: link-3
        transform: {position: [1.5, 0]}
        <<: *link
        joints: [revolute: {to: link-2, anchor: [-0.3, 0]}]
      - id: link-4
        transform: {position: [2.1, 0]}
        <<: *link
        joints: [revolute: {to: link-3, anchor: [-0.3, 0]}]
      - id: link-5
        transform: {position: [2.7, 0]}
        <<: *link
        joints: [revolute: {to: link-4, anchor: [-0.3, 0]}]
      - id: link-6
        transform: {position: [3.3, 0]}
        <<: *link
        joints: [revolute: {to: link-5, anchor: [-0.3, 0]}]
      - id: link-7
        transform: {position: [3.9, 0]}
        <<: *link
        joints: [revolute: {to: link-6, anchor: [-0.3, 0]}]
      - id: link-8
        transform: {position: [4.5, 0]}
        <<: *link
        joints: [revolute: {to: link-7, anchor: [-0.3, 0]}]
      - id: link-9
        transform: {position: [5.1, 0]}
        <<: *link
        joints: [revolute: {to: link-8, anchor: [-0.3, 0]}]
      - id: link-10
        transform: {position: [5.7, 0]}
        <<: *link
        joints: [revolute: {to: link-9, anchor: [-0.3, 0]}]
      - id: link-11
        transform: {position: [6.3, 0]}
        <<: *link
        joints: [revolute: {to: link-10, anchor: [-0.3, 0]}]
      - id: link-12
        transform: {position: [6.9, 0]}
        <<: *link
        joints: [revolute: {to: link-11, anchor: [-0.3, 0]}]
      - id: ball
        transform: {position: [8.2, 0]}
        body: {type: dynamic, mass: 1000}
        color: "#7f8aa3"
        colliders:
          - circle: {radius: 1}
        joints: [revolute: {to: link-12, anchor: [-1, 0]}]

  - id: tower
    transform: {position: [3.5, 0]}
    children:
      - transform: {position: [0, 0]}
        children: &story
          - transform: {position: [-1.3, 0.75]}
            <<: &pillar
              body: {type: dynamic}
              color: "#e8906a"
              colliders: [{box: {size: [0.4, 1.5]}, density: 150}]
          - {<<: *pillar, transform: {position: [0, 0.75]}}
          - {<<: *pillar, transform: {position: [1.3, 0.75]}}
          - transform: {position: [0, 1.65]}
            body: {type: dynamic}
            color: "#d9cbb0"
            colliders: [{box: {size: [3.4, 0.3]}, density: 150}]
      - transform: {position: [0, 1.8]}
        children: *story
      - transform: {position: [0, 3.6]}
        children: *story
      - transform: {position: [0, 5.4]}
        children: *story
