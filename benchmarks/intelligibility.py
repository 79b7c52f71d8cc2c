"""Word errors of whisper-base on everyday sentences, none of which is in ARCTIC.

Tune with --development, which has its own sentences. Texts are compared after Whisper's English normaliser.
"""

import argparse
from pathlib import Path

import jiwer
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

from benchmarks.peers import PIPER_VOICES, piper_voice, spoken_by
from synth.voices.kinds import load_voice

RECOGNIZER = "openai/whisper-base"
RATE = 16_000
BATCH = 10


def sentences(development: bool = False) -> list[str]:
    name = "development.txt" if development else "test.txt"
    return (Path(__file__).parent / "sentences" / name).read_text().splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--voice",
        action="append",
        help="may repeat; also festival, ljspeech or cori (default: slt and festival)",
    )
    parser.add_argument("--development", action="store_true")
    parser.add_argument(
        "--dtype", default="bfloat16", help="float32 is faster on processors without bfloat16"
    )
    options = parser.parse_args()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    processor = WhisperProcessor.from_pretrained(RECOGNIZER)
    model = WhisperForConditionalGeneration.from_pretrained(RECOGNIZER, dtype=getattr(torch, options.dtype))
    texts = sentences(options.development)
    for name in options.voice or ["slt", "festival"]:
        source = piper_voice(name) if name in PIPER_VOICES else name
        audio, heard = spoken_by(None if name == "festival" else load_voice(source), texts, RATE), []
        for start in range(0, len(audio), BATCH):
            features = processor(audio[start : start + BATCH], sampling_rate=RATE, return_tensors="pt")
            tokens = model.generate(features.input_features.to(model.dtype), language="en", max_new_tokens=40)
            heard += processor.batch_decode(tokens, skip_special_tokens=True)
        errors = total = 0
        for pair in zip(texts, heard, strict=True):
            found = jiwer.process_words(*map(processor.tokenizer.normalize, pair))
            if wrong := found.substitutions + found.deletions + found.insertions:
                print(f"  {pair[0]} -> {pair[1].strip()}")
            errors, total = errors + wrong, total + len(found.references[0])
        print(f"{name}: {errors} errors in {total} words, {errors / total:.1%}", flush=True)


if __name__ == "__main__":
    main()
