package pay

import "example.com/money/v2"

type Named interface{ Name() string }

type Method interface {
	Named                            // @edge inherits ::Named
	Charge(amount money.Cents) error // @block method ::Method.Charge
}

func Pay(method Method) { method.Charge(money.Penny) } // @edge calls ::Method.Charge @never shop/pay/card.go::Card.Charge

func Label[M Method](method M) string { return method.Name() } // @edge calls ::Named.Name
