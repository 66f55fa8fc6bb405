local money = require("shop.money") -- @edge imports lua/shop/money.lua

local Cart = {}
Cart.limit = 10 -- @block variable ::Cart.limit

local function cost(line) -- @block function ::cost
  return line.price
end

--- The sum of its lines.
function Cart:total() -- @block method ::Cart.total
  local sum = 0
  for _, line in ipairs(self.lines) do
    sum = sum + cost(line) -- @edge calls ::cost
  end
  return money.rounded(sum) -- @edge calls lua/shop/money.lua::rounded
end

Cart.owed = function(self, cost) -- @block function ::Cart.owed
  return cost(Cart.limit) -- @never ::cost @edge uses ::Cart.limit
end

function Cart:show()
  print(self:total()) -- @edge calls ::Cart.total
end

return Cart
