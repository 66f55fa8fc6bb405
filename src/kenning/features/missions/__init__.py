"""Missions and skeletons: an agent's work, bound beforehand and verified after."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
