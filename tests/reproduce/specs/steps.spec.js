import { expect, test } from '@playwright/test';

const SHORT = { timeout: 300 };

test.use({ locale: 'de-DE', viewport: { width: 700, height: 900 } });
test.beforeEach(({ page }) => page.goto('/desk.html'));

test('every kind of step', async ({ page, context, baseURL }) => {
  const status = page.getByRole('status');
  await context.addCookies([{ name: 'flavour', value: 'plum', url: baseURL }]);
  await page.addInitScript((mark) => (window.mark = mark), 7);
  await page.reload();
  await page.waitForFunction(() => window.mark === 7 && document.cookie === 'flavour=plum' && navigator.language === 'de-DE' && innerWidth === 700);
  await page.getByLabel('Name', { exact: true }).fill('Ren');
  await page.getByLabel('Password').fill('plum otter 9Qx');
  await page.getByLabel('pet').pressSequentially('Mo');
  await page.keyboard.press('Enter');
  await expect(status).toHaveText('Pet Mo');
  await page.getByText('Gift wrap').check();
  await expect(page.getByRole('checkbox')).toBeChecked();
  await page.getByRole('checkbox').uncheck();
  await expect(page.getByRole('checkbox')).toBeChecked({ checked: false });
  await page.getByLabel('Size').selectOption({ index: 1 });
  await expect(page.getByLabel('Size')).toHaveValue('l');
  await page.getByRole('button', { name: 'Save as' }).click();
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(status).toContainText(/saved ren, with 14/i);
  await page.getByRole('button', { name: 'Remove' }).first().click();
  await expect(status).toHaveText('Kept');
  page.once('dialog', (dialog) => dialog.accept());
  await page.getByRole('button', { name: 'Remove' }).first().click();
  await expect(page.locator('td:first-child')).toHaveText(['Assam']);
  await page.locator('.twin').last().click({ modifiers: ['Shift'] });
  await expect(status).toHaveText('Twin 1 true 1');
  await page.locator('.twin').first().dblclick();
  await expect(status).toHaveText('TWIN 0 false 2', { ignoreCase: true });
  await page.locator('#card').dragTo(page.locator('#tray'));
  await expect(status).toHaveText('Dropped');
  await page.getByText('Pour').dispatchEvent('click');
  await expect(status).not.toHaveText('Dropped');
  await page.mouse.move(5, 5);
  await page.mouse.down();
  await page.mouse.up();
  await page.getByText('Options').hover();
  await page.getByText('Options').click({ position: { x: 3, y: 3 } });
  await expect(page.getByText('Options')).toHaveAttribute('aria-expanded', 'true');
  await expect(page.getByText('Options')).toBeFocused();
  await expect(page.getByText('Options')).toHaveAccessibleName('Options');
  await expect(page.getByText('Options')).toHaveRole('button');
  await expect(page.getByText('Options')).toHaveCSS('display', 'inline-block');
  await expect(page.getByText('Options')).toBeInViewport();
  await expect(page.locator('#pet')).toHaveJSProperty('value', 'Mo');
  await expect(page.locator('#pet')).toBeEditable();
  await expect(page.locator('.twin')).toHaveClass(['twin', /tw/]);
  await expect(page.getByText('Nowhere')).toBeHidden();
  await expect(page.getByText('Nowhere')).not.toBeAttached();
  await page.getByText('Nowhere').click(SHORT).catch(() => {});
  await page.frameLocator('iframe').getByRole('button').click();
  await page.frameLocator('iframe').getByText('Paid').waitFor();
  expect(await page.evaluate(([one, other]) => one + other.plus, [1, { plus: 2 }])).toBe(3);
  expect(await page.locator('.twin').allTextContents()).toEqual(['Twin', 'Twin']);

  const opening = page.waitForEvent('popup');
  await page.getByText('Receipt').click();
  const popup = await opening;
  await expect(popup.locator('output')).toHaveText('255,0,128 700');
  await popup.close();
  await page.getByText('Catalogue').click();
  await page.waitForURL('**/locators.html');
  await expect(page).toHaveTitle('Locators');
  await page.goBack();
  await expect(page).toHaveURL('/desk.html');
});

test('four ways to fail', async ({ page }) => {
  await expect.soft(page.locator('.twin')).toHaveCount(3, SHORT);
  await expect.soft(page.locator('.twin')).toHaveText(['Twin', 'Other'], SHORT);
  await expect.soft(page.getByText('Nowhere')).toBeVisible(SHORT);
  await page.locator('.twin').click(SHORT);
});

test('covered', async ({ page }) => {
  await page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<div style="position: fixed; inset: 0"></div>'));
  await page.locator('#save').click({ timeout: 1500 });
});

test('upload', async ({ page }) => {
  await page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<input type="file">'));
  await page.locator('[type=file]').setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('a') });
  await expect(page.getByText('Nowhere')).toBeVisible(SHORT);
});

test('own code', async ({ page }) => {
  await page.title();
  throw new Error('the fixture is out of date');
});

test('other origin', ({ page, baseURL }) => page.goto(`${baseURL.replace('127.0.0.1', 'localhost')}/desk.html`));

test('unanswered', async ({ page }) => {
  await page.evaluate(() => void fetch('/api/stuck').then(() => (document.title = 'Loaded')));
  await expect(page).toHaveTitle('Loaded', { timeout: 1000 });
});
