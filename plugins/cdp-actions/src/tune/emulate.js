/**
 * What the page makes of its surroundings, in the words of `emulate`'s arguments.
 * @param {string | null} locale the one asked for
 * @param {string | null} zone the one asked for
 */
async function emulate(locale, zone) {
  const formats = new Intl.DateTimeFormat().resolvedOptions();
  // A zone can have several names.
  const inZone = zone && new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone === formats.timeZone;
  const permission = await navigator.permissions?.query({ name: 'geolocation' }).catch(() => null);
  return {
    device: `${screen.width}x${screen.height}`,
    color_scheme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
    locale: navigator.language.toLowerCase() === locale?.toLowerCase() ? locale : navigator.language,
    timezone: inZone ? zone : formats.timeZone,
    online: navigator.onLine,
    may_locate: permission?.state === 'granted',
  };
}
