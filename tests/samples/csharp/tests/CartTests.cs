namespace Checks;

public class CartTests
{
    private int Count => 2;

    [Fact]
    public void Sums()
    {
        var cart = new Cart(1);  // @edge calls src/Cart.cs::Cart @edge calls src/Cart.cs::Cart.Cart
        Assert.Equal(0, cart.Total());  // @edge calls src/Cart.cs::Cart.Total
        var line = new Shop.Pricing.Line { Count = 3 };  // @edge calls src/Pricing.cs::Line.Count @never ::CartTests.Count
    }

    [Fact]
    public void Prints(object thing)
    {
        if (thing is Shop.Pricing.Receipt receipt) receipt.First.Price();  // @edge calls src/Pricing.cs::Line.Price
    }
}
