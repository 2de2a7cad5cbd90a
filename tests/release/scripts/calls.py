"""The far end of `Install.call`. The scripts here run under either release, and import nothing of `tests`."""

import asyncio
import inspect
import json
import sys


def answer(functions):
    call = json.load(sys.stdin)
    result = functions[call["function"]](**call["arguments"])
    json.dump(asyncio.run(result) if inspect.iscoroutine(result) else result, sys.stdout)
