#include <shop/cart.h>

struct cart {
    money prices[CART_LIMIT];
    struct cart *cart;
    int (*discount)(int);
};

int carts_made = 0;

static int clamp(int value);

cart *cart_new(void) {
    carts_made++;  /* @edge uses ::carts_made */
    return malloc(sizeof(struct cart));  /* @edge uses ::cart */
}

int cart_total(const cart *cart) {
    long sum = cents_of(&cart->prices[0]);  /* @edge calls include/shop/money.h::cents_of @edge uses ::cart.prices */
    sum += cart->cart->prices[1].cents;  /* @edge uses include/shop/money.h::money.cents */
    return clamp(sum + UP);  /* @edge calls ::clamp @never src/report.c::clamp @edge uses include/shop/money.h::rounding */
}

static int clamp(int value) {  /* @block function ::clamp */
#ifdef STRICT
    if (value < 0) {
#else
    if (value < -1) {
#endif
        return 0;
    }
    return value;
}

void cart_reset(cart *c, int (*cart_total)(void)) {
    c->discount = clamp;  /* @edge uses ::clamp */
    cart_total();  /* @never ::cart_total */
    unannounced();  /* @never src/report.c::unannounced */
    clock_now();  /* @maybe calls src/posix.c::clock_now @maybe calls src/windows.c::clock_now */
}
