describe("a cart", function()
  it("starts empty", function() -- @block function ::a-cart.starts-empty
    require("shop.cart").owed() -- @edge calls lua/shop/cart.lua::Cart.owed
    make():show() -- @maybe calls lua/shop/cart.lua::Cart.show
  end)
end)
