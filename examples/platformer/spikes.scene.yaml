fulcrum: 1
entities:
  - name: spikes
    tags: [deadly]
    colliders: [{box: {size: [0.7, 0.3]}, offset: [0, 0.15], sensor: true}]
    sprite: {image: things.png, smooth: false, sheet: [4, 2], cell: 6, anchor: [0.5, 0]}
