"""Released names that have moved."""

from facedown.renamed import forwards

__getattr__ = forwards(
    __name__,
    {
        "CannotStart": "facedown.host.worker:CannotStart",
        "Worker": "facedown.host.worker:Worker",
        "address": "facedown.host.worker:address",
        "running_worker": "facedown.host.worker:running_worker",
    },
)
