# A prefab. This file never changes.
fulcrum: 1
entities:
  - children:
      - id: bulb
        body: {type: dynamic}
        colliders: [circle: {radius: 0.2}]
        joints: [revolute: {id: cord, anchor: [0, 1]}]
      - {name: shade}
