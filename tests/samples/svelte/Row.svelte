<script context="module">
  export function rowHeight() { return 1; }
</script>

<script>
  import { euros } from './money';

  export let cents; // @block variable ::cents
  $: shown = euros(cents); // @block variable ::shown @edge calls money.ts::euros
</script>

<td {shown}></td> <!-- @edge uses ::shown -->
