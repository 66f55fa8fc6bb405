"""Skeletons: the structure of a state, described, compared or prescribed, and requirements folded upward."""
