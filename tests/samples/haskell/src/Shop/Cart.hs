module Shop.Cart (Cart (..), total) where

import Shop.Money (rounded) -- @edge imports src/Shop/Money.hs::rounded
import qualified Shop.Money as M

data Cart -- @block type ::Cart
  = Cart { prices :: [Int] } -- @block variable ::prices
  | Empty -- @block variable ::Empty

class Priced a where -- @block class ::Priced
  price :: a -> Int

instance Priced Cart where
  price cart = total cart -- @edge calls ::total

-- | The sum of its lines.
total :: Cart -> Int -- @block function ::total @edge uses ::Cart
total Empty = M.zero -- @edge uses src/Shop/Money.hs::zero
total cart = rounded (sum (prices cart)) -- @block function ::total @edge calls src/Shop/Money.hs::rounded

twice total = half total -- @never ::total @never ::half
  where
    half x = x

half x = let y = x in \z -> y `div` z
