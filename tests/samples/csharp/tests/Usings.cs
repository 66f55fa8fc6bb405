global using Shop;
