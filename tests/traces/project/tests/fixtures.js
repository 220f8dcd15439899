import { test as base } from '@playwright/test';
import { startBoxOffice } from '../app/server.js';

export { expect } from '@playwright/test';

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  office: async ({}, use) => {
    const office = await startBoxOffice();
    await use(office);
    office.close();
  },
  baseURL: ({ office }, use) => use(office.url),
});

export class BasketPage {
  constructor(page) {
    this.page = page;
  }

  async pay() {
    await this.page.getByRole('button', { name: 'Pay now safely' }).click({ timeout: 500 });
  }
}
