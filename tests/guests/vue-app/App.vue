<script setup>
import { provide, reactive, ref } from 'vue';
import Account from './Account.vue';
import Panel from './Panel.vue';
import Row from './Row.vue';
import Total from './Total.vue';

const cart = reactive({ items: [], coupon: { percent: 0 } });
const rows = ref(Number(new URLSearchParams(location.search).get('rows') ?? 200));
const query = ref('');
provide('cart', cart);
const lookOf = () => ({ dense: true });
</script>

<template>
  <input id="query" v-model="query" aria-label="Search" />
  <button id="coupon" @click="cart.coupon.percent += 10">Coupon</button>
  <button id="more" @click="rows++">More</button>
  <button id="fewer" @click="rows--">Fewer</button>
  <Teleport to="body"><Total /></Teleport>
  <Panel>
    <h1>Shop</h1>
    <Suspense><Account /></Suspense>
  </Panel>
  <Row v-for="id in rows" :id="`row-${id}`" :key="id" :product="id" :look="lookOf()" @add="() => cart.items.push(id)" />
</template>
