"""What a change affects, the tests that it needs, and what test runs have shown."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
