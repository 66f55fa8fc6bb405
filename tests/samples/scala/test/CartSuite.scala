package checks

import shop.{Cart, rounded => tidy}
import shop._

def owed(cart: Cart) = tidy(cart.total) // @edge calls shop/Cart.scala::rounded @edge uses shop/Cart.scala::Cart.total

class CartSuite extends FunSuite {
  test("adds a line") { // @block function ::CartSuite.adds-a-line
    val cart = Cart.empty() // @edge calls shop/Cart.scala::Cart.empty
    cart.add(1, 2) // @edge calls shop/Cart.scala::Cart.add(Int,Int)
  }

  "a line" should "cost" in { // @block function ::CartSuite.cost
    Some(1) match { case Some(rounded) => rounded } // @never shop/Cart.scala::rounded
    for (x <- xs; (a, b) = x) yield Line(x)
  }
}
