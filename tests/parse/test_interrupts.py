"""Ctrl-C stops a parse, however late the parse is."""

import ctypes
import signal
import sys

import pytest

from kenning.parse import limits


@pytest.mark.skipif(sys.platform == "win32", reason="it needs an interval timer and the C library's usleep")
def test_an_interrupt_during_late_native_work_is_not_taken_for_slowness(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_FOR_ANY_FILE", -limits.ALWAYS_QUICK)
    hold_interpreter = ctypes.PyDLL(None).usleep  # As tree-sitter does. The signal ends it.
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), limits.time_limit("x" * (limits.ALWAYS_QUICK + 1)):
            signal.setitimer(signal.ITIMER_REAL, 0.15)
            hold_interpreter(900_000)
    finally:
        signal.signal(signal.SIGALRM, before)
