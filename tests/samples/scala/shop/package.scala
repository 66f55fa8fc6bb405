package object shop {
  def free = Line(0) // @block function ::free @edge calls shop/Cart.scala::Line
}
