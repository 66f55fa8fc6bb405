require "shop"

RSpec.describe Shop::Cart do  # @block class ::Shop::Cart
  it "sums" do  # @block function ::Shop::Cart.sums
    expect(subject.total).to eq(0)  # @edge calls lib/shop/cart.rb::Shop.Cart.total
  end

  context "restored" do
    it "prices" do
      described_class.restore  # @edge calls lib/shop/cart.rb::Shop.Cart.restore
      line.price  # @edge calls lib/shop/pricing.rb::Shop.Line.price
    end

    let(:line) { Shop::Line.new }
  end
end
