"""What an editor shows and does: diagnostics, hovers, lenses, navigation and renames, as plain data."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
