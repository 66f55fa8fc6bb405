import { cut, format, round } from "@shop/money"; // @edge imports packages/money/src/round.ts::round
import * as log from "#log";

export interface Priced {
  price(): number; // @block method ::Priced.price
  note: string; // @block variable ::Priced.note
}

export interface Finder {
  find(name: string): Line;
  find(name: string, count: number): Base;
}

export class Line implements Priced {
  // @edge inherits ::Priced

  note = "";

  price() {
    cut(1); // @edge overrides ::Priced.price @edge calls packages/money/src/round.ts::floor
    format(); // @edge calls packages/money/src/round.ts::default
    return round(1); // @edge calls packages/money/src/round.ts::round @never packages/money/src/hidden.ts::round
  }
}

export abstract class Base {
  constructor(protected first: Line) {}

  total() {
    return 0;
  }

  get size() {
    return 0;
  }

  set size(value) {} // @block method ::Base.size~2
}

export class Cart extends Base {
  private byName = new Map<string, Line>();
  private lines: Line[] = [];

  constructor() {
    super(new Line()); // @edge calls ::Base.constructor @edge calls ::Line
  }

  @log.logged // @edge uses src/log.ts::logged
  total() {
    return super.total() + this.size; // @edge calls ::Base.total @edge calls ::Base.size @never ::Base.size~2
  }

  clear = () => {
    this.size = 0; // @block method ::Cart.clear @edge calls ::Base.size~2 @never ::Base.size
  };

  byField() {
    return this.first.price(); // @edge calls ::Line.price @never ::Priced.price
  }

  byMap() {
    return this.byName.get("tea")?.price(); // @edge calls ::Line.price @edge uses ::Cart.byName
  }

  byCallback() {
    return this.lines.filter(isFree).map((line) => line.price()); // @edge calls ::Line.price @edge uses ::isFree
  }

  static async load(): Promise<Cart> {
    return new this(); // @edge calls ::Cart.constructor
  }
}

function isFree(item: Priced | null) {
  return !item!.price(); // @edge calls ::Priced.price @never ::Line.price
}

export async function byResult() {
  (await Cart.load()).total(); // @edge calls ::Cart.load @edge calls ::Cart.total @never ::Base.total
}

export function byOverload(finder: Finder) {
  finder.find("tea").price(); // @edge calls ::Finder.find(string) @never ::Finder.find(string,number) @edge calls ::Line.price
}

export function byConstraint<T extends Priced>(items: readonly T[]) {
  for (const item of items) item.price(); // @edge calls ::Priced.price
}

export function byNarrowing(basket: Base) {
  if (basket instanceof Cart) basket.total(); // @edge calls ::Cart.total @never ::Base.total
}

export function byUnion(either: Line | Priced) {
  either.price(); // @maybe calls ::Line.price @maybe calls ::Priced.price
}

export function byName(thing: any, isFree: () => void) {
  thing.byField(); // @maybe calls ::Cart.byField
  isFree(); // @never ::isFree
  log.Levels.quiet(); // @edge calls src/log.ts::Levels.quiet
}

export const Schema = { parse() {} };
export type Schema = { strict: boolean };

export function byNamespaces() {
  Schema.parse(); // @edge calls ::Schema.parse @edge uses ::Schema @never ::Schema~2
}

interface Visit {
  <T>(one: T): T
  <T>(one: T, two: T): T
}

function eachLine(visit?: (count: number, line: Line) => void) {}

export function byContext() {
  eachLine((count, line) => line.price()); // @edge calls ::Line.price @never ::Priced.price
}

type Offer = Priced & { expire(): void };

export function byIntersection(offer: Offer) {
  offer.price(); // @edge uses ::Offer @edge calls ::Priced.price
  offer.expire(); // @edge calls ::Offer.expire
}
