using System.Collections.Generic;
using Shop.Pricing;
using static Shop.Pricing.Fees;
using Item = Shop.Pricing.Line;

namespace Shop;

/// <summary>What a customer is about to buy.</summary>
[Audited]
public partial class Cart : Basket, IPriced  // @block class ::Cart @edge inherits ::Basket @edge inherits src/Pricing.cs::IPriced
{  // @edge uses src/Pricing.cs::AuditedAttribute
    private readonly List<Line> lines = new();  // @block variable ::Cart.lines @edge uses src/Pricing.cs::Line

    public Line Line { get; set; } = new();  // @edge calls src/Pricing.cs::Line

    public Cart(int owner) : base(owner) { }  // @edge calls ::Basket.Basket

    public override int Total()  // @edge overrides ::Basket.Total @edge overrides src/Pricing.cs::IPriced.Total
    {
        var sum = base.Total() + Flat();  // @edge calls ::Basket.Total @edge calls src/Pricing.cs::Fees.Flat
        foreach (var line in lines) sum += line.Price();  // @edge calls src/Pricing.cs::Line.Price @never src/Other.cs::Line.Price
        return Discounted(sum);  // @edge calls src/Cart.Discounts.cs::Cart.Discounted
    }

    public void Add(Item item) => Add(item.Price(), 1);  // @edge calls ::Cart.Add(int,int) @edge calls src/Pricing.cs::Line.Price

    public void Add(string name) => Line?.Price();  // @block method ::Cart.Add(string) @edge calls src/Pricing.cs::Line.Price

    public void Add(int price, int count = 1) => Add("gift");  // @edge calls ::Cart.Add(string) @never ::Cart.Add(Item)

    public int Sum<Basket>(Basket basket, System.Func<int> Total) => Total();  // @never ::Cart.Total @never ::Basket
}

public class Basket
{
    public Basket(int owner) { }

    public virtual int Total() => 0;
}
