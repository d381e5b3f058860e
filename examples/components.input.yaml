# fulcrum run examples/components.scene.yaml --input examples/components.input.yaml --gif components.gif
fulcrum_input: 1
steps: 420
events:
  - {step: 121, press: [right]}
  - {step: 161, press: [up], release: [up]}
  - {step: 171, release: [right]}
