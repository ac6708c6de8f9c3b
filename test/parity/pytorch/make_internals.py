"""Writes expected/internals/: each tiny checkpoint's tensors from PyTorch, and their effective rank from NumPy.

    python test/parity/pytorch/make_internals.py
"""
import json

import numpy as np
import torch
from safetensors.torch import save_file

from make import PARITY, forward, load_model
from tiny_checkpoints import CHECKPOINTS

# The first two share a prefix, and lie on either side of longrope's limit.
PAIRS = 2


def effective_rank(hidden):
    singular = np.linalg.svd(hidden.astype(np.float64), compute_uv=False)
    shares = singular / singular.sum()
    return np.exp(-(shares * np.log(shares)).sum())


torch.set_grad_enabled(False)
(PARITY / "expected/internals").mkdir(exist_ok=True)
for name in CHECKPOINTS:
    model, tensors = load_model(PARITY.parent / "checkpoints" / name), {}
    for row, sequence in enumerate(json.loads((PARITY / f"expected/{name}.json").read_text())["sequences"][:PAIRS]):
        ids = sequence["ids"]
        states, output = forward(model, ids)
        log_prob = output.logits[0].double().log_softmax(-1)[range(len(ids) - 1), ids[1:]]
        tensors[f"{row}.hidden"] = torch.cat(states)
        tensors[f"{row}.attention"] = torch.cat(output.attentions)
        tensors[f"{row}.log_prob"] = torch.cat([torch.zeros(1), log_prob.float()])
        tensors[f"{row}.erank"] = torch.tensor([effective_rank(state[0].numpy()) for state in states]).float()
    save_file(tensors, PARITY / f"expected/internals/{name}.safetensors")
