<script lang="ts">
export const CURRENCY = 'EUR'; // @block variable ::CURRENCY
</script>

<script setup lang="ts" generic="T extends Array<string>">
import { euros, Line } from './money';

const lines: Line[] = [];
const line = 1;
const field = ref(null);
const vFocus = {};
const colour = 'red';

/** What is due. */
function due() { // @block function ::due
  return euros(250); // @edge calls money.ts::euros
}
function pay() {}
function unused() {}
</script>

<template>
  <b :title="CURRENCY">{{ due() }}</b> <!-- @edge uses ::CURRENCY @edge calls ::due -->
  <p v-for="(line, at) in lines" :key="at">{{ line.total() }}</p> <!-- @edge calls money.ts::Line.total @never ::line -->
  <input ref="field" v-focus @keyup.enter="pay(); pay()"> <!-- @edge uses ::field @edge uses ::vFocus @edge calls ::pay -->
  <shop-badge /> <!-- @maybe calls ShopBadge.vue -->
  <code v-pre>{{ unused() }}</code> <!-- {{ unused() }} @never ::unused -->
</template>

<style>
b { color: v-bind(colour); } /* @edge uses ::colour */
</style>
