defmodule Shop.CartTest do
  use ExUnit.Case

  describe "a cart" do
    test "starts empty" do # @block function ::Shop.CartTest.a-cart.starts-empty
      assert Shop.Cart.total([]) == 0 # @edge calls lib/cart.ex::Shop.Cart.total
    end
  end
end
