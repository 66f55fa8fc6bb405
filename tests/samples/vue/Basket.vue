<template>
  <Tag v-if="isEmpty &amp;&amp; owner" @click="empty" /> <!-- @edge calls PriceTag.vue @edge uses ::default.empty -->
  <template #row="{ count }">{{ count }}</template> <!-- @never ::default.count @edge calls ::default.isEmpty -->
  {{ today() }} <!-- @edge calls money.ts::dated.methods.today @edge uses ::default.owner -->
</template>

<script>
import PriceTag from './PriceTag.vue';
import { dated, euros } from './money';

export default defineComponent({ // @block class ::default
  components: { Tag: PriceTag },
  mixins: [dated],
  props: {
    owner: String, // @block variable ::default.owner
  },
  data() {
    return {
      count: 0, // @block variable ::default.count
    };
  },
  computed: {
    isEmpty() { // @block method ::default.isEmpty
      return !this.count; // @edge uses ::default.count
    },
  },
  watch: {
    count() { // @block method ::default.watch.count @edge uses ::default.count
      this.save(); // @edge calls ::default.save
    },
  },
  mounted() {
    this.empty(); // @edge calls ::default.empty
  },
  methods: {
    empty() {
      this.count = euros(0); // @edge uses ::default.count @edge calls money.ts::euros
    },
    save: debounce(function () { // @block method ::default.save
      return this.isEmpty; // @edge calls ::default.isEmpty
    }),
  },
});
</script>

<docs>
<script>not ( code</script>
</docs>
