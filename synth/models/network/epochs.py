"""The training loop, which every network shares."""

import copy
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import torch
from tqdm import tqdm

from articulatory.core.errors import InputError
from articulatory.core.files import replacing
from synth.models.interface import Example
from synth.models.network.batches import Batch, stretched
from synth.models.network.devices import choose_device, has_bfloat16
from synth.models.network.muon import Muon

Batches: TypeAlias = Callable[[Iterable[Example]], Iterator[Batch]]
LEAST_GAIN = 0.002  # of the validation loss in an epoch; with less, `converge` halves the learning rate
HALVINGS = 4


@dataclass(frozen=True)
class Objective:
    batches: Batches
    error: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]  # (rows,) for an output and its target
    stretch: float = 0.0


def fit(
    network: torch.nn.Module,
    objective: Objective,
    training: Sequence[Example],
    validation: Sequence[Example],
    *,
    epochs: int,
    learning_rate: float,
    weight_decay: float,
    muon: bool,
    seed: int,
    checkpoint: Path,
    converge: bool = False,
) -> dict:
    """Leave the network with the weights of its best epoch, and return its learning curve.

    The learning rate falls to 0 over `epochs` or, with `converge`, halves whenever the validation loss
    stalls, until that no longer helps. An interrupted run goes on from its last epoch.
    """
    device = choose_device(lambda device: _gradient(network, objective, training[0], device))
    half = has_bfloat16(device)
    network.to(device)
    matrices = [parameter for parameter in network.parameters() if parameter.ndim == 2]
    vectors = [parameter for parameter in network.parameters() if parameter.ndim != 2]
    optimizers = [
        Muon(matrices, weight_decay=weight_decay, dtype=torch.bfloat16 if half else torch.float32)
        if muon
        else torch.optim.AdamW(matrices, weight_decay=weight_decay, fused=True),
        torch.optim.Adam(vectors, betas=(0.9, 0.98), fused=True),
    ]

    def loss(batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        batch = batch.to(device)
        with torch.autocast(device.type, torch.bfloat16) if half else nullcontext():
            output = network(*batch.inputs.values())
        return objective.error(output, batch.target) @ batch.weight, batch.weight.sum()

    def shuffled(epoch: int) -> Iterator[Example]:
        random = np.random.default_rng([seed, epoch])
        for count, index in enumerate(random.permutation(len(training))):
            done = (epoch + (count + 0.5) / len(training)) / epochs
            share = 0.5 ** state["stalls"] if converge else min(1, (1 - done) / 0.7)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = learning_rate * min(done / 0.03, share)
            yield stretched(training[index], objective.stretch, random)

    state: dict = {"epoch": 0, "lowest": np.inf, "stalls": 0, "training": [], "validation": []}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(state["network"])
        for optimizer, saved in zip(optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
    bar = tqdm(range(state["epoch"], epochs), checkpoint.stem, epochs, initial=state["epoch"], disable=None)
    for epoch in bar:
        if state["stalls"] > HALVINGS:
            break
        torch.manual_seed(seed * epochs + epoch)
        network.train()
        sums = torch.zeros(2, device=device)
        for batch in objective.batches(shuffled(epoch)):
            total, weight = loss(batch)
            sums += torch.stack([total.detach(), weight])
            network.zero_grad()
            (total / weight.clamp(min=1)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            for optimizer in optimizers:
                optimizer.step()
        network.eval()
        with torch.no_grad():
            total, weight = torch.tensor([loss(batch) for batch in objective.batches(validation)]).sum(0)
        score = float(total / weight.clamp(min=1))
        if not np.isfinite(score):
            raise InputError(f"training the {checkpoint.stem} network diverged. Lower learning_rate.")
        bar.set_postfix(validation=f"{score:.4f}")
        state["training"].append(float(sums[0] / sums[1].clamp(min=1)))
        state["validation"].append(score)
        state["stalls"] += converge and score > (1 - LEAST_GAIN) * state["lowest"]
        if score < state["lowest"]:
            state |= {"lowest": score, "best": copy.deepcopy(network.state_dict())}
        state |= {
            "epoch": epoch + 1,
            "network": network.state_dict(),
            "optimizers": [each.state_dict() for each in optimizers],
        }
        torch.save(state, buffer := io.BytesIO())  # torch would not say that a disk is full
        with replacing(checkpoint) as draft:
            draft.write_bytes(buffer.getbuffer())
    network.load_state_dict(state["best"])
    network.cpu().eval()
    curve = {name: state[name] for name in ("training", "validation")}
    return curve | ({"converged": state["stalls"] > HALVINGS} if converge else {})


def _gradient(
    network: torch.nn.Module, objective: Objective, example: Example, device: torch.device
) -> torch.Tensor:
    """Of a copy of the network, without dropout, on one example."""
    torch.manual_seed(0)
    trial, batch = copy.deepcopy(network).to(device).eval(), next(objective.batches([example])).to(device)
    (objective.error(trial(*batch.inputs.values()), batch.target) @ batch.weight).backward()
    return torch.cat([each.grad.ravel() for each in trial.parameters() if each.grad is not None]).cpu()
