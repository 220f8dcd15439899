import { expect, test } from './fixtures.js';

test('styles', async ({ page }) => {
  await page.goto('/styles');
  await page.getByLabel('More').check();
  // The browser agrees that the buttons named Yes, and only they, can be seen.
  await expect(page.getByRole('button', { name: /^No/ })).toHaveCount(0);
  await expect(page.getByRole('button', { name: /^Yes/ })).toHaveCount(9);
});

test('slow', async ({ page }) => {
  await page.goto('/season');
  await page.locator('#plan').click();
  await page.locator('#posters').click();
  await expect(page.getByRole('status')).toHaveText('All hung');
  let tries = 0;
  await expect.poll(() => ++tries, { intervals: [10] }).toBe(2);
  await page.waitForTimeout(1);
});
