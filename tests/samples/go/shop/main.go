package main

import (
	"example.com/rates"
	"example.com/shop/cart"
	"example.com/unused"
)

func main() {
	_, opened, _ := cart.Open() // @edge calls shop/cart/cart.go::Open
	opened.Total()              // @edge calls shop/cart/total.go::Cart.Total
	tax.Rate()                  // @edge calls rates/rates.go::Rate
	unused.Rate()               // @never unused/unused.go::Rate
	clear()                     // @maybe calls shop/clear_unix.go::clear @maybe calls shop/clear_windows.go::clear
}
