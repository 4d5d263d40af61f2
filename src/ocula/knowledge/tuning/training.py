"""LoRA on the language half of the local vision model."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from torch.nn.utils.rnn import pad_sequence

from ocula.errors import OculaError
from ocula.knowledge.tuning.captioner import Captioner
from ocula.knowledge.tuning.checkpoints import Checkpoint, read_checkpoint, write_checkpoint
from ocula.knowledge.tuning.pairs import Pair
from ocula.models.vision.scope import Scope
from ocula.progress import progress
from ocula.sources.atomic import write_once

Batches = Sequence[Sequence[Pair]]

_RANK = 8
_TARGETS = r".*text_model.*\.(q|k|v|o|gate|up|down)_proj"
_RATE = 1e-3
_WARM_UP = 0.05
_MOMENTS = ("exp_avg", "exp_avg_sq")
_MOST_UNSAVED = 10
_NO_TOKEN = -1


class Trainer:
    """Nothing in a step is random, so a resumed run ends as an unbroken one does."""

    def __init__(self, captioner: Captioner, batches: Batches, checkpoint: Path) -> None:
        self._captioner, self._batches, self._checkpoint = captioner, batches, checkpoint
        config = LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules=_TARGETS)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            self._adapted: Any = get_peft_model(captioner.model, config)
        self._weights = {n: w for n, w in self._adapted.named_parameters() if w.requires_grad}
        self._adam = torch.optim.Adam(self._weights.values())
        self.done = 0
        """Steps."""
        if checkpoint.exists():
            self._restore(read_checkpoint(checkpoint))

    def finish(self, adapter: Path, scope: Scope) -> None:
        """Takes the steps that are left, and writes the adapter."""
        steps = len(self._batches)
        unsaved = min(_MOST_UNSAVED, 1 + steps // 10)
        with progress("Training", steps) as advance:
            advance(self.done)
            while self.done < steps:
                self.step()
                if self.done % unsaved == 0:
                    write_checkpoint(self._checkpoint, self._state())
                advance(1)
        write_once(adapter, partial(self._write, scope))
        self._checkpoint.unlink(missing_ok=True)

    def _write(self, scope: Scope, adapter: Path) -> None:
        self._adapted.save_pretrained(adapter, save_embedding_layers=False)
        scope.write(adapter)

    def step(self) -> None:
        steps = len(self._batches)
        rising, falling = (self.done + 1) / (_WARM_UP * steps), 1 - self.done / steps
        self._adam.param_groups[0]["lr"] = _RATE * min(rising, falling)
        self._adam.zero_grad()
        loss = self._loss(self._batches[self.done])
        if not loss.isfinite():
            raise OculaError(f"Training diverged at step {self.done + 1}; try other --steps.")
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        self._adam.step()
        self.done += 1

    def _loss(self, batch: Sequence[Pair]) -> torch.Tensor:
        """On the answers alone. Padding comes last, where causal attention never sees it."""
        captioner, model, inputs, targets = self._captioner, self._captioner.model, [], []
        for pair in batch:
            prompt, answer = captioner.prompt(pair), captioner.answer(pair)
            inputs.append(torch.cat([prompt, captioner.embedded(answer[:-1])]))
            targets.append(torch.cat([answer.new_full([len(prompt) - 1], _NO_TOKEN), answer]))
        wanted = pad_sequence(targets, batch_first=True, padding_value=_NO_TOKEN)
        hidden = model.model.text_model(
            inputs_embeds=pad_sequence(inputs, batch_first=True), use_cache=False
        ).last_hidden_state
        is_answer = wanted != _NO_TOKEN
        return torch.nn.functional.cross_entropy(
            model.lm_head(hidden[is_answer]), wanted[is_answer]
        )

    def _state(self) -> Checkpoint:
        arrays: dict[str, Any] = {}
        for name, weight in self._weights.items():
            parts = {"weight": weight} | {m: self._adam.state[weight][m] for m in _MOMENTS}
            arrays |= {f"{kind}/{name}": one.numpy(force=True) for kind, one in parts.items()}
        return Checkpoint(self.done, arrays)

    def _restore(self, checkpoint: Checkpoint) -> None:
        def tensor(kind: str, name: str) -> torch.Tensor:
            values = checkpoint.arrays.get(f"{kind}/{name}")
            if np.shape(values) != self._weights[name].shape:  # type: ignore[arg-type]
                raise OculaError(f"{self._checkpoint} is of another model; delete it.")
            return torch.tensor(values, device=self._weights[name].device)

        self.done = checkpoint.step
        for name, weight in self._weights.items():
            weight.data = tensor("weight", name)
            moments = {moment: tensor(moment, name) for moment in _MOMENTS}
            self._adam.state[weight] = {"step": torch.tensor(float(self.done)), **moments}
