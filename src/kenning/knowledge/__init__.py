"""What people and agents have written down, and whether it still holds."""
