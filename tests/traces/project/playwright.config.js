import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'tests',
  fullyParallel: true,
  workers: 2,
  // Only the step that is meant to fail has a short timeout, so a busy machine records the same story.
  timeout: 120_000,
  expect: { timeout: 60_000 },
  reporter: [['html', { open: 'never' }], ['dot']],
  use: {
    trace: 'on',
    viewport: { width: 720, height: 420 },
    launchOptions: {
      executablePath: process.env.CHROMIUM,
      args: ['--disable-gpu', '--disable-quic', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    },
  },
});
