"""Writes test/checkpoints/ and test/parity/expected/ with PyTorch. The tests themselves need no Python.

    pip install torch transformers
    python test/parity/pytorch/make.py [NAME ...]
"""
import copy
import json
import shutil
import sys
import tempfile
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import torch
import transformers
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast
from transformers.utils import chat_template_utils

from tiny_checkpoints import CHECKPOINTS
from tiny_tokenizers import TEMPLATES, TOKENIZERS

PARITY = Path(__file__).parents[1]
INPUTS = json.loads((PARITY / "inputs.json").read_text("utf-8"))
DATE = datetime(2024, 7, 26)
PUBLISHED = {
    "smollm2-135m": "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "published-gpt2": "openai-community/gpt2@main",
    "published-distilgpt2": "distilbert/distilgpt2@main",
}


def write_json(path, value, indent=None):
    path.write_text(json.dumps(value, indent=indent, ensure_ascii=False) + "\n", "utf-8")


def write_tokenizer(folder, spec):
    tokenizer = TOKENIZERS[spec["tokenizer"]]()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    settings = {"bos_token": "<s>", "eos_token": {"__type": "AddedToken", "content": "</s>", "normalized": False, "special": True}}
    if template := TEMPLATES.get(spec.get("template")):
        place = spec.get("template_in")
        if place == "jinja":
            (folder / "chat_template.jinja").write_text(template)
            settings["chat_template"] = "The file beside this one wins."
        elif place == "list":
            settings["chat_template"] = [{"name": "tool_use", "template": "Unused."}, {"name": "default", "template": template}]
        else:
            settings["chat_template"] = template
    write_json(folder / "tokenizer_config.json", settings, 2)
    return tokenizer.get_vocab_size()


def write_checkpoint(folder, spec):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    config = dict(spec["config"], vocab_size=write_tokenizer(folder, spec))
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(**copy.deepcopy(config)))
    torch.manual_seed(0)
    for name, weight in model.named_parameters():
        if weight.dim() == 1:
            weight.normal_(0 if name.endswith("bias") else weight.mean().item(), 0.3)
        else:
            weight.normal_(0, 0.5 if any(part in name for part in ("embed", "wte", "wpe")) else weight.shape[1] ** -0.5)
    model.to(getattr(torch, spec.get("dtype", "bfloat16"))).save_pretrained(folder, max_shard_size=spec.get("shard_size", "1GB"))
    (folder / "generation_config.json").unlink()
    write_json(folder / "config.json", config, 2)
    if not spec.get("prefix", True):
        tensors = load_file(folder / "model.safetensors")
        bare = {name.removeprefix(f"{model.base_model_prefix}."): tensor.clone() for name, tensor in tensors.items()}
        save_file(bare, folder / "model.safetensors", {"format": "pt"})


def render(tokenizer, config, pair):
    """The text up to the response, and the whole."""
    prompt, response = pair["prompt"], pair["response"]
    turns = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    if tokenizer.chat_template:
        fixed = dict(tokenize=False, enable_thinking=False, date_string=DATE.strftime("%d %b %Y"))
        head = tokenizer.apply_chat_template(turns, add_generation_prompt=True, **fixed)
        text = tokenizer.apply_chat_template([*turns, {"role": "assistant", "content": response}], **fixed)
    else:
        eos_id = config.eos_token_id[0] if isinstance(config.eos_token_id, list) else config.eos_token_id
        bos, eos = tokenizer.convert_ids_to_tokens([config.bos_token_id, eos_id])
        head = bos + "".join(turn["content"] + "\n" for turn in turns)
        text = head + response + eos
    return head, text


def encode(tokenizer, config, pair):
    head_ids, ids = (tokenizer.encode(t, add_special_tokens=False) for t in render(tokenizer, config, pair))
    start = next((i for i, (a, b) in enumerate(zip(head_ids, ids)) if a != b), len(head_ids))
    return {"ids": ids, "responseStart": start}


def forward(model, ids):
    """One sequence by itself: each block's output, and the model's own output."""
    base, states = model.base_model, []
    blocks = base.layers if hasattr(base, "layers") else base.h
    hooks = [b.register_forward_hook(lambda _, __, out: states.append(out[0] if isinstance(out, tuple) else out)) for b in blocks]
    output = model(torch.tensor([ids]), output_attentions=True, use_cache=False)
    for hook in hooks:
        hook.remove()
    return states, output


def score(model, ids, responseStart):
    """One sequence by itself, over both spans."""
    states, output = forward(model, ids)
    log_probabilities = output.logits[0].double().log_softmax(-1)
    nll = -sum(log_probabilities[i - 1, ids[i]].item() for i in range(responseStart, len(ids)))

    def over(first):
        hidden = torch.cat(states)[:, first:].double()
        _, tokens, width = hidden.shape
        eigenvalues = torch.linalg.svdvals(hidden) ** 2
        # Within a short window a repeated phrase repeats its states, and HS would then measure rounding.
        assert tokens > width or (eigenvalues[:, -1] > 1e-11 * eigenvalues[:, 0]).all(), "nearly singular"
        shares = eigenvalues / eigenvalues.sum(1, keepdim=True)
        diagonals = torch.cat(output.attentions).diagonal(dim1=2, dim2=3)[..., first:].double()
        rounded = lambda values: [round(value, 8) for value in values.tolist()]
        return {
            "tokens": tokens,
            "hs": rounded(eigenvalues.log().mean(1)) if tokens <= width else [None] * len(states),
            "me": rounded(-(shares * shares.log()).sum(1)),
            "as": rounded(diagonals.log().mean((1, 2))),
            "nll": round(nll, 8),
        }

    return {"all": over(0), "response": over(responseStart)}


def load_model(name, **options):
    model, report = AutoModelForCausalLM.from_pretrained(
        name, dtype=torch.float32, attn_implementation="eager", output_loading_info=True, **options
    )
    assert not report["missing_keys"], report
    return model


def expectations(name, pairs, variants, **options):
    # AutoTokenizer rebuilds some tokenizers, and then disagrees with their tokenizer.json.
    tokenizer, model = PreTrainedTokenizerFast.from_pretrained(name, **options), load_model(name, **options)
    sequences = [encode(tokenizer, model.config, pair) for pair in pairs]
    print(name, [len(sequence["ids"]) for sequence in sequences])
    scores = lambda model: [score(model, **sequence) for sequence in sequences]

    def variant(changes):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(name, folder, dirs_exist_ok=True)
            write_json(Path(folder, "config.json"), json.loads(Path(name, "config.json").read_text()) | changes)
            return {"changes": changes, "scores": scores(load_model(folder))}

    return {
        "madeWith": f"torch {torch.__version__}, transformers {transformers.__version__}",
        "sequences": sequences,
        "awkward": [encode(tokenizer, model.config, {"prompt": text, "response": text}) for text in INPUTS["awkward"]],
        "scores": scores(model),
        "variants": {label: variant(changes) for label, changes in variants.items()},
    }


def family_defaults():
    """What transformers makes of a config that has only a model_type."""

    def summary(model_type):
        config = AutoConfig.for_model(model_type)
        width, heads = config.hidden_size, config.num_attention_heads
        field = lambda *names: next((value for name in names if (value := getattr(config, name, None))), None)
        types = field("layer_types") or ["sliding_attention"] * config.num_hidden_layers
        rotary = field("rope_parameters") or {}
        rotates = field("no_rope_layers") or [1] * len(types)
        return {
            "width": width,
            "heads": heads,
            "keyValueHeads": field("num_key_value_heads") or heads,
            "headWidth": field("head_dim") or width // heads,
            "mlpWidth": field("intermediate_size") or 4 * width,
            "vocabulary": config.vocab_size,
            "context": config.max_position_embeddings,
            "tied": config.tie_word_embeddings,
            "epsilon": field("rms_norm_eps", "layer_norm_epsilon"),
            "windows": [field("sliding_window") if kind == "sliding_attention" else None for kind in types],
            "bases": [rotary.get(kind, rotary).get("rope_theta") if on else None for kind, on in zip(types, rotates)],
            "bos": config.bos_token_id,
            "eos": config.eos_token_id,
        }

    return {spec["config"]["model_type"]: summary(spec["config"]["model_type"]) for spec in CHECKPOINTS.values()}


def rotaries():
    """Frequencies at the sizes of real models, where a rounding error is multiplied by a large position."""

    def rotary(config):
        module = transformers.models.llama.modeling_llama.LlamaRotaryEmbedding(AutoConfig.for_model(**copy.deepcopy(config)))
        return {"frequencies": module.inv_freq.tolist(), "amplitude": module.attention_scaling}

    return {name: rotary(config) for name, config in INPUTS["rotaries"].items()}


def make(name):
    if name in CHECKPOINTS:
        folder = PARITY.parent / "checkpoints" / name
        write_checkpoint(folder, CHECKPOINTS[name])
        return expectations(folder, INPUTS["tiny"], CHECKPOINTS[name].get("variants", {}))
    if name in PUBLISHED:
        repository, revision = PUBLISHED[name].split("@")
        return {"model": repository, **expectations(repository, INPUTS["published"], {}, revision=revision)}
    return {"defaults": family_defaults, "rotaries": rotaries}[name]()


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    chat_template_utils.datetime = SimpleNamespace(now=lambda: DATE)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    (PARITY / "expected").mkdir(exist_ok=True)
    for name in sys.argv[1:] or [*CHECKPOINTS, *PUBLISHED, "defaults", "rotaries"]:
        write_json(PARITY / "expected" / f"{name}.json", make(name))
