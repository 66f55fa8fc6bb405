-- What a customer has chosen.
CREATE TABLE IF NOT EXISTS public.cart ( -- @block class ::cart
    id integer PRIMARY KEY, -- @block variable ::cart.id
    "owner" text NOT NULL -- @block variable ::cart.owner
);

CREATE TABLE line (
    cart_id integer REFERENCES cart (id), -- @edge uses ::cart
    price integer
);

CREATE INDEX line_by_cart ON line (cart_id); -- @block variable ::line_by_cart @edge uses ::line
