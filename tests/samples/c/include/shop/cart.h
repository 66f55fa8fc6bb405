#ifndef SHOP_CART_H
#define SHOP_CART_H
#include "money.h"  /* @edge imports include/shop/money.h */
#include <time.h>   /* @never src/compat/time.h */

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cart cart;

/* The most lines in a cart. */
#define CART_LIMIT 20  /* @block variable ::CART_LIMIT */

SHOP_API cart *cart_new(void);  /* @block function ::cart_new @edge uses src/cart.c::cart_new */
SHOP_API int cart_total(const cart *c) SHOP_PURE;
int cart_swap(cart *old, cart *new);
extern int carts_made;  /* @edge uses src/cart.c::carts_made */

#define CART_EMPTY(c) (cart_total(c) == 0)  /* @block function ::CART_EMPTY @edge calls src/cart.c::cart_total */

#ifdef __cplusplus
}
#endif
#endif
