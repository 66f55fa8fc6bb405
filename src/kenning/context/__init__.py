"""Packets: what a task needs, chosen from a snapshot and fitted to a budget."""
