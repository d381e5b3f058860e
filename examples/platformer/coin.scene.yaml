# A prefab. Every coin of both levels is an instance of it.
fulcrum: 1
entities:
  - name: coin
    tags: [coin]
    colliders: [{circle: {radius: 0.35}, sensor: true}]
    sprite:
      image: things.png
      smooth: false
      sheet: [4, 2]
      animations: [{name: spin, cells: [0, 1, 2, 3], rate: 8}]
      animation: spin
