"""Which operations would make the host wait for a device."""

import torch


def waits(operation, arguments):
    if "index" in operation.__name__ and isinstance(arguments[1], list | tuple):
        return any(index is not None and index.dtype == torch.bool for index in arguments[1])
    return bool({torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & set(operation.tags))
