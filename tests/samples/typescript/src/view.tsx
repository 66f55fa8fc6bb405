import { type Cart, type Schema } from "@/cart"; // @edge imports src/cart.ts::Cart

const label = () => null;

function save(schema: Schema) {} // @edge uses src/cart.ts::Schema~2 @never src/cart.ts::Schema

function Total({ cart }: { cart: Cart }) {
  return <label onClick={save}>{cart.total()}</label>; // @edge calls src/cart.ts::Cart.total @edge uses ::save @never ::label
}

export const Page = (props: { cart: Cart }) => <Total {...props} />; // @block function ::Page @edge calls ::Total
