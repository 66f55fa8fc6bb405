module Shop.Money where

data Coin = Int Int | Penny

zero :: Int -- @never ::Int
zero = 0

rounded :: Int -> Int
rounded cents = cents
