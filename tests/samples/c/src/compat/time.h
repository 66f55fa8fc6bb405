int time(void *out);
