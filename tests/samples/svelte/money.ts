export function euros(cents: number) { return cents / 100; }
export class Line { total() { return 1; } }
export const cart = writable([]);
export function tooltip() {}
