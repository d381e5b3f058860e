# The second level.
fulcrum: 1
world: {background: "#37345a", scenes: [../platformer.scene.yaml]}
entities:
  - name: land
    children:
      - name: wall
        transform: {position: [-6, -2.5]}
        colliders:
          - box: {size: [4, 23]}
        sprite:
          image: things.png
          region: [48, 16, 16, 16]
          size: [4, 23]
          tiling: [4, 23]
          smooth: false
      - name: ground
        transform: {position: [0.5, -7]}
        colliders:
          - box: {size: [9, 14]}
        sprite:
          image: things.png
          region: [48, 16, 16, 16]
          size: [9, 14]
          tiling: [9, 14]
          smooth: false
      - name: ground
        transform: {position: [17.5, -7]}
        colliders:
          - box: {size: [9, 14]}
        sprite:
          image: things.png
          region: [48, 16, 16, 16]
          size: [9, 14]
          tiling: [9, 14]
          smooth: false
      - name: ground
        transform: {position: [33, -6.5]}
        colliders:
          - box: {size: [10, 15]}
        sprite:
          image: things.png
          region: [48, 16, 16, 16]
          size: [10, 15]
          tiling: [10, 15]
          smooth: false
      - name: wall
        transform: {position: [40, -2.5]}
        colliders:
          - box: {size: [4, 23]}
        sprite:
          image: things.png
          region: [48, 16, 16, 16]
          size: [4, 23]
          tiling: [4, 23]
          smooth: false
      - name: ledge
        transform: {position: [17.5, 2.2]}
        colliders:
          - box: {size: [3, 0.5]}
            one_way: [0, 1]
        sprite: {image: ../images/plank.png, size: [3, 0.5], smooth: false}

  - name: seesaw
    transform: {position: [9, -0.25]}
    body: {type: dynamic}
    colliders:
      - box: {size: [6, 0.5]}
        density: 12
    joints:
      - revolute: {limits: [-20, 20], spring: {hertz: 0.8, damping_ratio: 0.4}}
    sprite: {image: ../images/plank.png, size: [6, 0.5], tiling: [2, 1], smooth: false}

  - name: swing
    transform: {position: [25, 0]}
    body: {type: dynamic}
    colliders:
      - box: {size: [3, 0.5]}
        density: 30
    joints:
      - distance: {anchor: [-1.3, 0], to_anchor: [23.7, 9]}
      - distance: {anchor: [1.3, 0], to_anchor: [26.3, 9]}
    sprite: {image: ../images/plank.png, size: [3, 0.5], smooth: false}

  - name: coins
    children:
      - prefab: coin.scene.yaml
        transform: {position: [2, 0.6]}
      - prefab: coin.scene.yaml
        transform: {position: [8, 1.2]}
      - prefab: coin.scene.yaml
        transform: {position: [9, 1.2]}
      - prefab: coin.scene.yaml
        transform: {position: [10, 1.2]}
      - prefab: coin.scene.yaml
        transform: {position: [17, 3.2]}
      - prefab: coin.scene.yaml
        transform: {position: [18, 3.2]}
      - prefab: coin.scene.yaml
        transform: {position: [25, 1.4]}
      - prefab: coin.scene.yaml
        transform: {position: [31, 1.6]}

  - prefab: spikes.scene.yaml
    transform: {position: [16.5, 0]}

  - prefab: spikes.scene.yaml
    transform: {position: [17.5, 0]}

  - prefab: spikes.scene.yaml
    transform: {position: [18.5, 0]}

  - prefab: flag.scene.yaml
    transform: {position: [35, 1]}

  - id: player
    prefab: player.scene.yaml
    transform: {position: [-1, 0.5]}

  - prefab: view.scene.yaml
    overrides: {children: {help: {text: {color: "#98a3b8"}}}}
    transform: {position: [3, 2.5]}
    properties: {least_x: 3, most_x: 31}

  - prefab: coin.scene.yaml
    transform: {position: [32, 1.6]}

  - prefab: coin.scene.yaml
    transform: {position: [33, 1.6]}
