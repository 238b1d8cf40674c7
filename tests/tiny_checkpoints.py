"""Random summarizers in the library's own classes, and what its `generate` writes with them."""

from functools import cache

import pytest
import torch

import summlab

KINDS = ["bart", "t5", "pegasus", "llama", "gpt2", "gemma2", "t5gemma"]
# These need not fit summlab's own steps.
OTHER_KINDS = [
    *("led", "longt5", "pegasus_x", "bigbird_pegasus", "mvp", "bloom", "falcon", "gpt_neo"),
    *("llama4_text", "qwen3_5_text", "mamba", "gpt_oss"),
]
TEMPLATE = "{% for m in messages %}<s>{{ m.role }}\n{{ m.content }}</s>\n{% endfor %}<s>assistant\n"
SEARCH = {"num_beams": 3, "length_penalty": 0.8}


def articles(count=6):
    """Model-written, and of different lengths."""
    texts = _sample()[:count]
    return [" ".join(text.split()[: 12 + 5 * at]) for at, text in enumerate(texts)]


@cache
def _sample():
    return list(summlab.load_corpus("sample-news").train["article"].head(20))


def _tokenizer(transformers, kind):
    from tokenizers import ByteLevelBPETokenizer, processors

    pieces = ByteLevelBPETokenizer()
    marks = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    pieces.train_from_iterator(_sample(), 500, special_tokens=list(marks.values()), show_progress=False)
    frames = dict.fromkeys(["bart", "led", "mvp"], "<s> $A </s>")
    frames |= dict.fromkeys(["t5", "longt5", "pegasus", "pegasus_x", "bigbird_pegasus"], "$A </s>")
    if kind in frames:
        pieces.post_processor = processors.TemplateProcessing(frames[kind], None, [("<s>", 0), ("</s>", 2)])
    template = TEMPLATE if kind in ("llama", "gemma2", "llama4_text", "qwen3_5_text") else None
    return transformers.PreTrainedTokenizerFast(tokenizer_object=pieces, chat_template=template, **marks)


def _sizes(kind, ids):
    """What is changed in the library's configuration for a family, which is that of a published model."""
    both = {"d_model": 16, "max_position_embeddings": 160, "init_std": 0.4, "decoder_start_token_id": 1}
    for side in ("encoder", "decoder"):
        both |= {f"{side}_layers": 2, f"{side}_attention_heads": 4, f"{side}_ffn_dim": 24}
    plain = {"hidden_size": 16, "num_hidden_layers": 2, "initializer_range": 0.4}
    alone = plain | {"intermediate_size": 24, "max_position_embeddings": 400}
    alone |= {"num_attention_heads": 4, "num_key_value_heads": 2}
    t5 = {"d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 2, "num_heads": 4, "decoder_start_token_id": 1}
    gemma = alone | {"head_dim": 4, "query_pre_attn_scalar": 4, "sliding_window": 20}
    led = {
        "attention_window": 8,
        "max_encoder_position_embeddings": 160,
        "max_decoder_position_embeddings": 40,
    }
    linear = {
        f"linear_{name}": 4 for name in ("key_head_dim", "value_head_dim", "num_key_heads", "num_value_heads")
    }
    experts = {"head_dim": 4, "num_local_experts": 4}
    return {
        **dict.fromkeys(["bart", "mvp"], both),
        "pegasus": both | {"forced_eos_token_id": 2},
        "led": {name: size for name, size in both.items() if "position" not in name} | led,
        "pegasus_x": both | {"forced_eos_token_id": 2, "block_size": 8, "num_global_tokens": 2},
        "bigbird_pegasus": both | {"block_size": 4},
        "t5": t5 | {"task_specific_params": {"summarization": {"prefix": "summarize: "}}},
        "longt5": t5 | {"local_radius": 5},
        "t5gemma": {"encoder": ids | gemma, "decoder": ids | gemma},
        "llama": alone,
        "gemma2": gemma,
        "gpt2": {"n_embd": 16, "n_layer": 2, "n_head": 4, "n_positions": 400, "initializer_range": 0.4},
        "bloom": plain | {"n_head": 4},
        "falcon": plain | {"num_attention_heads": 4},
        "gpt_neo": plain | {"num_heads": 4, "attention_types": [[["global", "local"], 1]], "window_size": 20},
        "llama4_text": alone | experts | {"intermediate_size_mlp": 24, "attention_chunk_size": 20},
        "qwen3_5_text": alone | linear | {"num_hidden_layers": 4, "head_dim": 16},
        "gpt_oss": alone | experts | {"sliding_window": 20},
        "mamba": plain,
    }[kind]


def save_checkpoint(folder, kind, seed=0, **changes):
    transformers = pytest.importorskip("transformers")
    tokenizer = _tokenizer(transformers, kind)
    ids = {"vocab_size": len(tokenizer), "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    config = transformers.AutoConfig.for_model(kind, **ids | _sizes(kind, ids) | changes)
    torch.manual_seed(seed)
    model = _library_class(transformers, config).from_config(config)
    with torch.no_grad():  # a stop token like a word that it writes late, so that summaries' lengths differ
        ids = tokenizer(articles(1)[0], return_tensors="pt")
        late = model.eval().generate(**ids, min_new_tokens=9, max_new_tokens=9, no_repeat_ngram_size=1)[0, -3]
        output = model.get_output_embeddings().weight
        output[2] = output[late] + 0.3 * output[2]
    lengths = {"min_new_tokens": 3, "max_new_tokens": 14}
    lengths["no_repeat_ngram_size"] = 2 * config.is_encoder_decoder  # the library's would count the prompt
    if kind == "bart":
        lengths = {
            "no_repeat_ngram_size": 2,
            "min_length": 5,
            "max_length": 16,
            "forced_bos_token_id": 0,
            "early_stopping": True,
        }
    model.generation_config.update(**SEARCH, **lengths)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def _library_class(transformers, config):
    return (
        transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    )


class Library:
    """A checkpoint as the library alone runs it."""

    def __init__(self, place, prompt="{article}", **options):
        import transformers

        config, self.prompt = transformers.AutoConfig.from_pretrained(place), prompt
        self.model = _library_class(transformers, config).from_pretrained(place, **options).eval()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(place)

    def ids(self, article):
        text = self.prompt.replace("{article}", article)
        if self.tokenizer.chat_template:
            turn = [{"role": "user", "content": text}]
            return self.tokenizer.apply_chat_template(turn, add_generation_prompt=True, return_tensors="pt")[
                "input_ids"
            ]
        return self.tokenizer(text, return_tensors="pt")["input_ids"]

    def written(self, article, **settings):
        ids = self.ids(article)
        out = self.model.generate(ids, attention_mask=torch.ones_like(ids), **settings)[0]
        return out[1 if self.model.config.is_encoder_decoder else ids.shape[1] :]

    def summary(self, article, **settings):
        return self.tokenizer.decode(self.written(article, **settings), skip_special_tokens=True)
