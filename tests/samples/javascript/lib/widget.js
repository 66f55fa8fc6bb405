(function (root, factory) {
  root.widget = factory();
})(this, function () {
  function draw() {
    hoisted(); // @block function ::draw @edge calls ::hoisted
  }

  function hoisted() {}

  return { draw: draw };
});
