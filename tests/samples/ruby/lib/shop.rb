require "shop/cart"  # @edge imports lib/shop/cart.rb
require_relative "shop/pricing"  # @edge imports lib/shop/pricing.rb
require "json"  # @never lib/shop/json.rb

module Shop
  MAX_LINES = 20  # @block variable ::Shop.MAX_LINES
  BANNER = <<~TEXT
    At most #{MAX_LINES} lines. @edge uses ::Shop.MAX_LINES @block variable ::Shop.BANNER
  TEXT

  def self.open
    Cart.new  # @edge calls lib/shop/cart.rb::Shop.Cart @edge calls lib/shop/cart.rb::Shop.Cart.initialize
  end
end

def main
  Shop.open.total  # @edge calls lib/shop/cart.rb::Shop.Cart.total @edge uses ::Shop
end

main  # @edge calls ::main
