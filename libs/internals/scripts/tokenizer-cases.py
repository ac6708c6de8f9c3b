"""Prints the values that src/checkpoint/tokenizer.spec.ts and jinja.spec.ts expect. Run it from the repository's root."""
import json

from jinja2 import Template
from tokenizers import Tokenizer


def show(text, change):
    spec = json.load(open("test/checkpoints/gpt2/tokenizer.json"))
    change(spec, len(spec["model"]["vocab"]))
    print(Tokenizer.from_str(json.dumps(spec)).encode(text + "\n").tokens)


def single_word(spec, size):
    flags = dict(single_word=True, lstrip=False, rstrip=False, normalized=False, special=False)
    spec["added_tokens"].append(dict(id=size, content="ox", **flags))


def unmerged_word(ignore_merges):
    def change(spec, size):
        spec["model"]["vocab"]["fox"] = size
        spec["model"]["ignore_merges"] = ignore_merges

    return change


show("ox,box,oxo,ox_,oxox,(ox)", single_word)
show("fox,foxy", unmerged_word(True))
show("fox,foxy", unmerged_word(False))

value = {"a": [1, 2.5, True, None], "it's": 'say "it\'s"\n\\ é\u00a0'}
print(Template("{{ value }}|{{ value | string }}").render(value=value))
