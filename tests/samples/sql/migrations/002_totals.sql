ALTER TABLE Cart -- @block class ::Cart @edge uses migrations/001_carts.sql::cart
    ADD COLUMN note text; -- @block variable ::Cart.note

CREATE FUNCTION total(wanted integer) RETURNS integer AS $$ -- @block function ::total
    SELECT sum(price) FROM line WHERE cart_id = wanted -- @edge uses migrations/001_carts.sql::line
$$ LANGUAGE sql;

CREATE VIEW bill AS -- @block class ::bill
    WITH line AS (SELECT 1) -- @never migrations/001_carts.sql::line
    SELECT total(cart.id) FROM cart, line; -- @edge calls ::total @edge uses migrations/001_carts.sql::cart
