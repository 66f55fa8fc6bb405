"""The weights that benchmarks/ranking.py fits. It writes this file."""

FITTED = {
    "title": 1.42,
    "words": 1.77,
    "code words": 1.39,
    "file": 2.05,
    "class": 0.98,
    "name": 1.31,
    "whole name": 0.69,
    "path": 1.51,
    "folder": 1.66,
    "identifiers": 1.23,
    "quoted": 0.50,
    "named": 0.50,
    "named file": 0.76,
    "traceback": 0.50,
    "used by a match": 0.50,
    "size": 1.63,
    "function": 0.82,
}
