<script>
export default {
  name: 'Account',
  inject: ['cart'],
  data() {
    const loop = { big: 10n };
    loop.self = loop;
    const history = Array.from({ length: 5000 }, (_, index) => ({ index, note: 'x'.repeat(200) }));
    const header = { name: 'X-Api-Key', value: 'planted-first' };
    return { history, header, user: { name: 'Zoë 🙂', password: 'planted-before' }, loop };
  },
  computed: {
    greeting() {
      return `Hello ${this.user.name}`;
    },
    broken() {
      throw new Error('no value');
    },
  },
};
</script>

<template>
  <p v-html="'<b>Hello</b>'"></p>
  <button id="renew" @click="user.password = 'planted-afterwards'">Renew {{ user.password.length }}</button>
  <button id="rotate" @click="header.value = 'planted-second'">Rotate {{ header.value.length }}</button>
  <button id="force" @click="$forceUpdate()">Force {{ Math.random() }}</button>
</template>
