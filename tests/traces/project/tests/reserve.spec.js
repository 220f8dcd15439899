import { expect, test } from './fixtures.js';

test('a visitor reserves a seat', async ({ page }) => {
  await page.goto('/seats');
  await page.getByLabel('Seat').fill('F12');
  await page.getByRole('button', { name: 'Reserve' }).click();
  await expect(page.getByRole('status')).toHaveText('Seat reserved', { timeout: 2000 });
});
