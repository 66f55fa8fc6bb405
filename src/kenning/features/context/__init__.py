"""Packets: what a task needs, chosen from a snapshot and fitted to a budget."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
