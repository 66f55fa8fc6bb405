const Cart = require("./lib/cart"); // @edge imports lib/cart/index.js
const { limit, vat, unused } = require("./lib/fees"); // @edge imports lib/fees.js::cap @never lib/fees.js::unused

function checkout() {
  limit(); // @edge calls lib/fees.js::cap
  vat(); // @edge calls lib/rates.js::vat
  Cart.empty(); // @edge calls lib/cart/index.js::empty
  new Cart().total(); // @edge calls lib/cart/index.js::Cart @edge calls lib/cart/index.js::Cart.total
}

/**
 * @param {Cart[]} carts
 */
function byComment(carts) {
  carts[0].total(); // @edge calls lib/cart/index.js::Cart.total
}

function byName(thing) {
  thing.total(); // @maybe calls lib/cart/index.js::Cart.total
}

function shadowed() {
  if (true) {
    var checkout = () => {};
  }
  checkout(); // @never ::checkout
}

function reassigned(flag) {
  let run = checkout;
  if (flag) run = shadowed;
  run(); // @maybe calls ::checkout @maybe calls ::shadowed
}
