language: en
intents:
  HassTurnOn:
    data:
      - sentences:
          - "<turn> on [the] {area} light[s]"
  HassTurnOff:
    data:
      - sentences:
          - "<turn> off [the] {area} light[s]"
  HassStartTimer:
    data:
      - sentences:
          - "[set a] timer for {minutes} minutes"
  HassNevermind:
    data:
      - sentences:
          - "never[ ]mind"
expansion_rules:
  turn: "(turn|switch)"
lists:
  minutes:
    range: {from: 5, to: 60, step: 5}
