#include <gtest/gtest.h>

#include "shop/cart.h"

using shop::Cart;

class CartTest : public testing::Test {
 protected:
  Cart cart_{1};
};

TEST_F(CartTest, Sums) {  // @block function ::CartTest.Sums @edge uses ::CartTest
  EXPECT_EQ(cart_.total(), 0);  // @edge calls src/cart.cc::Cart.total
}

TEST(Carts, Start) {
  Cart cart(7);  // @edge calls src/cart.cc::Cart.Cart
  cart.first().price();  // @edge calls include/shop/cart.h::Line.price
  auto* other = new shop::Cart(8);  // @edge calls include/shop/cart.h::Cart
  other->Priced::tax();  // @never include/shop/cart.h::Cart.tax
}

TEST_CASE("taxes", "[cart]") {  // @block function ::taxes
  const shop::Priced& priced = Cart(1);
  priced.tax();  // @edge calls src/fees.cc::Priced.tax
}
