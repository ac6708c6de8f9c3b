"""Writes expected/parts.json: each tiny checkpoint's scores over the answer's tokens, and for each attention head.
It also has hidden states at three places, and the greedy tokens that follow an opening.

    python test/parity/pytorch/make_parts.py
"""
from types import SimpleNamespace

import torch
from transformers import PreTrainedTokenizerFast
from transformers.utils import chat_template_utils

from make import DATE, PARITY, encode, forward, load_model, render, write_json
from make_answers import greedy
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

    ids, predicted = sequence["ids"], output.logits[0].double().log_softmax(-1)

    def over(tokens):
        own = [i for i in tokens if i >= split]
        entropy = torch.stack([-(predicted[i - 1].exp() * predicted[i - 1]).sum() for i in own])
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
            "lookback": rounded(attention[:, :, own, :split].sum(3).mean(2)),
            "perplexity": rounded(torch.stack([-predicted[i - 1, ids[i]] for i in own]).mean().exp()),
            "entropy": rounded(entropy.mean()),
            "max_entropy": rounded(entropy.max()),
        }

    spans = {"all": list(range(len(offsets))), "answer": answer, "answer-end": answer[-1:]}
    last = max(i for i, (first, _) in enumerate(offsets) if first < at + len(response))
    turn_end = next(i for i in range(last + 1, len(ids)) if tokenizer.decode([ids[i]]).strip())
    places = [rounded(states[1][0, tokens, :4].mean(0)) for tokens in ([last], [turn_end], answer)]
    continued = greedy(model, ids[: last + 1], tokenizer.eos_token_id)["ids"][:3]
    pair |= {"answerAt": {"start": start, "end": end}}
    return {"pair": pair, "states": places, "continued": continued, **{span: over(tokens) for span, tokens in spans.items()}}


torch.set_grad_enabled(False)
chat_template_utils.datetime = SimpleNamespace(now=lambda: DATE)
expected = {}
for name in CHECKPOINTS:
    folder = PARITY.parent / "checkpoints" / name
    model, tokenizer = load_model(folder), PreTrainedTokenizerFast.from_pretrained(folder)
    expected[name] = [parts(model, tokenizer, marked) for marked in MARKED]
write_json(PARITY / "expected/parts.json", expected)
