package cart

import (
	"sync"

	"example.com/money/v2" // @edge imports money/money.go::Cents
)

// Item is one line of a cart.
type Item struct { // @block class ::Item
	Price money.Cents // @edge uses money/money.go::Cents
}

func (i *Item) Total() money.Cents { return money.Round(i.Price) } // @edge calls money/money.go::Round

type Items []*Item

type Log struct{}

func (Log) Note() {}

type Audit struct{ Log } // @edge inherits ::Log

type Memo struct{}

func (Memo) Note() {}

type Cart struct {
	Audit
	Memo
	lock   sync.Mutex
	items  Items
	byName map[string]*Item
	make   func() *Item
}

func New() *Cart { return &Cart{} } // @edge uses ::Cart

func Open() (string, *Cart, error) { return "", New(), nil }

func (c *Cart) Lock() {}

func lock() {}
