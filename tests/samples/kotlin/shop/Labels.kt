package shop

fun Line.describe() = "${cost()}" // @block method ::Line.describe @edge calls shop/Cart.kt::Line.cost

fun Priced.describe() = label // @edge uses shop/Cart.kt::Priced.label

fun String.shout() = uppercase()

fun rounded(cents: Int) = cents // @block function ::rounded

private fun hidden() = 1
