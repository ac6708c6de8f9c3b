"""Writes test/parity/expected/answers.json: greedy answers, and hidden states at a response's last token.

    python test/parity/pytorch/make_answers.py
"""
import torch
from transformers import PreTrainedTokenizerFast

from make import PARITY, PUBLISHED, encode, load_model, write_json

PROMPTS = ["What is 4 x 3?", "What is 4?", "Name the capital of France.", "Hi"]
MAX_TOKENS = 12
TINY = ("llama", "mistral", "phi3", "gpt2")


def greedy(model, prompt, stop):
    """Runs the whole sequence at each step: with no cache, longrope is right on both sides of its limit."""
    ids = []
    while len(ids) < MAX_TOKENS:
        token = model(torch.tensor([prompt + ids]), use_cache=False).logits[0, -1].argmax().item()
        if token == stop:
            return {"ids": ids, "finished": True}
        ids.append(token)
    return {"ids": ids, "finished": False}


def expectations(name, **options):
    tokenizer, model = PreTrainedTokenizerFast.from_pretrained(name, **options), load_model(name, **options)
    sequences = [encode(tokenizer, model.config, {"prompt": prompt, "response": "Z"}) for prompt in PROMPTS]
    heads = [sequence["ids"][: sequence["responseStart"]] for sequence in sequences]
    ids = sequences[0]["ids"]
    last = max(i for i, token in enumerate(ids) if tokenizer.decode([token]).endswith("Z"))
    first_block = model(torch.tensor([ids]), output_hidden_states=True).hidden_states[1]
    return {
        "promptTokens": [len(head) for head in heads],
        "answers": [greedy(model, head, tokenizer.eos_token_id) for head in heads],
        "state": [round(value, 6) for value in first_block[0, last, :8].tolist()],
    }


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    repository, revision = PUBLISHED["smollm2-135m"].split("@")
    models = {name: expectations(PARITY.parent / "checkpoints" / name) for name in TINY}
    models[repository] = expectations(repository, revision=revision)
    write_json(PARITY / "expected" / "answers.json", {"prompts": PROMPTS, "maxTokens": MAX_TOKENS, "models": models})
