"""Missions and skeletons: what an agent is given, what it may change, and whether it kept to that."""
