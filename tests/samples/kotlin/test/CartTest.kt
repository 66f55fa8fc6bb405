package shop

class CartTest {
    @Test
    fun `adds a line`() { // @block method ::CartTest.adds-a-line
        Cart.empty().add(1, 2) // @edge calls shop/Cart.kt::Cart.add(Int,Int)
    }
}

class CartSpec : FunSpec({
    context("a cart") {
        test("starts empty") { // @block function ::CartSpec.a-cart.starts-empty
            Cart.empty() // @edge calls shop/Cart.kt::Cart.empty
        }
    }
})
