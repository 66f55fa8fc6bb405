"""Drafts: private changes that are tried in a sandbox and committed all at once."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
