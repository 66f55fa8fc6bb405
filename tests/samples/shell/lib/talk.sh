announce() { echo done; }
