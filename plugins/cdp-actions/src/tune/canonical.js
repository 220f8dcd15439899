/**
 * The browser's own name for a locale or time zone, or null if it knows none.
 * @param {'locale' | 'timezone'} setting
 * @param {string} name
 */
function canonical(setting, name) {
  try {
    if (setting === 'locale') return Intl.DateTimeFormat.supportedLocalesOf(name.replaceAll('_', '-'))[0] ?? null;
    return new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return null;
  }
}
