module Shop.Money where

zero :: Int
zero = 0

rounded :: Int -> Int
rounded cents = cents
