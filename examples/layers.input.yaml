# fulcrum run examples/layers.scene.yaml --input examples/layers.input.yaml --gif layers.gif
fulcrum_input: 1
steps: 420
events:
  - {step: 20, press: [right]}
  - {step: 62, press: [up], release: [up]}
  - {step: 118, press: [up], release: [up]}
  - {step: 240, press: [o], release: [o]}
  - {step: 330, release: [right]}
