extension Cart: Priced {
    var label: String { "cart" } // @block variable ::Cart.label @edge overrides Sources/Shop/Cart.swift::Priced.label

    func total() -> Int { // @edge overrides Sources/Shop/Cart.swift::Priced.total
        var sum = 0
        for line in lines { sum += line.cost() } // @edge calls Sources/Shop/Cart.swift::Line.cost
        return sum
    }

    func add(discount: Discount) {
        hidden() // @never Sources/Shop/Cart.swift::hidden
    }
}

extension Priced {
    func describe() -> Int { total() } // @edge calls Sources/Shop/Cart.swift::Priced.total
}

extension String {
    func shout() -> String { uppercased() }
}
