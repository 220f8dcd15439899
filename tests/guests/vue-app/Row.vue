<script setup>
import { ref } from 'vue';

defineProps({ product: Number, look: Object });
const emit = defineEmits(['add']);
const taken = ref(0);

function add() {
  taken.value++;
  emit('add');
}
</script>

<template>
  <p><button @click="add">Add {{ product }}</button> {{ taken }}</p>
</template>
