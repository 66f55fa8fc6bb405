"""Plain work on texts: decoding, lines, words, differences, merges, secrets and token estimates."""
