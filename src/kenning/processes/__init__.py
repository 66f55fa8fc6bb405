"""Child processes: a pool of workers, and the pipes to them."""
