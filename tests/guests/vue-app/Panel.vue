<script>
export default { name: 'Panel' };
</script>

<template>
  <section><slot /></section>
</template>
