#include "shop/cart.h"

using namespace shop;

int fees::flat(int cents) { return cents; }  // @block function ::fees.flat @edge uses include/shop/cart.h::flat

int Priced::tax() const {
  return total();  // @edge calls include/shop/cart.h::Priced.total
}
