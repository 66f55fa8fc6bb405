int clock_now(void) { return 2; }
