# Ship crates to the lighthouse. A click drops one, and the left and right keys turn the wind.
fulcrum: 1
world: {background: "#bfe3f5"}
entities:
  - id: camera
    transform: {position: [0, 3]}
    camera: {height: 18}

  - name: sky
    children:
      - sprite: {shape: circle, size: [2.2, 2.2], offset: [6, 8.2], color: "#fff6d6", order: -9}
      - sprite: &cloud {shape: circle, size: [4.6, 1], offset: [-4, 7.6], color: "#f2fafe", order: -8}
      - sprite: {<<: *cloud, size: [2.4, 1.5], offset: [-4.4, 8]}
      - sprite: &coast {shape: circle, size: [18, 6], offset: [-10, -0.5], color: "#a5cfe3", order: -7}
      - sprite: {<<: *coast, size: [12, 3.4], offset: [5, -0.5]}
      - sprite: {size: [80, 10], offset: [0, -4.7], color: "#7dbbd9", order: -6}

  # Waves are a wavy outline that slides along. Water moves with its body, so `flow` takes that motion out again.
  - id: sea
    body: {type: kinematic, velocity: [1.5, 0]}
    colliders:
      - area: {water: {density: 4, drag: 0.6, form_drag: 0.3, flow: [-1.5, 0]}}
        filter: {category: 8}
        polygon:
          points: [
            [-30, 0], [-29, 0.14], [-28, 0.14], [-27, 0], [-26, -0.14], [-25, -0.14], [-24, 0], [-23, 0.14],
            [-22, 0.14], [-21, 0], [-20, -0.14], [-19, -0.14], [-18, 0], [-17, 0.14], [-16, 0.14], [-15, 0],
            [-14, -0.14], [-13, -0.14], [-12, 0], [-11, 0.14], [-10, 0.14], [-9, 0], [-8, -0.14], [-7, -0.14],
            [-6, 0], [-5, 0.14], [-4, 0.14], [-3, 0], [-2, -0.14], [-1, -0.14], [0, 0], [1, 0.14], [2, 0.14], [3, 0],
            [4, -0.14], [5, -0.14], [6, 0], [7, 0.14], [8, 0.14], [9, 0], [10, -0.14], [11, -0.14], [12, 0],
            [13, 0.14], [14, 0.14], [15, 0], [16, -0.14], [17, -0.14], [18, 0], [19, 0.14], [20, 0.14], [21, 0],
            [22, -0.14], [23, -0.14], [24, 0], [25, 0.14], [26, 0.14], [27, 0], [28, -0.14], [29, -0.14], [30, 0],
            [30, -9], [-30, -9]
          ]
    sprite: {size: [60, 20], color: "#1f7fc090", clip: true, order: 5}
    script:
      source: |
        const WAVELENGTH = 6.0;

        fn update() {
            if this.position.x > WAVELENGTH / 2 {
                this.position = this.position - vec(WAVELENGTH, 0);
            }
        }

  - id: wind
    color: transparent
    colliders:
      - box: {size: [80, 20]}
        offset: [0, 10.2]
        area: {wind: {velocity: [0, 0], density: 0.03}}
        filter: {category: 8}
    script: harbor-wind.rhai

  - name: seabed
    colliders:
      - polygon: {points: [[-30, -9], [30, -9], [30, -3], [9, -3], [5, -4.2], [-2, -4.4], [-9, -3.3], [-30, -3]]}
    sprite: {size: [60, 20], color: "#d9bf8a", clip: true}

  - &quay
    name: quay
    transform: {position: [-20.5, -1.5]}
    colliders: [box: {size: [20, 4.6]}]
    sprite: {image: images/beams.png, region: [0, 64, 192, 32], size: [20, 4.6], tiling: [10, 8]}
  - {<<: *quay, transform: {position: [20.5, -1.5]}}

  - name: lighthouse
    transform: {position: [12.4, 0.8]}
    children:
      - sprite: &tower {size: [1.3, 4.4], anchor: [0.5, 0], color: "#fbfbf7", order: -2}
      - sprite: &stripe {<<: *tower, size: [1.3, 0.8], offset: [0, 0.9], color: "#d9534a"}
      - sprite: {<<: *stripe, offset: [0, 2.6]}
      - sprite: {<<: *tower, size: [0.9, 0.8], offset: [0, 4.4], color: "#ffd95e"}
      - sprite: &deck {<<: *tower, size: [1.7, 0.2], offset: [0, 4.3], color: "#39434f"}
      - sprite: {<<: *deck, size: [1.2, 0.25], offset: [0, 5.2]}

  # Crates that arrive here dry are taken ashore.
  - id: berth
    color: transparent
    colliders:
      - {box: {size: [4.5, 6]}, offset: [8.25, 3], sensor: true}
    script: harbor-berth.rhai

  # Nothing keeps it upright but the water: the hull is light and the keel heavy. The sail is what the wind sees.
  - id: boat
    transform: {position: [-6.8, 0.2]}
    body: {type: dynamic}
    color: "#c8452f"
    colliders:
      - density: 1.1
        friction: 0.9
        polygon:
          points: [[-3, 0.8], [-2.6, -0.75], [2.3, -0.75], [3.2, 0.9], [2.8, 0.9], [2.3, 0.25], [-2.55, 0.25], [-2.7, 0.8]]
    children:
      - name: keel
        color: "#39434f"
        colliders:
          - {polygon: {points: [[-0.6, -0.75], [-0.5, -1.6], [0.2, -1.6], [0.8, -0.75]]}, density: 5}
      - name: mast
        sprite: {size: [0.14, 4.9], anchor: [0.5, 0], offset: [0.3, 0.25], color: "#6e4526", order: -1}
      - name: sail
        color: "#fffdf4"
        colliders:
          # It is in a category that crates pass through.
          - {polygon: {points: [[0.2, 1.7], [0.2, 5], [-2, 1.7]]}, density: 0.05, filter: {category: 2}}
          - {polygon: {points: [[0.42, 1.7], [2.3, 1.7], [0.42, 4.4]]}, density: 0.05, filter: {category: 2}}

  - name: buoy
    transform: {position: [2.5, 0]}
    body: {type: dynamic}
    color: "#f2a93b"
    colliders:
      # It meets only the areas, so the boat passes in front of it.
      - {circle: {radius: 0.45}, density: 0.8, filter: {category: 4, mask: 8}}
      - {box: {size: [0.1, 0.8]}, offset: [0, 0.8], density: 0.3, filter: {category: 4, mask: 8}}
      - {circle: {radius: 0.18}, offset: [0, -0.6], density: 12, filter: {category: 4, mask: 8}}
    joints:
      - distance: {anchor: [0, -0.7], to_anchor: [2.5, -4.3], limits: [0, 4], spring: {hertz: 0.1}}

  - id: score
    transform: {position: [0, 10.6]}
    text: {size: 0.65, align: center, color: "#1d3a52", order: 9}

  # Templates.
  - id: crate
    enabled: false
    body: {type: dynamic}
    colliders:
      - {box: {size: [0.8, 0.8]}, density: 1.3, friction: 0.9, filter: {mask: 9}}
    sprite: {image: images/crate.png, size: [0.8, 0.8]}
  - id: gust
    enabled: false
    sprite: {size: [1, 0.05], color: "#ffffffb0", order: -3}
  - id: puff
    enabled: false
    sprite: {shape: circle, size: [1, 1], order: 6}
    script: puff.rhai
