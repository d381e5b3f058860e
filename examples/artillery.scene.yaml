# Knock the red robots into the sea. The arrow keys walk and jump, and a click throws a grenade to the pointer.
fulcrum: 1
world: {background: "#9fd4f2", seed: 4}
entities:
  - id: camera
    transform: {position: [0, 6.5]}
    camera: {height: 20}

  - name: sky
    children:
      - sprite: {shape: circle, size: [2.6, 2.6], offset: [11, 13.2], color: "#fff3c4", order: -9}
      - sprite: &cloud {shape: circle, size: [5, 1.1], offset: [-8, 12.5], color: "#eaf6fd", order: -8}
      - sprite: {<<: *cloud, size: [2.6, 1.6], offset: [-8.5, 13]}
      - sprite: {<<: *cloud, size: [4, 0.9], offset: [5, 11]}
      - sprite: &hill {shape: circle, size: [24, 15], offset: [-14, -1], color: "#8cc4e6", order: -7}
      - sprite: {<<: *hill, size: [30, 18], offset: [13, -1]}

  - id: sea
    transform: {position: [0, -10]}
    colliders:
      - {box: {size: [200, 20]}, area: {water: {density: 2}}}
    sprite: {size: [200, 20], color: "#2679c4b0", order: 5}

  # One body of two parts. Craters go through both, and what they cut loose falls.
  - id: island
    body: {}
    children:
      - name: earth
        colliders:
          - friction: 0.8
            density: 3
            polygon:
              points: &earth [
                [-16, -1.85], [-15.5, -1.62], [-15, -0.97], [-14.5, -0.02], [-14, 1.02], [-13.5, 1.97], [-13, 2.62],
                [-12.5, 2.85], [-12, 2.86], [-11.5, 2.91], [-11, 2.97], [-10.5, 3.03], [-10, 3.09], [-9.5, 3.14],
                [-9, 3.15], [-8.5, 3.09], [-8, 2.91], [-7.5, 2.64], [-7, 2.36], [-6.5, 2.09], [-6, 1.91],
                [-5.5, 1.85], [-5, 1.97], [-4.5, 2.32], [-4, 2.85], [-3.5, 3.5], [-3, 4.2], [-2.5, 4.85], [-2, 5.38],
                [-1.5, 5.73], [-1, 5.85], [-0.5, 5.74], [0, 5.44], [0.5, 4.99], [1, 4.45], [1.5, 3.91], [2, 3.46],
                [2.5, 3.16], [3, 3.05], [5.5, 3.05], [6, 3.2], [6.5, 3.6], [7, 4.15], [7.5, 4.7], [8, 5.1],
                [8.5, 5.25], [11, 5.25], [11.5, 4.9], [12, 4.05], [12.5, 3.2], [13, 2.85], [14, 2.85], [14.5, 2.4],
                [15, 1.23], [15.5, -0.23], [16, -1.4], [16.5, -1.85], [17, -5], [-16.5, -5]
              ]
              holes:
                - [
                  [0.6, 2.4], [0.65, 2.74], [0.2, 3.04], [-0.44, 3.23], [-1, 3.3], [-1.63, 3.23], [-2.27, 3.04],
                  [-2.53, 2.74], [-2.44, 2.4], [-2.34, 2.06], [-2.19, 1.76], [-1.68, 1.57], [-1, 1.5], [-0.46, 1.57],
                  [0.05, 1.76], [0.59, 2.06]
                ]
        # A clipped sprite shows only what is solid.
        sprite: {image: images/earth.png, size: [36, 12], offset: [0, 1], tiling: [6, 2], clip: true}
      - name: grass
        colliders:
          - friction: 0.8
            polygon:
              points: [
                [-16, -1.5], [-15.5, -1.27], [-15, -0.62], [-14.5, 0.33], [-14, 1.37], [-13.5, 2.32], [-13, 2.97],
                [-12.5, 3.2], [-12, 3.21], [-11.5, 3.26], [-11, 3.32], [-10.5, 3.38], [-10, 3.44], [-9.5, 3.49],
                [-9, 3.5], [-8.5, 3.44], [-8, 3.26], [-7.5, 2.99], [-7, 2.71], [-6.5, 2.44], [-6, 2.26], [-5.5, 2.2],
                [-5, 2.32], [-4.5, 2.67], [-4, 3.2], [-3.5, 3.85], [-3, 4.55], [-2.5, 5.2], [-2, 5.73], [-1.5, 6.08],
                [-1, 6.2], [-0.5, 6.09], [0, 5.79], [0.5, 5.34], [1, 4.8], [1.5, 4.26], [2, 3.81], [2.5, 3.51],
                [3, 3.4], [5.5, 3.4], [6, 3.55], [6.5, 3.95], [7, 4.5], [7.5, 5.05], [8, 5.45], [8.5, 5.6], [11, 5.6],
                [11.5, 5.25], [12, 4.4], [12.5, 3.55], [13, 3.2], [14, 3.2], [14.5, 2.75], [15, 1.58], [15.5, 0.12],
                [16, -1.05], [16.5, -1.5], [16.5, -1.85], [16, -1.4], [15.5, -0.23], [15, 1.23], [14.5, 2.4],
                [14, 2.85], [13, 2.85], [12.5, 3.2], [12, 4.05], [11.5, 4.9], [11, 5.25], [8.5, 5.25], [8, 5.1],
                [7.5, 4.7], [7, 4.15], [6.5, 3.6], [6, 3.2], [5.5, 3.05], [3, 3.05], [2.5, 3.16], [2, 3.46],
                [1.5, 3.91], [1, 4.45], [0.5, 4.99], [0, 5.44], [-0.5, 5.74], [-1, 5.85], [-1.5, 5.73], [-2, 5.38],
                [-2.5, 4.85], [-3, 4.2], [-3.5, 3.5], [-4, 2.85], [-4.5, 2.32], [-5, 1.97], [-5.5, 1.85], [-6, 1.91],
                [-6.5, 2.09], [-7, 2.36], [-7.5, 2.64], [-8, 2.91], [-8.5, 3.09], [-9, 3.15], [-9.5, 3.14],
                [-10, 3.09], [-10.5, 3.03], [-11, 2.97], [-11.5, 2.91], [-12, 2.86], [-12.5, 2.85], [-13, 2.62],
                [-13.5, 1.97], [-14, 1.02], [-14.5, -0.02], [-15, -0.97], [-15.5, -1.62], [-16, -1.85]
              ]
        sprite: {size: [36, 16], color: "#6cbf4a", clip: true}

  # What shows through the craters. It is in a category of its own, which nothing meets and no grenade carves.
  - name: shade
    colliders:
      - {polygon: {points: *earth}, filter: {category: 2, mask: 0}}
    sprite: {size: [36, 16], color: "#5c3d2860", clip: true, order: -1}

  - id: player
    transform: {position: [-10.5, 4.2]}
    body: {type: kinematic, gravity_scale: 2}
    character: {max_slope: 65, knock_back: true}
    colliders:
      - {capsule: {radius: 0.4, length: 0.5}, density: 2}
    sprite: &robot {image: images/robot.png, region: [0, 0, 12, 16], size: [0.98, 1.3], smooth: false, order: 2}
    script: artillery-player.rhai

  - &foe
    name: foe
    transform: {position: [4.2, 4.1]}
    body: {type: dynamic, fixed_rotation: true}
    colliders:
      - {capsule: {radius: 0.4, length: 0.5}, density: 1.4, friction: 0.7}
    sprite: {<<: *robot, color: "#ff7566", flip_x: true}
    script: artillery-foe.rhai
  - {<<: *foe, transform: {position: [9.2, 6.3]}}
  - {<<: *foe, transform: {position: [13.5, 3.9]}}

  - &crate
    name: crate
    transform: {position: [10.5, 6.05]}
    body: {type: dynamic}
    colliders:
      - {box: {size: [0.9, 0.9]}, breakable: {impulse: 6, shards: 6}}
    sprite: {image: images/crate.png, size: [0.9, 0.9]}
  - {<<: *crate, transform: {position: [10.45, 6.95]}}
  - {<<: *crate, transform: {position: [5.2, 3.85]}}

  - id: score
    transform: {position: [0, 14.8]}
    text: {size: 0.8, align: center, color: "#1d3a52", order: 9}

  # Templates.
  - id: grenade
    enabled: false
    body: {type: dynamic, angular_damping: 3}
    colliders:
      - {circle: {radius: 0.2}, density: 4, restitution: 0.2, friction: 0.9, rolling_resistance: 0.2}
    sprite: {shape: circle, size: [0.42, 0.42], color: "#28323c", order: 3}
    script: artillery-grenade.rhai
    children:
      - name: fuse
        sprite: {shape: circle, size: [0.18, 0.18], offset: [0, 0.24], color: "#ffb02e", order: 3}
  - id: dot
    enabled: false
    sprite: {shape: circle, size: [0.16, 0.16], color: "#ffffffd0", order: 4}
  - id: puff
    enabled: false
    sprite: {shape: circle, size: [1, 1], order: 6}
    script: puff.rhai
