"""What each tiny checkpoint holds. Configs are written as they stand here, so that an absent field stays absent.

A variant is the same folder with some config fields replaced. Windows and rotary limits are shorter than the inputs.
"""
SIZES = dict(hidden_size=40, intermediate_size=16, num_hidden_layers=2, num_attention_heads=4, max_position_embeddings=128)
GROUPED = dict(SIZES, num_key_value_heads=2, rms_norm_eps=0.01)
GPT = dict(n_embd=40, n_layer=2, n_head=4, n_positions=128, bos_token_id=1, eos_token_id=2)
LLAMA3 = dict(factor=8.0, low_freq_factor=0.5, high_freq_factor=2.0, original_max_position_embeddings=16)
LONGROPE = dict(short_factor=[1.1, 1.4, 1.9], long_factor=[1.5, 3.0, 7.0])
SLIDING, FULL = "sliding_attention", "full_attention"

CHECKPOINTS = {
    # Other tests use this one as their model: it is wide enough that the study's math pairs have a Hidden Score.
    "llama": dict(
        config=dict(
            model_type="llama", hidden_size=96, intermediate_size=48, num_hidden_layers=3, num_attention_heads=4,
            num_key_value_heads=2, head_dim=8, max_position_embeddings=512, tie_word_embeddings=True,
        ),
        tokenizer="study", template="turns",
    ),
    "llama3": dict(
        config=dict(
            SIZES, model_type="llama", attention_bias=True, mlp_bias=True, rms_norm_eps=0.01, rope_theta=50.0,
            rope_scaling=dict(LLAMA3, rope_type="llama3"),
        ),
        tokenizer="llama3", template="date_string", shard_size="40KB",
        variants={
            "new spelling": dict(rope_scaling=None, rope_parameters=dict(LLAMA3, rope_type="llama3", rope_theta=20.0)),
            "both spellings": dict(rope_parameters=dict(rope_type="linear", factor=3.0, rope_theta=20.0)),
            "linear": dict(rope_scaling=dict(type="linear", factor=3.0)),
            "longrope": dict(rope_scaling=dict(
                rope_type="longrope", short_factor=[1, 2, 2, 3, 3], long_factor=[2, 3, 4, 5, 6], factor=3.0,
                original_max_position_embeddings=26,
            )),
            "relu": dict(hidden_act="relu"),
            "tied, with a stored head": dict(tie_word_embeddings=True),
            "other families' fields": dict(sliding_window=4, attention_multiplier=0.9, pretraining_tp=2),
        },
    ),
    "mistral": dict(
        config=dict(GROUPED, model_type="mistral", sliding_window=5, rope_theta=100.0),
        tokenizer="mistral", template="instruct", dtype="float16",
        variants={"no window": dict(sliding_window=None), "layer types": dict(layer_types=[FULL, SLIDING], head_dim=10)},
    ),
    "ministral": dict(
        config=dict(
            GROUPED, model_type="ministral", head_dim=6, sliding_window=4, layer_types=[SLIDING, FULL],
            rope_parameters=dict(rope_type="default", rope_theta=300.0), tie_word_embeddings=True,
        ),
        tokenizer="llama3", template="bos", template_in="jinja",
        variants={"every layer slides": dict(layer_types=None)},
    ),
    "qwen2": dict(
        config=dict(
            GROUPED, model_type="qwen2", use_sliding_window=True, sliding_window=6, max_window_layers=1, rope_theta=30.0,
            rope_scaling=dict(type="yarn", factor=4.0, original_max_position_embeddings=16), tie_word_embeddings=True,
        ),
        tokenizer="qwen", template="turns", template_in="list", prefix=False,
        variants={
            "window not in use": dict(use_sliding_window=False),
            "tuned yarn": dict(rope_scaling=dict(
                rope_type="yarn", factor=4.0, beta_fast=8, beta_slow=2, truncate=False, mscale=0.7, mscale_all_dim=1.5,
            )),
            "yarn with its own amplitude": dict(
                rope_scaling=dict(rope_type="yarn", factor=2.0, attention_factor=1.3, original_max_position_embeddings=64),
                original_max_position_embeddings=16,
            ),
        },
    ),
    "qwen3": dict(
        config=dict(
            GROUPED, model_type="qwen3", head_dim=12, attention_bias=True, use_sliding_window=True, sliding_window=5,
            layer_types=[SLIDING, FULL], tie_word_embeddings=True,
        ),
        tokenizer="qwen", template="diverging", template_in="jinja",
    ),
    "granite": dict(
        config=dict(
            GROUPED, model_type="granite", attention_bias=True, mlp_bias=True, embedding_multiplier=1.7,
            attention_multiplier=0.2, residual_multiplier=0.6, logits_scaling=3.0, tie_word_embeddings=True,
        ),
        tokenizer="starcoder", template="strftime_now",
    ),
    "smollm3": dict(
        config=dict(
            GROUPED, model_type="smollm3", num_hidden_layers=3, no_rope_layer_interval=2, rope_theta=60.0, pad_token_id=0,
            bos_token_id=1, eos_token_id=2,
        ),
        tokenizer="llama3", template="thinking", template_in="jinja",
        variants={
            "listed layers": dict(no_rope_layers=[0, 1, 1]),
            "a window where there is no rotary": dict(use_sliding_window=True, sliding_window=5),
        },
    ),
    "phi3": dict(
        config=dict(
            GROUPED, model_type="phi3", partial_rotary_factor=0.6, sliding_window=7, rope_theta=40.0, pad_token_id=0,
            rope_scaling=dict(LONGROPE, type="longrope"), original_max_position_embeddings=18,
        ),
        tokenizer="phi3", template="bos",
        variants={
            "new spelling": dict(rope_scaling=None, partial_rotary_factor=1.0, rope_parameters=dict(
                LONGROPE, rope_type="longrope", rope_theta=90.0, partial_rotary_factor=0.6, attention_factor=1.4,
            )),
            "su": dict(rope_scaling=dict(LONGROPE, type="su", factor=2.0)),
            "yarn means longrope": dict(rope_scaling=dict(LONGROPE, type="yarn")),
            "plain": dict(rope_scaling=None, partial_rotary_factor=1.0, sliding_window=None),
        },
    ),
    "gemma3_text": dict(
        config=dict(
            GROUPED, model_type="gemma3_text", num_hidden_layers=3, head_dim=8, query_pre_attn_scalar=14,
            attention_bias=True, sliding_window=5, sliding_window_pattern=2, rope_theta=200.0, rope_local_base_freq=20.0,
            rope_scaling=dict(rope_type="linear", factor=4.0), final_logit_softcapping=6.0,
        ),
        tokenizer="gemma", template="bos", template_in="jinja",
        variants={
            "new spelling": dict(rope_scaling=None, layer_types=[FULL, SLIDING, SLIDING], rope_parameters={
                FULL: dict(rope_type="linear", factor=2.0, rope_theta=70.0),
                SLIDING: dict(rope_type="default", rope_theta=9.0),
            }),
            "silu, no cap": dict(hidden_activation="silu", final_logit_softcapping=None),
            "unread fields": dict(attn_logit_softcapping=1.0, hidden_act="relu", rope_scaling=dict(type="linear", factor=4.0)),
        },
    ),
    "gpt2": dict(
        config=dict(GPT, model_type="gpt2", layer_norm_epsilon=0.01, scale_attn_by_inverse_layer_idx=True),
        tokenizer="gpt2", prefix=False,
        variants={
            "unscaled, erf": dict(scale_attn_weights=False, activation_function="gelu"),
            "Llama's names": dict(num_attention_heads=2, num_hidden_layers=1, activation_function="gelu_fast"),
        },
    ),
    "gpt_bigcode": dict(
        config=dict(GPT, model_type="gpt_bigcode", n_inner=16, eos_token_id=[4, 2]),
        tokenizer="starcoder", dtype="float32",
        variants={"unscaled": dict(scale_attn_weights=False, scale_attn_by_inverse_layer_idx=True)},
    ),
    "gpt_bigcode_multi_head": dict(
        config=dict(GPT, model_type="gpt_bigcode", n_inner=16, multi_query=False, tie_word_embeddings=False),
        tokenizer="mistral", dtype="float16",
    ),
}
