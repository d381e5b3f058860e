# The first of two levels. To make a game of it: fulcrum export examples/platformer.scene.yaml -o robot.html
fulcrum: 1
world:
  background: "#64a9dc"
  scenes: [platformer/cave.scene.yaml]
  window: {title: Robot Run}
entities:
  - name: scenery
    editor: {locked: true}
    children:
      - {name: hill, transform: {position: [-2, -2]}, sprite: {shape: circle, size: [16, 12], color: "#5b9fc4", order: -2}}
      - {name: hill, transform: {position: [14, -2]}, sprite: {shape: circle, size: [20, 15], color: "#5b9fc4", order: -2}}
      - {name: hill, transform: {position: [33, -2]}, sprite: {shape: circle, size: [18, 12], color: "#5b9fc4", order: -2}}
      - {name: hill, transform: {position: [5, -2]}, sprite: {shape: circle, size: [13, 8], color: "#57a6a5", order: -2}}
      - {name: hill, transform: {position: [24, -2]}, sprite: {shape: circle, size: [15, 9], color: "#57a6a5", order: -2}}
      - {name: hill, transform: {position: [40, -2]}, sprite: {shape: circle, size: [12, 9], color: "#57a6a5", order: -2}}
  - name: land
    children:
      - name: wall
        transform: {position: [-6, 6.5]}
        colliders: [{box: {size: [4, 21]}, offset: [0, -10]}]
        sprite: {image: images/tiles.png, region: [0, 0, 16, 16], size: [4, 1], tiling: [4, 1], smooth: false}
        children:
          - name: earth
            transform: {position: [0, -10.5]}
            sprite: {image: images/tiles.png, region: [16, 0, 16, 16], size: [4, 20], tiling: [4, 20], smooth: false}
      - name: ground
        transform: {position: [4, -0.5]}
        colliders: [{box: {size: [16, 14]}, offset: [0, -6.5]}]
        sprite: {image: images/tiles.png, region: [0, 0, 16, 16], size: [16, 1], tiling: [16, 1], smooth: false}
        children:
          - name: earth
            transform: {position: [0, -7]}
            sprite: {image: images/tiles.png, region: [16, 0, 16, 16], size: [16, 13], tiling: [16, 13], smooth: false}
      - name: ground
        transform: {position: [14.5, 0.5]}
        colliders: [{box: {size: [5, 15]}, offset: [0, -7]}]
        sprite: {image: images/tiles.png, region: [0, 0, 16, 16], size: [5, 1], tiling: [5, 1], smooth: false}
        children:
          - name: earth
            transform: {position: [0, -7.5]}
            sprite: {image: images/tiles.png, region: [16, 0, 16, 16], size: [5, 14], tiling: [5, 14], smooth: false}
      - name: ground
        transform: {position: [25.5, -0.5]}
        colliders: [{box: {size: [11, 14]}, offset: [0, -6.5]}]
        sprite: {image: images/tiles.png, region: [0, 0, 16, 16], size: [11, 1], tiling: [11, 1], smooth: false}
        children:
          - name: earth
            transform: {position: [0, -7]}
            sprite: {image: images/tiles.png, region: [16, 0, 16, 16], size: [11, 13], tiling: [11, 13], smooth: false}
      - name: ground
        transform: {position: [36.5, 1.5]}
        colliders: [{box: {size: [11, 16]}, offset: [0, -7.5]}]
        sprite: {image: images/tiles.png, region: [0, 0, 16, 16], size: [11, 1], tiling: [11, 1], smooth: false}
        children:
          - name: earth
            transform: {position: [0, -8]}
            sprite: {image: images/tiles.png, region: [16, 0, 16, 16], size: [11, 15], tiling: [11, 15], smooth: false}
      - name: wall
        transform: {position: [44, 6.5]}
        colliders: [{box: {size: [4, 21]}, offset: [0, -10]}]
        sprite: {image: images/tiles.png, region: [0, 0, 16, 16], size: [4, 1], tiling: [4, 1], smooth: false}
        children:
          - name: earth
            transform: {position: [0, -10.5]}
            sprite: {image: images/tiles.png, region: [16, 0, 16, 16], size: [4, 20], tiling: [4, 20], smooth: false}
      - name: ledge
        transform: {position: [7, 2]}
        colliders: [{box: {size: [3, 0.5]}, one_way: [0, 1]}]
        sprite: {image: images/plank.png, size: [3, 0.5], smooth: false}
      - name: ledge
        transform: {position: [25.5, 2]}
        colliders: [{box: {size: [3, 0.5]}, one_way: [0, 1]}]
        sprite: {image: images/plank.png, size: [3, 0.5], smooth: false}
  - name: coins
    children:
      - {prefab: platformer/coin.scene.yaml, transform: {position: [2, 0.6]}}
      - {prefab: platformer/coin.scene.yaml, transform: {position: [3, 0.6]}}
      - {prefab: platformer/coin.scene.yaml, transform: {position: [4, 0.6]}}
      - {prefab: platformer/coin.scene.yaml, transform: {position: [6.5, 3]}}
      - {prefab: platformer/coin.scene.yaml, transform: {position: [7.5, 3]}}
      - {prefab: platformer/coin.scene.yaml, transform: {position: [17.5, 3.2]}}
      - {prefab: platformer/coin.scene.yaml, transform: {position: [18.5, 3.6]}}
      - {prefab: platformer/coin.scene.yaml, transform: {position: [19.5, 3.2]}}
      - {prefab: platformer/coin.scene.yaml, transform: {position: [25.5, 3]}}
      - {prefab: platformer/coin.scene.yaml, transform: {position: [34, 2.6]}}
  - {prefab: platformer/spikes.scene.yaml, transform: {position: [25, 0]}}
  - {prefab: platformer/spikes.scene.yaml, transform: {position: [26, 0]}}
  - name: crate
    transform: {position: [9.5, 0.5]}
    body: {type: dynamic}
    colliders: [{box: {size: [1, 1]}, density: 6}]
    sprite: {image: images/crate.png, smooth: false}
  - {prefab: platformer/flag.scene.yaml, transform: {position: [39, 2]}, properties: {next: cave}}
  - {id: player, prefab: platformer/player.scene.yaml, transform: {position: [-1, 0.5]}}
  - {prefab: platformer/view.scene.yaml, transform: {position: [3, 2.5]}, properties: {least_x: 3, most_x: 35}}
