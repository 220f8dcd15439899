import { test } from './fixtures.js';

test.use({ trace: { mode: 'on', screenshots: false, snapshots: { dom: false, aria: true } } });

test('outline only', async ({ page }) => {
  await page.goto('/account');
  await page.getByLabel('Magic word').fill(process.env.PASSWORD);
  await page.getByRole('link', { name: 'Enter' }).click({ timeout: 500 });
});
