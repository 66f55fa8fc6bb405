import Foundation

protocol Priced {
    var label: String { get }
    func total() -> Int // @block method ::Priced.total
}

struct Line {
    let price: Int // @block variable ::Line.price

    func cost() -> Int { price } // @edge uses ::Line.price
}

enum Discount {
    case none
    case percent(Int) // @block variable ::Discount.percent
}

/// What a customer has chosen.
class Cart {
    var lines: [Line] = []

    init(lines: [Line] = []) { // @block method ::Cart.init
        self.lines = lines // @edge uses ::Cart.lines
    }

    func add(_ line: Line) { // @block method ::Cart.add(_:)
        lines.append(line)
    }

    func add(price: Int, times: Int = 1) {
        add(Line(price: price)) // @edge calls ::Cart.add(_:) @never ::Cart.add(price:times:)
    }
}

final class GiftCart: Cart { // @edge inherits ::Cart
    override func add(_ line: Line) { // @edge overrides ::Cart.add(_:)
        super.add(line) // @edge calls ::Cart.add(_:)
    }
}

private func hidden() {}
