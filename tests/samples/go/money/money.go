// Package money counts cents.
package money

type Cents int // @block type ::Cents

const (
	Free  Cents = iota // @block variable ::Free
	Penny              // @edge uses ::Cents
)

func (c Cents) String() string { return "" } // @block method ::Cents.String

func Round(c Cents) Cents { return c }
