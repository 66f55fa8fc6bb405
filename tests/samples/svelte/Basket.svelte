<script lang="ts">
  import Row, { rowHeight } from './Row.svelte';
  import { cart, euros, tooltip, type Line } from './money';

  let lines: Line[] = $state([]);
  let line = 1, value = '', due = 0, paid = 0;

  function pay() { // @block function ::pay
    return rowHeight(); // @edge calls Row.svelte::rowHeight
  }
</script>

<svelte:head><script>not ( ours</script></svelte:head>

{#snippet sum(cents: number)} <!-- @block function ::sum -->
  {euros(cents)} <!-- @edge calls money.ts::euros -->
{/snippet}

{#each lines as line, at (at)}
  {@const due = line.total()} <!-- @edge calls money.ts::Line.total @never ::line -->
  <Row cents={due} /> <!-- @edge calls Row.svelte @never ::due -->
{:else}
  {@render sum($cart.length)} <!-- @edge calls ::sum @edge uses money.ts::cart -->
{/each}
{#await fetch('}') then paid}{paid}{/await} <!-- @never ::paid -->
<input bind:value use:tooltip title="a {`${1 > 0}`} b" onclick={() => { pay(); }}>
<!-- @edge uses ::value @edge uses money.ts::tooltip @edge calls ::pay -->

<style>
  td { color: red; }
</style>
