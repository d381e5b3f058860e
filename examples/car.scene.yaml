# A car with sprung wheels drives over hills. The camera rides along.
fulcrum: 1
entities:
  - id: hills
    color: "#3d6b52"
    colliders:
      - friction: 1
        polygon:
          points: [
            [-14, -9], [-14, 0], [3, 0], [4, 0.02], [5, 0.05], [6, 0.08],
            [7, 0.17], [8, 0.39], [9, 0.72], [10, 1.11], [11, 1.4], [12, 1.55],
            [13, 1.56], [14, 1.43], [15, 1.18], [16, 0.85], [17, 0.51], [18, 0.22],
            [19, 0.04], [20, -0.01], [21, 0.12], [22, 0.39], [23, 0.79], [24, 1.24],
            [25, 1.68], [26, 2.05], [27, 2.3], [28, 2.38], [29, 2.29], [30, 2.06],
            [31, 1.72], [32, 1.33], [33, 0.96], [34, 0.68], [35, 0.52], [36, 0.5],
            [37, 0.62], [38, 0.85], [39, 1.14], [40, 1.42], [41, 1.63], [42, 1.73],
            [43, 1.69], [44, 1.5], [45, 1.19], [46, 0.82], [47, 0.43], [48, 0.09],
            [49, -0.13], [50, -0.19], [51, -0.09], [52, 0.18], [53, 0.56], [54, 1.01],
            [55, 1.46], [56, 1.83], [57, 2], [58, 1.84], [59, 1.45], [60, 0.96],
            [61, 0.51], [62, 0.2], [63, 0.04], [64, 0], [76, 0], [76, 4],
            [90, 4], [90, -9],
            ]

  - id: car
    transform: {position: [0, 0.95]}
    body: {type: dynamic}
    color: "#e86a6a"
    colliders:
      - polygon:
          points: [[-1.6, -0.25], [1.6, -0.25], [1.6, 0.1], [0.8, 0.25], [0.3, 0.75], [-0.9, 0.75], [-1.3, 0.3], [-1.6, 0.25]]
          holes:
            - [[-1.05, 0.3], [0.55, 0.3], [0.22, 0.63], [-0.8, 0.63]]
        density: 60

  - id: rear-wheel
    transform: {position: [-1, 0.45]}
    body: {type: dynamic}
    color: "#aab4c8"
    colliders: &tire
      - circle: {radius: 0.45}
        density: 25
        friction: 1.2
    joints: &axle
      - wheel:
          to: car
          spring: {hertz: 4.5, damping_ratio: 0.7}
          limits: [-0.2, 0.2]
          motor: {speed: -900, max_torque: 260}

  - id: front-wheel
    transform: {position: [1, 0.45]}
    body: {type: dynamic}
    color: "#aab4c8"
    colliders: *tire
    joints: *axle

  # Held to the car, but kept level.
  - id: camera
    transform: {position: [0, 0.95]}
    body: {type: dynamic, fixed_rotation: true, mass: 1}
    joints:
      - revolute: {to: car}
    children:
      - transform: {position: [2.5, 1]}
        camera: {height: 10}
