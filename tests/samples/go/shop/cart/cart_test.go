package cart_test

import (
	"testing"

	. "example.com/shop/cart"
)

func TestTotal(t *testing.T) {
	for _, each := range []struct{ cart *Cart }{{cart: New()}} { // @edge calls shop/cart/cart.go::New
		each.cart.Total() // @edge calls shop/cart/total.go::Cart.Total
	}
}
