"""Finds a file's side of each seam: the keys that it offers, and those that it asks for. `link.seams` joins them.

A framework is rows of data in `frameworks`. `reading.py` applies them, and is imported only when a file is parsed.
"""
