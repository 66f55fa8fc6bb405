export function round(cents: number): number;
export function round(cents: string, places?: number): number; // @block function ::round(string,number)
export function round(cents: number | string) {
  return Number(cents); // @block function ::round
}

export const floor = (cents: number) => cents;

export default function () {
  return ""; // @block function ::default
}
