package app

import shop.Cart // @edge imports shop/Cart.kt::Cart
import shop.describe
import shop.rounded as tidy
import shop.*

fun checkOut() {
    val cart = Cart.empty() // @edge calls shop/Cart.kt::Cart.empty
    cart.describe() // @edge calls shop/Labels.kt::Priced.describe @never shop/Labels.kt::Line.describe
    tidy(cart.total()) // @edge calls shop/Labels.kt::rounded @edge calls shop/Cart.kt::Cart.total
    "done".shout() // @maybe calls shop/Labels.kt::String.shout
    hidden() // @never shop/Labels.kt::hidden
}

fun list(cart: Cart?) {
    for (line in cart!!.lines) line.describe() // @edge calls shop/Labels.kt::Line.describe
}

fun shadowed(checkOut: () -> Unit) = checkOut() // @never ::checkOut

fun untyped() = fetch { it.cost() } // @maybe calls shop/Cart.kt::Line.cost
