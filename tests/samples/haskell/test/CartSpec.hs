import Shop.Cart
import Shop.Money hiding (zero)

nothing = (zero, Penny) -- @never src/Shop/Money.hs::zero @edge uses src/Shop/Money.hs::Penny

spec = describe "a cart" $ do
  it "starts empty" $ -- @block function ::spec.a-cart.starts-empty
    total Empty `shouldBe` half 0 -- @edge calls src/Shop/Cart.hs::total @never src/Shop/Cart.hs::half
