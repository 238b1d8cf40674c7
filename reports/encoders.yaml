# The runs that notebook 01 quotes. summlab report reports/encoders.yaml -p data YOUR_WIKIPEDIA_PAIRS
title: The four encoders of the feed-forward model
notebook: 12_an_experiment
parameters:
  seeds: [0]
  baselines: [first-20]
  preset: feedforward-quick
  settings: {hints: false, steps: 800, validations: 10}
  systems:
    "none": {encoder: "none"}
    bag: {encoder: bag}
    convolutional: {encoder: convolutional}
    attention: {encoder: attention}
