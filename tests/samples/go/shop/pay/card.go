package pay

import cents "example.com/money/v2"

type base struct{}

func (base) Name() string { return "" } // @edge overrides shop/pay/pay.go::Named.Name

type Card struct{ base }

func (c *Card) Charge(cents.Cents) error { return nil } // @edge overrides shop/pay/pay.go::Method.Charge

type Nameless struct{}

func (Nameless) Charge(cents.Cents) error { return nil } // @never shop/pay/pay.go::Method.Charge

type Battery struct{ base }

func (Battery) Charge(volts int) error { return nil } // @never shop/pay/pay.go::Method.Charge
