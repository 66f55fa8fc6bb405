namespace other {
int flat(int cents) { return doubled(cents); }  // @never src/cart.cc::doubled
}
