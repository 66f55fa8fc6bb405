"""The past of each block, from the journal and from git, and the journal's upkeep."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
