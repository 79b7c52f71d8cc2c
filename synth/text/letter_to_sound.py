"""Letter-to-sound for words in no lexicon: a bidirectional LSTM gives each letter its phones, with stress."""

import zlib
from functools import cache
from pathlib import Path

import numpy as np

from articulatory.core.timeline import Pronunciation
from synth.onnx.runtime import OnnxNetwork
from synth.symbols.ipa import read_phones
from synth.text.lexicon import ASSETS

ALPHABET = "abcdefghijklmnopqrstuvwxyz'"
MODEL = ASSETS / "letter_to_sound"
ENCODER, DECODER, SOUNDS = "encoder.onnx", "decoder.onnx", "sounds.txt"
BEAM = 4


def is_held_out(word: str) -> bool:
    """One word in fifty is kept from training, by its first five letters so that its inflections are too."""
    return zlib.crc32(word[:5].encode()) % 50 == 0


class LetterToSound:
    """`sounds` lists what a letter can stand for."""

    def __init__(self, folder: Path) -> None:
        self.encoder, self.decoder = OnnxNetwork(folder / ENCODER), OnnxNetwork(folder / DECODER)
        self.sounds = (folder / SOUNDS).read_text("utf-8").splitlines()
        self.primary = np.array([sound.count("ˈ") for sound in self.sounds])

    def __call__(self, word: str) -> Pronunciation:
        """The American pronunciation of a word over ALPHABET, by beam search, with one primary stress."""
        encoded = self.encoder(np.array([ALPHABET.index(letter) for letter in word]))
        # Each path starts with two silent letters (sound 0) as its history.
        paths, scores, stresses = np.zeros((1, 2), int), np.zeros(1), np.zeros(1, int)
        for row in encoded:
            logits = self.decoder(row[None], paths[:, -1], paths[:, -2], stresses)
            totals = scores[:, None] + logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
            counts = stresses[:, None] + self.primary
            # The beam is kept apart for paths with and without their stress, so that neither kind dies out.
            best = [np.argsort(np.where(counts == n, -totals, np.inf), axis=None)[:BEAM] for n in (0, 1)]
            path, sound = np.unravel_index(np.concatenate(best), totals.shape)
            paths = np.column_stack([paths[path], sound])
            scores, stresses = totals[path, sound], counts[path, sound]
        chosen = paths[np.argmax(np.where(stresses == 1, scores, -np.inf))]
        return read_phones(" ".join(self.sounds[sound] for sound in chosen))


@cache
def built_in_letter_to_sound() -> LetterToSound:
    return LetterToSound(MODEL)
