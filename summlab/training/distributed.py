"""The processes that work together: one, or several that accelerate launched."""

import os
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import torch
from torch import nn

from summlab.base.errors import SummlabError
from summlab.base.hardware import Device, choose_device


class Processes:
    def __init__(self, device: Device) -> None:
        self.device, self.size, self.rank = choose_device(device), 1, 0
        if int(os.environ.get("WORLD_SIZE", "1")) > 1:
            from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs

            # Coverage's weights get no gradient before their phase.
            options = DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False)
            # One process may decode far longer than another.
            patience = InitProcessGroupKwargs(timeout=timedelta(days=1))
            # The precision is the trainer's setting, whatever accelerate's own configuration says.
            self._accelerator = Accelerator(
                mixed_precision="no", cpu=self.device.type != "cuda", kwargs_handlers=[options, patience]
            )
            self.size, self.rank = self._accelerator.num_processes, self._accelerator.process_index
            self.device = choose_device("cpu") if self.device.type != "cuda" else self._accelerator.device

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def share(self, model: nn.Module) -> nn.Module:
        """The model, such that its gradients are averaged over the processes."""
        return self._accelerator.prepare_model(model) if self.size > 1 else model

    def mean(self, *values: float) -> list[float]:
        if self.size == 1:
            return list(values)
        tensor = torch.tensor(values, dtype=torch.float64, device=self.device)
        return self._accelerator.reduce(tensor, "mean").tolist()

    def gather(self, value: Any) -> list:
        """Each process's value."""
        if self.size == 1:
            return [value]
        from accelerate.utils import gather_object

        return gather_object([value])

    def first(self, action: Callable[[], Any]) -> None:
        """The leader acts while the others wait. Its refusal is theirs too."""
        if self.size == 1:
            action()
            return
        from accelerate.utils import broadcast_object_list

        refusal = None
        if self.is_main:
            try:
                action()
            except SummlabError as error:
                refusal = str(error)
        if refusal := broadcast_object_list([refusal])[0]:
            raise SummlabError(refusal)
