import { BasketPage, expect, test } from './fixtures.js';

const soon = { timeout: 500 };

test('same fault', async ({ page }) => {
  await page.goto('/seats');
  await page.getByRole('button', { name: 'Reserve' }).click();
  await page.getByText('Something went wrong').waitFor();
  await expect(page.getByRole('status')).toHaveText('Seat reserved', { timeout: 1500 });
});

test('renamed', async ({ page }) => {
  await Promise.all([page.waitForResponse('**/api/offers'), page.goto('/basket')]);
  await page.locator('#survey').click({ timeout: 50 }).catch(() => {});
  await test.step('Check out', () => test.step('Pay', () => new BasketPage(page).pay()));
});

test('covered', async ({ page }) => {
  await page.goto('/covered');
  await page.locator('#book').click({ timeout: 2500 });
});

test('exception', async ({ page }) => {
  await page.goto('/wishlist');
  await Promise.all([page.waitForEvent('pageerror'), page.getByRole('button', { name: 'Remember' }).click()]);
  await expect(page.locator('#kept')).toBeVisible({ timeout: 1500 });
});

test('dropped', async ({ page }) => {
  await page.goto('/delivery');
  await page.getByRole('button', { name: 'Get price' }).click();
  await page.waitForFunction(() => document.title === 'Offline');
  await expect(page.locator('#price')).toHaveText('$2', soon);
});

test('reordered', async ({ page, office }) => {
  await page.goto('/search');
  await Promise.all([page.waitForRequest('**/api/shows?q=Ham'), page.getByLabel('Title').fill('Ham')]);
  await page.getByLabel('Title').fill('Hamlet');
  await page.getByText('Hamlet').waitFor();
  await page.waitForTimeout(200);
  office.release();
  await page.getByText('Hamilton').waitFor();
  await expect(page.locator('#found')).toHaveText('Hamlet', soon);
});

test('timed out', async ({ page }) => {
  const began = Date.now();
  await page.goto('/fees');
  test.setTimeout(Date.now() - began + 4000);
  await page.getByRole('button', { name: 'Accept' }).click();
});

test('unexplained <b>', async ({ page }) => {
  await page.goto('/receipt');
  await expect.soft(page.locator('#door')).toHaveText('西口', { timeout: 1500 });
  expect.soft(await page.locator('#row').textContent()).toBe('Row G');
});

test('secrets', async ({ page }, info) => {
  await page.setExtraHTTPHeaders({ 'x-api-key': process.env.KEY });
  await page.goto('/account');
  await page.getByLabel('Member').fill('member-7');
  await page.getByLabel('Magic word').fill(process.env.PASSWORD);
  await page.getByRole('button', { name: 'Enter' }).click();
  await page.getByText('Refused').waitFor();
  await info.attach('notes', { body: Buffer.from(process.env.PASSWORD, 'utf16le') });
  await expect(page.locator('#who')).toHaveText(`Welcome ${process.env.TOKEN.slice(0, 8)}`, { timeout: 1500 });
});

test.describe(() => {
  test.describe.configure({ retries: 1 });

  test('race', async ({ page, office }, { retry }) => {
    await Promise.all([page.waitForRequest('**/api/places*'), page.goto(retry ? '/matinee' : '/matinee?held')]);
    await (retry ? page.getByText('12 places').waitFor() : page.waitForTimeout(100));
    await page.getByRole('button', { name: 'Join' }).click();
    await page.waitForTimeout(900);
    office.release();
    await page.getByText('12 places').waitFor();
    await expect(page.getByRole('status')).toHaveText('Joined', retry ? {} : { timeout: 1500 });
  });
});
