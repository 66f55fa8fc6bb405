module Shop
  # What a customer is about to buy.
  class Cart < Basket  # @block class ::Shop.Cart @edge inherits lib/shop/pricing.rb::Shop.Basket
    include Audited  # @edge inherits lib/shop/pricing.rb::Shop.Audited
    extend Finders

    attr_reader :first  # @block method ::Shop.Cart.first

    def initialize
      @first = Line.new  # @edge calls lib/shop/pricing.rb::Shop.Line @never lib/shop/json.rb::Line
    end

    def total  # @edge overrides lib/shop/pricing.rb::Shop.Basket.total
      audit  # @edge calls lib/shop/pricing.rb::Shop.Audited.audit
      first.price  # @edge calls ::Shop.Cart.first @edge calls lib/shop/pricing.rb::Shop.Line.price
      super + Fees.flat  # @edge calls lib/shop/pricing.rb::Shop.Basket.total @edge calls lib/shop/pricing.rb::Shop.Fees.flat
      discount + MAX_LINES  # @edge calls lib/shop/pricing.rb::Shop.Cart.discount @edge uses lib/shop.rb::Shop.MAX_LINES
    end
    alias sum total

    def compare(other, total)
      other.audit  # @maybe calls lib/shop/pricing.rb::Shop.Audited.audit
      other.instance_eval { first }  # @never ::Shop.Cart.first
      total  # @never ::Shop.Cart.total
    end

    class << self
      def restore
        find  # @edge calls lib/shop/pricing.rb::Shop.Finders.find
        build  # @edge calls lib/shop/pricing.rb::Shop.Basket.build
        total  # @never ::Shop.Cart.total
      end
    end

    def copy
      self.class.restore  # @edge calls ::Shop.Cart.restore
      sum  # @edge calls ::Shop.Cart.total
    end
  end
end
