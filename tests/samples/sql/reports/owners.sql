CREATE VIEW owners AS SELECT owner FROM cart; -- @maybe uses migrations/001_carts.sql::cart
CREATE TABLE [dbo].[Visit] ( -- @block class ::Visit
    [cart_id] integer REFERENCES [cart] ([id]), -- @block variable ::Visit.cart_id @maybe uses migrations/001_carts.sql::cart
    pages integer[] -- @block variable ::Visit.pages
);
