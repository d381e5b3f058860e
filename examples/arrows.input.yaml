# fulcrum run examples/arrows.scene.yaml --input examples/arrows.input.yaml --gif arrows.gif
fulcrum_input: 1
steps: 360
events:
  - {step: 5, press: [mouse_left], release: [mouse_left], pointer: [9, 4.1]}
  - {step: 60, press: [mouse_left], release: [mouse_left], pointer: [4, 6.9]}
  - {step: 120, press: [mouse_left], release: [mouse_left], pointer: [9, 3.5]}
  - {step: 200, press: [mouse_left], release: [mouse_left], pointer: [4, 7.4]}
