"""From bytes to blocks, references and fingerprints. Nothing here does I/O."""
