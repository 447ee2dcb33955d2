"""Converts OpenAI's Whisper weights for CTranslate2, without torch or transformers."""

import json
import shutil
from pathlib import Path

import numpy as np
from ctranslate2.specs import attention_spec, common_spec, transformer_spec, whisper_spec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

SOURCE_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
TIMESTAMP_STEP = 0.02

Weights = dict[str, np.ndarray]


def convert(source: Path, target: Path) -> None:
    """Write an int8 model and its tokenizer into the folder target."""
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = load_file(source / "model.safetensors")

    spec = whisper_spec.WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    fill_encoder(spec.encoder, under(weights, "model.encoder"))
    fill_decoder(spec.decoder, under(weights, "model.decoder"))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.register_vocabulary(vocabulary(source / "tokenizer.json", config["vocab_size"]))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def vocabulary(tokenizer: Path, size: int) -> list[str]:
    """List the tokens by id. Older tokenizer files leave out the timestamps at the end."""
    ids: dict[str, int] = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens = sorted(ids, key=lambda token: ids[token])
    return tokens + [f"<|{i * TIMESTAMP_STEP:.2f}|>" for i in range(size - len(tokens))]


def under(weights: Weights, name: str) -> Weights:
    prefix = name + "."
    return {key.removeprefix(prefix): value for key, value in weights.items() if key.startswith(prefix)}


def fill_encoder(spec: whisper_spec.WhisperEncoderSpec, weights: Weights) -> None:
    fill_linear(spec.conv1, weights, "conv1")
    fill_linear(spec.conv2, weights, "conv2")
    spec.position_encodings.encodings = weights["embed_positions.weight"]
    fill_norm(spec.layer_norm, weights, "layer_norm")
    for index, layer in enumerate(spec.layer):
        own = under(weights, f"layers.{index}")
        fill_attention(layer.self_attention, own, "self_attn", ("qkv", "o"))
        fill_feed_forward(layer.ffn, own)


def fill_decoder(spec: transformer_spec.TransformerDecoderSpec, weights: Weights) -> None:
    # The output projection is the token embedding.
    spec.embeddings.weight = spec.projection.weight = weights["embed_tokens.weight"]
    spec.position_encodings.encodings = weights["embed_positions.weight"]
    fill_norm(spec.layer_norm, weights, "layer_norm")
    for index, layer in enumerate(spec.layer):
        own = under(weights, f"layers.{index}")
        fill_attention(layer.self_attention, own, "self_attn", ("qkv", "o"))
        fill_attention(layer.attention, own, "encoder_attn", ("q", "kv", "o"))
        fill_feed_forward(layer.ffn, own)


def fill_attention(
    spec: attention_spec.MultiHeadAttentionSpec, weights: Weights, name: str, groups: tuple[str, ...]
) -> None:
    """Fuse each group of projections, named by their initials, into one linear layer."""
    own = under(weights, name)
    own["k_proj.bias"] = np.zeros_like(own["v_proj.bias"])  # Whisper's keys have no bias.
    projection = {"q": "q_proj", "k": "k_proj", "v": "v_proj", "o": "out_proj"}
    for linear, group in zip(spec.linear, groups, strict=True):
        linear.weight = np.concatenate([own[f"{projection[part]}.weight"] for part in group])
        linear.bias = np.concatenate([own[f"{projection[part]}.bias"] for part in group])
    fill_norm(spec.layer_norm, weights, f"{name}_layer_norm")


def fill_feed_forward(spec: transformer_spec.FeedForwardSpec, weights: Weights) -> None:
    fill_linear(spec.linear_0, weights, "fc1")
    fill_linear(spec.linear_1, weights, "fc2")
    fill_norm(spec.layer_norm, weights, "final_layer_norm")


def fill_linear(spec: common_spec.LinearSpec | common_spec.Conv1DSpec, weights: Weights, name: str) -> None:
    spec.weight, spec.bias = weights[f"{name}.weight"], weights[f"{name}.bias"]


def fill_norm(spec: common_spec.LayerNormSpec, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
