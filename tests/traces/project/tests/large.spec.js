import { expect, test } from './fixtures.js';

test.use({ viewport: { width: 1280, height: 720 } });

test('sixty years are audited @large', async ({ page }) => {
  test.setTimeout(0);
  await page.goto('/archive');
  for (let year = 1; year <= 60 * Number(process.env.SCALE ?? 1); year++) {
    await test.step(`Audit year ${year}`, async () => {
      await page.locator('label input').fill(String(year));
      await page.locator('#load').click();
      await expect(page.locator('[role=status]')).toHaveText(`Showing ${year}`);
      await page.locator('tbody input').nth(year % 8).check();
      await page.locator('tbody button').nth(year % 8).click();
    });
  }
  await expect(page.locator('[role=status]')).toHaveText('Audit closed', { timeout: 1000 });
});
