static int clamp(int value) { return value; }
int unannounced(void) { return clamp(1); }  /* @edge calls ::clamp */
