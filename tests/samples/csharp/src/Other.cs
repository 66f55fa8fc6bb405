namespace Other;

public class Line
{
    public int Price() => new Cart(1).Total();  // @never src/Cart.cs::Cart
}
