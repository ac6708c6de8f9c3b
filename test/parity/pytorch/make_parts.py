"""Writes expected/parts.json: each tiny checkpoint's scores over the answer's tokens, and for each attention head.

    python test/parity/pytorch/make_parts.py
"""
from types import SimpleNamespace

import torch
from transformers import PreTrainedTokenizerFast
from transformers.utils import chat_template_utils

from make import DATE, PARITY, encode, forward, load_model, render, write_json
from tiny_checkpoints import CHECKPOINTS

# Each answer is in brackets. Some rows have the same text, and one has characters that take several tokens.
MARKED = ["It is [12].", "[21] or 12.", "21 or [12].", "Hi [é３x] is."]
PROMPT = "4 x 3?"


def rounded(values):
    return [rounded(each) for each in values] if values.dim() > 0 else round(values.item(), 7)


def parts(model, tokenizer, marked):
    response = marked.replace("[", "").replace("]", "")
    pair = {"prompt": PROMPT, "response": response}
    start, end = marked.index("["), marked.index("]") - 1
    sequence, (_, text) = encode(tokenizer, model.config, pair), render(tokenizer, model.config, pair)
    offsets = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
    at = text.rindex(response)
    answer = [i for i, (first, last) in enumerate(offsets) if first < at + end and last > at + start]
    states, output = forward(model, sequence["ids"])
    attention, split = torch.cat(output.attentions).double(), sequence["responseStart"]

    def over(tokens):
        assert len(tokens) <= states[0].shape[-1], "HS is undefined"
        eigenvalues = torch.linalg.svdvals(torch.cat(states)[:, tokens].double()) ** 2
        shares = eigenvalues / eigenvalues.sum(1, keepdim=True)
        diagonals = attention[:, :, tokens, tokens].log()
        return {
            "tokens": len(tokens),
            "hs": rounded(eigenvalues.log().mean(1)),
            "me": rounded(-(shares * shares.log()).sum(1)),
            "as": rounded(diagonals.mean((1, 2))),
            "as_head": rounded(diagonals.mean(2)),
            "lookback": rounded(attention[:, :, [i for i in tokens if i >= split], :split].sum(3).mean(2)),
        }

    spans = {"all": list(range(len(offsets))), "answer": answer, "answer-end": answer[-1:]}
    return {"pair": pair | {"answerAt": {"start": start, "end": end}}, **{span: over(tokens) for span, tokens in spans.items()}}


torch.set_grad_enabled(False)
chat_template_utils.datetime = SimpleNamespace(now=lambda: DATE)
expected = {}
for name in CHECKPOINTS:
    folder = PARITY.parent / "checkpoints" / name
    model, tokenizer = load_model(folder), PreTrainedTokenizerFast.from_pretrained(folder)
    expected[name] = [parts(model, tokenizer, marked) for marked in MARKED]
write_json(PARITY / "expected/parts.json", expected)
