function cap() {}

function unused() {}

module.exports = {
  limit: cap,
  add() {
    this.limit(); // @block function ::add @edge calls ::cap
  },
  ...require("./rates"),
};
