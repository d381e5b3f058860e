# A ragdoll is pushed down the stairs. Its hinges have the limits of a body's, and motors for friction.
fulcrum: 1
entities:
  - id: stairs
    colliders:
      - friction: 0.3
        polygon:
          points: [
            [-3.5, -0.8], [-3.5, 5], [-1.2, 5], [-1.2, 4.38], [-0.5, 4.38], [-0.5, 3.75],
            [0.2, 3.75], [0.2, 3.12], [0.9, 3.12], [0.9, 2.5], [1.6, 2.5], [1.6, 1.88],
            [2.3, 1.88], [2.3, 1.25], [3, 1.25], [3, 0.62], [3.7, 0.62], [3.7, 0],
            [10.5, 0], [10.5, -0.8],
            ]

  - id: ragdoll
    transform: {position: [-1.6, 5], scale: [1.5, 1.5]}
    children:
      - id: far-upper-arm
        transform: {position: [0, 1.29]}
        body: {type: dynamic}
        color: "#3f7fb5"
        colliders:
          - capsule: {radius: 0.05, length: 0.22}
            <<: &flesh {density: 80, friction: 0.3, filter: {group: -1}}
        joints:
          - revolute: {to: chest, anchor: [0, 0.14], limits: [-60, 170], motor: &stiff {max_torque: 1}}
      - id: far-forearm
        transform: {position: [0, 1.0]}
        body: {type: dynamic}
        color: "#c98a58"
        colliders:
          - capsule: {radius: 0.042, length: 0.24}
            <<: *flesh
        joints:
          - revolute: {to: far-upper-arm, anchor: [0, 0.15], limits: [0, 140], motor: *stiff}
      - id: far-thigh
        transform: {position: [0, 0.71]}
        body: {type: dynamic}
        color: "#59648a"
        colliders:
          - capsule: {radius: 0.07, length: 0.32}
            <<: *flesh
        joints:
          - revolute: {to: hips, anchor: [0, 0.21], limits: [-25, 115], motor: *stiff}
      - id: far-shin
        transform: {position: [0, 0.27]}
        body: {type: dynamic, velocity: [-2, 0]}
        color: "#59648a"
        colliders:
          - capsule: {radius: 0.055, length: 0.38}
            <<: *flesh
        joints:
          - revolute: {to: far-thigh, anchor: [0, 0.22], limits: [-140, 0], motor: *stiff}
      - id: hips
        transform: {position: [0, 1.02]}
        body: {type: dynamic, velocity: [3, 0]}
        color: "#7f8cc0"
        colliders:
          - capsule: {radius: 0.11, length: 0.1}
            <<: *flesh
      - id: chest
        transform: {position: [0, 1.3]}
        body: {type: dynamic, velocity: [4, 0]}
        color: "#5fa8e8"
        colliders:
          - capsule: {radius: 0.12, length: 0.16}
            <<: *flesh
        joints:
          - revolute: {to: hips, anchor: [0, -0.17], limits: [-45, 20], motor: *stiff}
      - id: head
        transform: {position: [0, 1.66]}
        body: {type: dynamic, velocity: [4, 0]}
        color: "#f2b57f"
        colliders:
          - circle: {radius: 0.12}
            <<: *flesh
        joints:
          - revolute: {to: chest, anchor: [0, -0.14], limits: [-45, 35], motor: *stiff}
      - id: near-thigh
        transform: {position: [0, 0.71]}
        body: {type: dynamic}
        color: "#7f8cc0"
        colliders:
          - capsule: {radius: 0.07, length: 0.32}
            <<: *flesh
        joints:
          - revolute: {to: hips, anchor: [0, 0.21], limits: [-25, 115], motor: *stiff}
      - id: near-shin
        transform: {position: [0, 0.27]}
        body: {type: dynamic, velocity: [2, 0]}
        color: "#7f8cc0"
        colliders:
          - capsule: {radius: 0.055, length: 0.38}
            <<: *flesh
        joints:
          - revolute: {to: near-thigh, anchor: [0, 0.22], limits: [-140, 0], motor: *stiff}
      - id: near-upper-arm
        transform: {position: [0, 1.29]}
        body: {type: dynamic}
        color: "#8cc4f2"
        colliders:
          - capsule: {radius: 0.05, length: 0.22}
            <<: *flesh
        joints:
          - revolute: {to: chest, anchor: [0, 0.14], limits: [-60, 170], motor: *stiff}
      - id: near-forearm
        transform: {position: [0, 1.0]}
        body: {type: dynamic, velocity: [7, 0]}
        color: "#f2b57f"
        colliders:
          - capsule: {radius: 0.042, length: 0.24}
            <<: *flesh
        joints:
          - revolute: {to: near-upper-arm, anchor: [0, 0.15], limits: [0, 140], motor: *stiff}
