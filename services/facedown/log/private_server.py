"""Released names that have moved."""

from facedown.renamed import forwards

__getattr__ = forwards(
    __name__,
    {
        "DURABLE": "facedown.store.private_server:DURABLE",
        "NoServer": "facedown.store.private_server:NoServer",
        "server_program": "facedown.store.private_server:server_program",
        "private_server": "facedown.store.private_server:private_server",
        "private_url": "facedown.store.private_server:private_url",
    },
)
