# Fill the feature cache once for each encoder, then run the experiment. WIKINEWS is a corpus of headlines.
#   summlab cache --data WIKINEWS --embedder elmo-mini --source-length 60
#   summlab cache --data WIKINEWS --embedder hf:sentence-transformers/all-MiniLM-L6-v2 --source-length 60 --precision bfloat16
#   summlab report reports/headline-embeddings.yaml -p data WIKINEWS
# To judge the headlines too, run it again with: -p metrics support -p sample 100
title: Do pretrained embeddings help a headline writer?
notebook: 12_an_experiment
parameters:
  data: sample-headlines
  sample: 500
  seeds: [0, 1, 2]
  baselines: [lead-1]
  against: learned
  # A narrower `headline`, for two passes over all the pairs, or five over 2,000.
  settings:
    {embedding: 64, hidden: 64, attention: 64, generates: 2000, tied: false, dropout: 0.1, batch: 32, beam: 4,
     validations: 4, validation_pairs: 256}
  systems:
    learned: &learned {preset: headline, steps: 1100}
    elmo-mini: &elmo {preset: headline-elmo, steps: 1100}
    MiniLM: &minilm
      {preset: headline-elmo, steps: 1100, embedder: "hf:sentence-transformers/all-MiniLM-L6-v2", embedder_precision: bfloat16}
    learned, 2,000 pairs: {<<: *learned, pairs: 2000, steps: 320}
    elmo-mini, 2,000 pairs: {<<: *elmo, pairs: 2000, steps: 320}
    MiniLM, 2,000 pairs: {<<: *minilm, pairs: 2000, steps: 320}
