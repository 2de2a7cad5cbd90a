"""Runs `facedown` with each connection to Redis led through a proxy, wherever Sentinel or Cluster sends it.

The first argument is JSON, with the proxy's port for each server's.
"""

import asyncio
import json
import runpy
import sys

if __name__ == "__main__":
    ports, connect = json.loads(sys.argv.pop(1)), asyncio.open_connection
    asyncio.open_connection = lambda host, port, **options: connect(host, ports[str(port)], **options)
    runpy.run_module("facedown.cli", run_name="__main__")
