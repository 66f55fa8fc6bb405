CREATE VIEW owners AS SELECT owner FROM cart; -- @maybe uses migrations/001_carts.sql::cart
