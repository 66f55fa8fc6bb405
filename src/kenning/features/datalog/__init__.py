"""Datalog over a snapshot: the language, its evaluation, and the facts and rules that come with it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
