package shop

trait Priced {
  def total: Int // @block method ::Priced.total
}

case class Line(price: Int, count: Int = 1) {
  def cost(): Int = price * count
}

/** What a customer has chosen. */
class Cart(val lines: List[Line]) extends Priced { // @edge inherits ::Priced
  override def total: Int = lines.map(line => line.cost()).sum // @edge overrides ::Priced.total @edge calls ::Line.cost

  def add(line: Line): Cart = new Cart(line :: lines) // @block method ::Cart.add(Line) @never ::Maker.add

  def add(price: Int, count: Int): Cart = add(Line(price, count)) // @edge calls ::Cart.add(Line)
}

trait Maker {
  def add(line: Line): Cart
}

object Cart extends Maker {
  val Limit = 10 // @block variable ::Cart.Limit

  def empty(): Cart = new Cart(Nil)
}

enum Discount:
  case None, Half // @block variable ::Discount.Half

def rounded(cents: Int): Int = cents
