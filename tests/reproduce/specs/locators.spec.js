import { writeFileSync } from 'node:fs';
import { test } from '@playwright/test';

const ROLES = `alert article banner blockquote button caption cell checkbox columnheader combobox contentinfo dialog emphasis form group heading
  img link list listbox listitem main navigation option paragraph progressbar radio region row rowgroup rowheader searchbox separator slider
  spinbutton status tab table textbox`;
const SELECTORS = String.raw`li.green | #teas > li:nth-child(2) | h3 + span | h3 ~ button | li:not(.green, .gone) | li:has(button:disabled) | li:has(> h3):visible
  | button:visible | h2, h1 | :is(h1, h3):not(:visible) | li:has-text("sold OUT") | h3:text("sen") | span:text-is("$8") | span:text-matches("^\\$[89]")
  | :nth-match(button, 3) | [placeholder*="city" i] | #a\:b | .w-1\/2 | #card button | main .frame > h3 | tea-card > span | css:light=h3 | li >> nth=-2
  | text=fresh | text="Sencha" | text=/^gen/i | "Log in" | text=It's | text="Green" | id=mail | data-test=odd | data-testid=assam | *css=li >> text=Assam
  | role=button[name="add to cart"i] | role=heading[level=2] | role=checkbox[checked] | //li[2]/h3 | xpath=//td[text()="Sent"]/.. | (//button)[last()]
  | li >> visible=false | :scope > body`;

const locators = (page) => [
  ...ROLES.split(/\s+/).map((role) => page.getByRole(role)),
  ...SELECTORS.split(/\s\| /).map((selector) => page.locator(selector.trim())),
  ...['add', 'Add to cart', /^(bold|italic)$/i, 'New: Offers', 'Basket Open', 'Checkout', 'Pay now', 'More', 'Log in', 'Reset', 'Asleep', 'Whisk', 'History'].map((name) =>
    page.getByRole('button', { name }),
  ),
  page.getByRole('button', { name: 'add to cart', exact: true }),
  page.getByRole('heading', { name: 'Black teas', exact: true }),
  page.getByRole('heading', { name: 'green teas' }),
  page.getByRole('heading', { level: 3 }),
  page.getByRole('button', { includeHidden: true }),
  page.getByRole('button', { name: 'Decoy', includeHidden: true }),
  page.getByRole('button', { disabled: true }),
  page.getByRole('radio', { disabled: true, checked: false }),
  page.getByRole('button', { pressed: true }),
  page.getByRole('button', { expanded: false }),
  page.getByRole('checkbox', { checked: false }),
  page.getByRole('tab', { selected: true }),
  page.getByRole('option', { selected: true }),
  page.getByRole('textbox', { name: 'Password' }),
  page.getByRole('textbox', { name: 'City' }),
  page.getByRole('spinbutton', { name: 'Amount' }),
  page.getByRole('combobox', { name: 'Size' }),
  page.getByRole('group', { name: 'Delivery' }),
  page.getByRole('table', { name: 'Orders' }),
  page.getByRole('link', { name: /through|old/i }),
  page.getByRole('row', { name: 'A-2 Packed' }).getByRole('button'),
  ...['fresh', 'leaves, picked by', /leaves,\n/, /\$\d+/, 'It\'s "quoted" >> and \\', 'Zerowidth joined', 'Log in', 'Matcha', 'teas', 'Locators'].map((text) => page.getByText(text)),
  page.getByText('Green teas', { exact: true }),
  page.getByText('sencha', { exact: true }),
  ...['e-mail', 'Password', 'City', 'coupon', /^(size|note)/i, 'Grams', 'Main'].map((text) => page.getByLabel(text)),
  page.getByLabel('Post', { exact: true }),
  page.getByPlaceholder('CITY'),
  page.getByPlaceholder('name@example.com', { exact: true }),
  page.getByPlaceholder(/^search/i),
  page.getByAltText('garden'),
  page.getByAltText(/^B/),
  page.getByTitle('all teas'),
  page.getByTitle('Amount', { exact: true }),
  page.getByTestId('sencha'),
  page.getByTestId(/cha$/),
  page.getByRole('listitem').first(),
  page.getByRole('listitem').last(),
  page.getByRole('button').nth(4),
  page.getByRole('listitem').nth(9),
  page.locator('li').filter({ hasText: 'assam' }),
  page.locator('li').filter({ hasText: /\$\d$/ }),
  page.locator('li').filter({ hasNotText: 'Sold out' }),
  page.locator('li').filter({ has: page.getByRole('button', { disabled: false }) }),
  page.locator('li').filter({ hasNot: page.locator('button') }),
  page.locator('li').filter({ has: page.getByRole('heading').filter({ hasText: 'cha' }) }).locator('.price'),
  page.locator('button').filter({ visible: false }),
  page.getByRole('button').and(page.locator('[aria-pressed]')),
  page.getByRole('alert').or(page.getByRole('banner')).or(page.getByText('Whisk')),
  page.locator('#teas').locator(page.locator('h3').first()),
  page.locator('#teas').locator('> li > button'),
  page.locator('li').locator(':scope.sale'),
  page.getByTestId('sencha').locator('+ li'),
  page.locator('li').locator('li span'),
  page.locator('main').locator('body li'),
  page.getByText('Packed').locator('..'),
  page.getByTestId('assam').locator('//span'),
  page.getByText('Sencha').getByText('Sen'),
  page.getByRole('link').describe('any link'),
  page.frameLocator('#pay').getByRole('button'),
  page.frameLocator('#pay').getByLabel('Card'),
  page.getByTitle('Payment').contentFrame().getByRole('listitem').nth(1),
  page.frameLocator('#pay').locator('ul').filter({ has: page.frameLocator('#pay').getByText('JCB') }),
  page.frameLocator('#pay').frameLocator('iframe').getByRole('button', { name: 'Confirm' }),
];

/** Each element's place in its document, through shadow roots. */
const places = (elements) =>
  elements.map((element) => {
    const steps = [];
    for (let node = element; node.parentNode ?? node.host; node = node.parentNode ?? node.host) {
      steps.unshift(node.host ? 'shadow' : `${node.localName}${[...node.parentNode.children].indexOf(node)}`);
    }
    return steps.join('/');
  });

test('locators', async ({ page }) => {
  await page.goto('/locators.html');
  const results = [];
  for (const locator of locators(page)) results.push([String(locator), await locator.evaluateAll(places)]);
  writeFileSync('results.json', JSON.stringify(results));
});
