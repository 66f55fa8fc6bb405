namespace Shop
{
    public partial class Cart
    {
        private int Discounted(int sum) => sum - lines.Count;  // @edge uses src/Cart.cs::Cart.lines
    }
}
