var util = require("util");

exports = module.exports = Cart;
exports.empty = function () {};

function Base() {}

Base.prototype = {
  clear: function () {},
};

function Line() {}

Line.prototype.price = Line.prototype.cost = function () {};

function Cart() {
  Base.call(this); // @edge calls ::Base @edge inherits ::Base
  this.first = new Line();
}

util.inherits(Cart, Base);

Cart.prototype.total = function () {
  var self = this; // @block method ::Cart.total
  [].forEach(function () {
    self.clear(); // @edge calls ::Base.clear
  });
  return this.first.cost(); // @edge calls ::Line.price
};
