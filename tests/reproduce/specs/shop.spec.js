import { expect, test } from '@playwright/test';

const SHORT = { timeout: 600 };

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await expect(page.getByRole('listitem')).toHaveCount(2);
});

test('coupon', async ({ page }) => {
  await page.getByLabel('Coupon').fill('SPRING');
  const answered = page.waitForResponse('**/api/coupon');
  await page.getByRole('button', { name: 'Apply' }).click();
  await answered;
  await expect(page.getByLabel('Total')).toHaveText('$18', SHORT);
});

test('note', async ({ page }) => {
  await page.getByLabel('Gift note').fill('For Ren');
  await page.getByRole('button', { name: 'Save note' }).click();
  await expect(page.getByTestId('note-state')).not.toBeEmpty();
  await expect(page.getByTestId('note-state')).toHaveText('Saved', SHORT);
});

test('search', async ({ page }) => {
  const first = page.waitForResponse(/q=s&/);
  await page.getByRole('searchbox').fill('s');
  await page.getByRole('searchbox').fill('se');
  await (await first).finished();
  await page.waitForTimeout(100);
  await expect(page.getByTestId('found')).toHaveText('Sencha', SHORT);
});

test('total', async ({ page }) => {
  await page.getByRole('listitem').filter({ hasText: 'Assam' }).getByRole('button').click();
  await expect(page.getByLabel('Total')).toHaveText('$28', SHORT);
});

test('total by value', async ({ page }) => {
  await page.getByRole('button', { name: 'One more' }).last().click();
  expect(await page.getByLabel('Total').textContent()).toBe('$28');
});
