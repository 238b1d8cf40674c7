# Three prompts on a model behind an OpenAI-compatible server, each sampled with three seeds.
#   transformers serve HuggingFaceTB/SmolLM2-135M-Instruct      # or vLLM, Ollama, llama.cpp
#   OPENAI_BASE_URL=http://localhost:8000/v1 summlab report reports/prompts.yaml
# For your own trial, add: -p model openai:NAME -p data mine.csv -p sample 200
title: Which prompt gives the most faithful summaries?
notebook: 12_an_experiment
parameters:
  data: sample-news
  sample: 20
  model: openai:HuggingFaceTB/SmolLM2-135M-Instruct
  settings: {temperature: 0.7, top_p: 0.9, max_length: 80}
  systems:
    plain: {prompt: "Summarize this article.\n\n{article}"}
    two sentences: {prompt: "Summarize this article in two sentences.\n\n{article}"}
    facts only: {prompt: "{article}\n\nSummarize the article above. Use only facts that it states."}
  seeds: [0, 1, 2]
  baselines: [lead-3]
  metrics: support
  shown: rouge1 rouge2 rougeLsum supported_share
