"""Training the letter-to-sound model on the American lexicon."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from articulatory.core.arrays import Floats, Ints
from articulatory.core.files import write_text
from articulatory.core.timeline import Pronunciation
from synth.onnx.export import export
from synth.symbols.accents import INVENTORY
from synth.symbols.ipa import write_phones
from synth.text.letter_to_sound import ALPHABET, DECODER, ENCODER, SOUNDS

PHONES = {label: index for index, label in enumerate(INVENTORY["us"], 1)}  # 0 is no phone
RAREST_SOUND = 15  # occurrences; rarer ones are mostly misalignments
BATCH = WIDTH = 256


def align(words: Mapping[str, Pronunciation], rounds: int = 4) -> dict[str, list[str]]:
    """Give each letter none, one or two of its word's phones, by Viterbi training (Black et al. 1998)."""
    groups = defaultdict(list)
    for word, phones in words.items():
        if len(phones) <= 2 * len(word):
            groups[len(word), len(phones)].append(word)
    coded = [
        (
            np.array([[ALPHABET.index(letter) for letter in word] for word in group]),
            np.array([[PHONES[phone.label] for phone in words[word]] for word in group]),
        )
        for group in groups.values()
    ]
    # Words with a phone for every letter start the counts: (letter, first phone, last phone).
    counts = np.full((len(ALPHABET), len(PHONES) + 1, len(PHONES) + 1), 0.5)
    for letters, sounds in coded:
        if letters.shape == sounds.shape:
            np.add.at(counts, (letters, np.zeros_like(sounds), sounds), 1)
    counts[:, 0, 0] = 0.1 * counts.sum(axis=(1, 2))
    for _ in range(rounds):
        scores, counts = np.log(counts / counts.sum(axis=(1, 2), keepdims=True)), np.full_like(counts, 0.01)
        ends = [_viterbi(letters, phones, scores, counts) for letters, phones in coded]
    return {
        word: [write_phones(words[word][start:end]) for start, end in zip([0, *row], row, strict=False)]
        for group, rows in zip(groups.values(), ends, strict=True)
        for word, row in zip(group, rows.tolist(), strict=True)
    }


def _viterbi(letters: Ints, phones: Ints, scores: Floats, counts: Floats) -> Ints:
    """(words, letters) phones used up after each letter, for words of one size. Adds to `counts`."""
    words, size = phones.shape
    best = np.tile(np.r_[0, np.full(size, -np.inf)], (words, 1))
    steps: list[Ints] = []
    for letter in letters.T[:, :, None]:
        options = np.full((3, words, size + 1), -np.inf)
        options[0] = best + scores[letter, 0, 0]
        # The tiny cost of lateness makes the first of two like letters the one that sounds.
        options[1, :, 1:] = best[:, :-1] + scores[letter, 0, phones] - 1e-5 * len(steps)
        options[2, :, 2:] = best[:, :-2] + scores[letter, phones[:, :-1], phones[:, 1:]]
        best = options.max(axis=0)
        steps.append(options.argmax(axis=0))
    rows, end, ends = np.arange(words), np.full(words, size), []
    for letter, step in zip(letters.T[::-1], steps[::-1], strict=True):
        taken = step[rows, end]
        first = np.where(taken == 2, phones[rows, np.maximum(end - 2, 0)], 0)
        np.add.at(counts, (letter, first, np.where(taken > 0, phones[rows, end - 1], 0)), 1)
        ends.append(end)
        end = end - taken
    return np.stack(ends[::-1], axis=1)


class Encoder(nn.Module):
    """A vector for each letter, from the whole spelling."""

    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.Embedding(len(ALPHABET), 32)
        self.lstm = nn.LSTM(32, WIDTH // 2, 2, batch_first=True, bidirectional=True)
        self.mix = nn.Linear(WIDTH, WIDTH)

    def forward(self, letters: torch.Tensor) -> torch.Tensor:
        return self.mix(self.lstm(self.letters(letters))[0])


class Decoder(nn.Module):
    """Scores a letter's sounds from its vector, the last two sounds, and whether stress has fallen."""

    def __init__(self, sounds: int) -> None:
        super().__init__()
        self.history = nn.ModuleList(nn.Embedding(count, WIDTH) for count in (sounds, sounds, 2))
        for weight in self.history.parameters():
            nn.init.normal_(weight, std=0.1)
        self.output = nn.Linear(WIDTH, sounds)

    def forward(self, encoded: torch.Tensor, *history: torch.Tensor) -> torch.Tensor:
        embedded = (embedding(each) for embedding, each in zip(self.history, history, strict=True))
        return self.output(sum(embedded, encoded).relu())


def store(encoder: Encoder, decoder: Decoder, sounds: list[str], folder: Path) -> None:
    write_text(folder / SOUNDS, "".join(f"{sound}\n" for sound in sounds))
    some = torch.zeros(3, dtype=torch.long)
    export(encoder, {"letters": some}, folder / ENCODER)
    history = {name: some.clone() for name in ("last", "before_last", "stressed")}
    export(decoder, {"encoded": torch.zeros(1, WIDTH), **history}, folder / DECODER)


def train(words: Mapping[str, Pronunciation], epochs: int, folder: Path) -> None:
    """Write what `LetterToSound` reads."""
    torch.manual_seed(0)
    aligned = align({word: phones for word, phones in words.items() if write_phones(phones).count("ˈ") == 1})
    frequency = Counter(sound for row in aligned.values() for sound in row)
    sounds = sorted(sound for sound, count in frequency.items() if count >= RAREST_SOUND)  # "" comes first
    index = {sound: number for number, sound in enumerate(sounds)}
    by_length = defaultdict(list)
    for word, row in aligned.items():
        if all(sound in index for sound in row):
            stressed = ["ˈ" in "".join(row[:position]) for position in range(len(row))]
            by_length[len(word)].append(
                [[*map(ALPHABET.index, word)], [index[sound] for sound in row], stressed]
            )
    tables = [torch.tensor(rows) for rows in by_length.values() if len(rows) >= BATCH // 4]

    encoder, decoder = Encoder(), Decoder(len(sounds))
    network = nn.ModuleList([encoder, decoder])
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * sum(len(table.split(BATCH)) for table in tables)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=steps, pct_start=0.1)
    for _ in tqdm(range(epochs), "letter-to-sound", disable=None):
        batches = [batch for table in tables for batch in table[torch.randperm(len(table))].split(BATCH)]
        for number in torch.randperm(len(batches)):
            letters, targets, stress = batches[number].unbind(1)
            history = nn.functional.pad(targets, (2, 0))
            with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
                logits = decoder(encoder(letters), history[:, 1:-1], history[:, :-2], stress)
            loss = nn.functional.cross_entropy(logits.float().flatten(0, 1), targets.flatten())
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            schedule.step()
    store(encoder, decoder, sounds, folder)
