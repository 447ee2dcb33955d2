import tempfile
import unittest
from pathlib import Path

import numpy as np
from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec
from tokenizers import Tokenizer, models

from convert import fill_attention, vocabulary


def attention_weights():
    """Each projection is filled with its own number: q 1, k 2, v 3, out 4."""
    weights = {"attn_layer_norm.weight": np.ones(1), "attn_layer_norm.bias": np.zeros(1)}
    for value, name in enumerate(["q", "k", "v", "out"], 1):
        weights[f"attn.{name}_proj.weight"] = np.full((1, 1), value)
        if name != "k":
            weights[f"attn.{name}_proj.bias"] = np.full(1, -value)
    return weights


def filled(groups, self_attention):
    spec = MultiHeadAttentionSpec(self_attention=self_attention)
    fill_attention(spec, attention_weights(), "attn", groups)
    return [(linear.weight.ravel().tolist(), linear.bias.tolist()) for linear in spec.linear]


class ConvertTest(unittest.TestCase):
    def test_self_attention_fuses_q_k_and_v_with_no_bias_for_k(self):
        self.assertEqual(filled(("qkv", "o"), True), [([1, 2, 3], [-1, 0, -3]), ([4], [-4])])

    def test_cross_attention_fuses_k_and_v(self):
        self.assertEqual(filled(("q", "kv", "o"), False), [([1], [-1]), ([2, 3], [0, -3]), ([4], [-4])])

    def test_vocabulary_is_in_id_order_and_ends_with_timestamps(self):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "tokenizer.json")
            Tokenizer(models.WordLevel({"a": 1, "b": 0}, unk_token="a")).save(str(file))
            self.assertEqual(vocabulary(file, 4), ["b", "a", "<|0.00|>", "<|0.02|>"])
