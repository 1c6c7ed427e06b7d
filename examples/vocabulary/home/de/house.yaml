language: de
intents:
  HassTurnOn:
    data:
      - sentences:
          - "schalte [das] Licht [im] {area} (an|ein)"
  HassTurnOff:
    data:
      - sentences:
          - "schalte [das] Licht [im] {area} aus"
  HassStartTimer:
    data:
      - sentences:
          - "Timer (für|auf) {minutes} Minuten"
lists:
  minutes:
    range: {from: 5, to: 60, step: 5}
