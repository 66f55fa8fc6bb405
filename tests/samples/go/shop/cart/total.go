package cart

import "example.com/money/v2"

func (c *Cart) Total() (sum money.Cents) { // @block method ::Cart.Total
	c.lock.Lock() // @never shop/cart/cart.go::Cart.Lock
	for _, item := range c.items {
		sum += item.Total() // @edge calls shop/cart/cart.go::Item.Total @never ::Cart.Total
	}
	return sum
}

func (c *Cart) named(name string) string {
	return c.byName[name].Price.String() // @edge calls money/money.go::Cents.String
}

func (c *Cart) made() { c.make().Total() } // @edge calls shop/cart/cart.go::Item.Total

func shallowest(c Cart) { c.Note() } // @edge calls shop/cart/cart.go::Memo.Note @never shop/cart/cart.go::Log.Note

func keyed() Cart { return Cart{lock: newMutex()} } // @never shop/cart/cart.go::lock

func shadowed() {
	New := New() // @edge calls shop/cart/cart.go::New
	New.Lock()   // @edge calls shop/cart/cart.go::Cart.Lock
}

func switched(value any) {
	switch found := value.(type) {
	case *Item:
		found.Total() // @edge calls shop/cart/cart.go::Item.Total @never ::Cart.Total
	}
}

func each(visit func()) {}

func passed(c *Cart) { each(c.Lock) } // @edge uses shop/cart/cart.go::Cart.Lock

func same[T any](value T) T { return value }

func unknown(c *Cart) { same(c).Lock() } // @maybe calls shop/cart/cart.go::Cart.Lock
