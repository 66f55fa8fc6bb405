export function logged(...given: unknown[]) {}

export namespace Levels {
  export function quiet() {
    loud(); // @block function ::Levels.quiet @edge calls ::Levels.loud
  }

  function loud() {}
}
