module Shop
  module Audited
    def audit; end
  end

  module Finders
    def find; end
  end

  module Fees
    module_function

    def flat = 1
  end

  class Line
    def price = 1
  end

  class Basket
    def self.build = new

    def total = 0
  end

  class Cart
    def discount = audit_log
  end
end
