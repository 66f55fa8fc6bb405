#include "shop/cart.h"

void test_total(void) {
    cart_total(cart_new());  /* @edge calls src/cart.c::cart_total @edge uses include/shop/cart.h::cart_total */
}

START_TEST(starts_empty) {  /* @block function ::starts_empty */
    ck_assert(CART_EMPTY(cart_new()));  /* @edge calls include/shop/cart.h::CART_EMPTY */
}
END_TEST
