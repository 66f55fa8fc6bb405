import Shop.Cart

spec = describe "a cart" $ do
  it "starts empty" $ -- @block function ::spec.a-cart.starts-empty
    total Empty `shouldBe` half 0 -- @edge calls src/Shop/Cart.hs::total @never src/Shop/Cart.hs::half
