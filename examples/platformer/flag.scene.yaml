# Its property `next` names the level that it leads to. Without one, the game is won.
fulcrum: 1
entities:
  - name: flag
    tags: [goal]
    colliders: [{box: {size: [0.6, 8]}, offset: [-0.6, 4], sensor: true}]
    sprite:
      image: things.png
      size: [2, 2]
      anchor: [0.5, 0]
      smooth: false
      sheet: [4, 2]
      animations: [{name: wave, cells: [4, 5], rate: 3}]
      animation: wave
