#include "shop/cart.h"

namespace shop {
namespace {
int doubled(int cents) { return 2 * cents; }
}  // namespace

Cart::Cart(int owner) : gift_(std::make_unique<Line>()) {}  // @block method ::Cart.Cart @edge calls include/shop/cart.h::Line

int Cart::total() const {  // @edge overrides include/shop/cart.h::Priced.total @edge uses include/shop/cart.h::Cart
  int sum = fees::flat(1);  // @edge calls src/fees.cc::fees.flat @never src/other.cc::flat
  for (const auto& line : lines_) sum += line.price();  // @edge calls include/shop/cart.h::Line.price
  return rounded(doubled(sum));  // @edge calls include/shop/cart.h::Priced.rounded @edge calls ::doubled
}

void Cart::add(const Line& line, int count) {  // @block method ::Cart.add(Line&,int)
  gift_.reset();  // @never include/shop/cart.h::Line.reset
  this->add(1, count, true);  // @edge calls ::Cart.add(int,int,bool) @never ::Cart.add(Line&,int)
}

void Cart::add(int price, int count, bool taxed) {
  gift_->reset();  // @edge calls include/shop/cart.h::Line.reset
}

}  // namespace shop
