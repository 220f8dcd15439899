/** What the page makes of its surroundings, in the words of `emulate`'s arguments. */
async function emulate() {
  const permission = await navigator.permissions?.query({ name: 'geolocation' }).catch(() => null);
  return {
    device: `${screen.width}x${screen.height}`,
    color_scheme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
    locale: navigator.language,
    timezone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
    online: navigator.onLine,
    may_locate: permission?.state === 'granted',
  };
}
