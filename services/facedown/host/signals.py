"""The signals that stop a host's processes."""

import signal


def stop_signals() -> list[signal.Signals]:
    """Besides Ctrl-C. A hang-up is one, unless the process was started to ignore it, as by nohup."""
    return [signal.SIGTERM] + [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN)
