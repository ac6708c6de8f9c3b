"""Writes this folder's LoRA adapters, each with the scores that peft gives it. The tests themselves need no Python.

    pip install torch transformers peft
    python test/adapters/make.py
"""
import json
import os
import sys
from pathlib import Path

import peft
import torch
import transformers

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "parity" / "pytorch"))
from make import INPUTS, encode, load_model, score, write_json

# A base in test/checkpoints, and what differs from peft's defaults.
ADAPTERS = {
    "plain": ("llama", dict(r=2, lora_alpha=3, target_modules=["q_proj", "v_proj"])),
    "uneven": ("qwen3", dict(r=2, use_rslora=True, target_modules="all-linear", exclude_modules=["1.mlp.up_proj"],
                             rank_pattern={"0.self_attn.k_proj": 3}, alpha_pattern={r"^model\.layers\.1\..*down_proj": 1})),
    "one-block": ("phi3", dict(r=2, target_modules=["qkv_proj", "gate_up_proj"], layers_to_transform=1)),
    "transposed": ("gpt2", dict(r=2, target_modules=r".*\.c_(attn|proj|fc)", fan_in_fan_out=True, bias="all")),
    "embedding-and-head": ("gemma3_text", dict(r=2, target_modules=["embed_tokens", "lm_head"])),
    "saved-modules": ("qwen3", dict(r=1, target_modules=["o_proj"], modules_to_save=["lm_head", "input_layernorm"])),
}

if __name__ == "__main__":
    torch.set_grad_enabled(False)
    os.chdir(HERE.parents[1])
    for name, (family, options) in ADAPTERS.items():
        base, folder = f"test/checkpoints/{family}", HERE / name
        torch.manual_seed(0)
        model = peft.get_peft_model(load_model(base), peft.LoraConfig(task_type="CAUSAL_LM", **options))
        for key, weight in model.named_parameters():
            # A wrapped embedding or head is saved too, so it is changed to show that the saved one is read.
            if weight.requires_grad or key.endswith("embed_tokens.base_layer.weight"):
                weight += 0.1 * torch.randn_like(weight)
        model.to(torch.bfloat16).save_pretrained(folder)
        (folder / "README.md").unlink()

        loaded = peft.PeftModel.from_pretrained(load_model(base), folder).eval().get_base_model()
        tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(base)
        write_json(folder / "expected.json", {
            "madeWith": f"torch {torch.__version__}, transformers {transformers.__version__}, peft {peft.__version__}",
            "scores": [score(loaded, **encode(tokenizer, loaded.config, pair)) for pair in INPUTS["tiny"]],
        })
