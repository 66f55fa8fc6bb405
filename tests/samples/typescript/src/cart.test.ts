import { beforeEach, describe, expect, it } from "vitest";
import { Cart } from "./cart";

describe("Cart", () => {
  let cart: Cart;

  function empty() {
    return new Cart(); // @block function ::Cart.empty
  }

  beforeEach(() => {
    cart = empty(); // @block function ::Cart.beforeEach @edge calls ::Cart.empty
  });

  describe("when new", () => {
    it("costs nothing", () => {
      // @block function ::Cart.when-new.costs-nothing @edge calls ::Cart.beforeEach
      expect(cart.total()).toBe(0); // @edge calls src/cart.ts::Cart.total
    });
  });
});

it.each([1, 2])("loads %i times", async () => {
  await Cart.load(); // @block function ::loads-i-times @edge calls src/cart.ts::Cart.load @never ::Cart.beforeEach
});
