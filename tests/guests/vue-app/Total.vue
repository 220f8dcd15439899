<script setup>
import { computed, inject } from 'vue';

const cart = inject('cart');
const sum = computed(() => cart.items.reduce((all, id) => all + id, 0));
const total = computed(() => sum.value * (1 - cart.coupon.percent / 100));
const isLarge = computed(() => cart.items.length > 100);
</script>

<template>
  <output>Total {{ total }} {{ isLarge }}</output>
</template>
