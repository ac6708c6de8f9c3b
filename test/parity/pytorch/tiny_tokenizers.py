"""Small tokenizers and chat templates, each built the way that a published family builds its own."""
import json

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, trainers
from tokenizers import pre_tokenizers as pre

SPECIAL = ["<unk>", "<s>", "</s>", "<|turn|>", "<|end|>"]
CORPUS = [
    *["The answer to 'What is 4 x 3?' is 12.", "What is 4 x 3?", "It is 12.", "Be brief.", "Hi"] * 4,
    *["system", "user", "assistant", "26 Jul 2024", "July 26, 2024", "\n\n", "probably maybe"] * 2,
]
WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}%s| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"


def byte_level(*splitters, use_regex=True, normalizer=None, ignore_merges=False, corpus=CORPUS):
    tokenizer = Tokenizer(models.BPE(ignore_merges=ignore_merges))
    tokenizer.normalizer = normalizer
    last = pre.ByteLevel(add_prefix_space=False, use_regex=use_regex)
    tokenizer.pre_tokenizer = pre.Sequence([*splitters, last]) if splitters else last
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(special_tokens=SPECIAL, initial_alphabet=pre.ByteLevel.alphabet(), show_progress=False)
    tokenizer.train_from_iterator(corpus, trainer)
    return tokenizer


def sentence_piece(normalizer=None, pre_tokenizer=None, rstrip=False, corpus=CORPUS):
    """Characters, with bytes for those that the vocabulary lacks."""
    trained = Tokenizer(models.BPE())
    trained.pre_tokenizer = pre.Sequence([pre.Metaspace(), pre.Punctuation()])
    reserved = SPECIAL + [f"<0x{byte:02X}>" for byte in range(256)]
    trained.train_from_iterator(corpus, trainers.BpeTrainer(special_tokens=reserved, show_progress=False))
    model = json.loads(trained.to_str())["model"]
    merges = [tuple(merge) for merge in model["merges"]]
    tokenizer = Tokenizer(models.BPE(model["vocab"], merges, unk_token="<unk>", fuse_unk=True, byte_fallback=True))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
    tokenizer.decoder = decoders.Sequence(
        [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    )
    tokenizer.add_special_tokens([AddedToken(t, normalized=False, rstrip=rstrip and "|" in t) for t in SPECIAL])
    return tokenizer


TOKENIZERS = {
    "study": lambda: byte_level(corpus=[*CORPUS, *(f" {n}" for n in range(10, 100))]),
    "gpt2": byte_level,
    "starcoder": lambda **rest: byte_level(pre.Digits(individual_digits=True), **rest),
    "llama3": lambda **rest: byte_level(
        pre.Split(Regex(WORDS % "{1,3}"), "isolated"), use_regex=False, ignore_merges=True, **rest
    ),
    "qwen": lambda **rest: byte_level(
        pre.Split(Regex(WORDS % ""), "isolated"), use_regex=False, normalizer=normalizers.NFC(), **rest
    ),
    "mistral": lambda **rest: sentence_piece(pre_tokenizer=pre.Metaspace(prepend_scheme="first", split=False), **rest),
    "phi3": lambda **rest: sentence_piece(
        normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]), rstrip=True, **rest
    ),
    "gemma": lambda **rest: sentence_piece(normalizers.Replace(" ", "▁"), pre.Split(" ", "merged_with_previous"), **rest),
}

TURNS = (
    "{% for message in messages %}<|turn|>{{ message.role }}\n{{ message.content }}<|end|>{% endfor %}"
    "{% if add_generation_prompt %}<|turn|>assistant\n{% endif %}"
)
TEMPLATES = {
    "turns": TURNS,
    "bos": "{{ bos_token }}" + TURNS,
    "date_string": "{{ bos_token }}{{ date_string | default('no date') }}" + TURNS,
    "strftime_now": "  {% if strftime_now is defined %}\n{{ strftime_now('%B %d, %Y') }}{% endif %}" + TURNS,
    # The generation prompt is no prefix of the finished text, as with Qwen 3's thinking block.
    "diverging": TURNS + "{% if add_generation_prompt %}maybe{% endif %}",
    # With thinking off, the generation prompt holds the empty block that every finished turn has.
    "thinking": (
        "{% for message in messages %}<|turn|>{{ message.role }}\n{% if message.role == 'assistant' %}<think></think>{% endif %}"
        "{{ message.content.lstrip('\\n') }}<|end|>{% endfor %}{% if add_generation_prompt %}<|turn|>assistant\n"
        "{% if enable_thinking is defined and not enable_thinking %}<think></think>{% endif %}{% endif %}"
    ),
    "instruct": """\
{{- bos_token }}
{%- for message in messages %}
    {%- if message.role == 'assistant' %}
        {{- ' ' + message.content | trim + eos_token }}
    {%- elif message.role in ['system', 'user'] %}
        {{- message.content + '<|end|>' }}
    {%- else %}
        {{- raise_exception('Unknown role ' + message.role) }}
    {%- endif %}
{%- endfor %}
""",
}
