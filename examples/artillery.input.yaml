# fulcrum run examples/artillery.scene.yaml --input examples/artillery.input.yaml --gif artillery.gif
fulcrum_input: 1
steps: 720
events:
  - {step: 1, pointer: [4, 4.5]}
  - {step: 20, press: [mouse_left], release: [mouse_left], pointer: [4, 4.5]}
  - {step: 80, press: [mouse_left], release: [mouse_left], pointer: [9, 6.5]}
  - {step: 110, press: [right]}
  - {step: 180, release: [right]}
  - {step: 200, press: [mouse_left], release: [mouse_left], pointer: [-2, 6]}
  - {step: 300, press: [mouse_left], release: [mouse_left], pointer: [13, 4.4]}
  - {step: 400, press: [mouse_left], release: [mouse_left], pointer: [-1, 5]}
  - {step: 500, press: [mouse_left], release: [mouse_left], pointer: [7, 5]}
