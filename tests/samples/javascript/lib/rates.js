exports.vat = function () {
  return exports.RATE; // @block function ::vat @edge uses ::RATE
};

exports.RATE = 20;
