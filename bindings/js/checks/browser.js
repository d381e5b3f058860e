import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';

/** Starts the Chromium that `CHROMIUM` names, or the one on the path. */
export function launch() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync) ?? assert.fail('Chromium was not found');
  return chromium.launch({ executablePath, args: ['--disable-quic', '--enable-unsafe-swiftshader'] });
}

/** Opens a page, does something with it, and fails if it has logged an error. */
export async function visit(browser, url, options, action) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  try {
    await page.goto(url);
    await action(page);
  } finally {
    await page.close();
    assert.deepEqual(errors, []);
  }
}

/** A finger or the mouse, at shares of the canvas's width and height. */
export async function pointer(page, isFinger) {
  const session = await page.context().newCDPSession(page);
  const place = async (across, down) => {
    const { x, y, width, height } = await page.locator('canvas').boundingBox();
    return { x: x + across * width, y: y + down * height };
  };
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const moveMouse = ({ x, y }) => page.mouse.move(x, y);
  return {
    async down(...shares) {
      const at = await place(...shares);
      await (isFinger ? touch('touchStart', at) : moveMouse(at).then(() => page.mouse.down()));
    },
    async move(...shares) {
      const at = await place(...shares);
      await (isFinger ? touch('touchMove', at) : moveMouse(at));
    },
    up: () => (isFinger ? touch('touchEnd') : page.mouse.up()),
  };
}
