# fulcrum run examples/platformer.scene.yaml --input examples/platformer.input.yaml --gif platformer.gif
fulcrum_input: 1
steps: 900
events:
  - {step: 10, press: [right]}
  - {step: 74, press: [space], release: [space]}
  - {step: 130, press: [space], release: [space]}
  - {step: 182, press: [space], release: [space]}
  - {step: 250, press: [space], release: [space]}
  - {step: 318, press: [space], release: [space]}
  - {step: 490, press: [space], release: [space]}
  - {step: 548, press: [space], release: [space]}
  - {step: 604, press: [space], release: [space]}
  - {step: 642, press: [space], release: [space]}
  - {step: 712, press: [space], release: [space]}
