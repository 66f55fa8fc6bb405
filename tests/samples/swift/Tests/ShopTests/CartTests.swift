import XCTest
@testable import Shop

final class CartTests: XCTestCase {
    func testAdding() { // @block method ::CartTests.testAdding
        let cart = Cart() // @edge calls Sources/Shop/Cart.swift::Cart.init
        cart.add(price: 1) // @edge calls Sources/Shop/Cart.swift::Cart.add(price:times:)
        cart.add(discount: Discount.percent(5)) // @edge calls Sources/Shop/Cart+Priced.swift::Cart.add
        cart.describe() // @edge calls Sources/Shop/Cart+Priced.swift::Priced.describe
        "a".shout() // @maybe calls Sources/Shop/Cart+Priced.swift::String.shout
    }

    func check(maybe: Cart?) {
        guard let cart = maybe else { return }
        cart.total() // @edge calls Sources/Shop/Cart+Priced.swift::Cart.total
    }
}
