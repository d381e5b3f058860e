// Plays each scene of the demo, by mouse on a wide screen and by touch on a phone's. Given a folder, it saves pictures there.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { createServer } from 'vite';

import { launch, pointer, visit } from './browser.js';

/** For each scene: what it says when it has begun, a stroke, whether that is held, and what it then says. */
const PLAYS = [
  [
    'Plank',
    /at 0°/,
    [
      [0.5, 0.7],
      [0.75, 0.65],
    ],
    true,
    /at [3-9]\d°/,
  ],
  ['Arrows', /far: 0/, [[0.7, 0.5]], false, /far: 1/],
  [
    'Hokkaido',
    /Drag/,
    [
      [0.5, 0.6],
      [0.55, 0.4],
    ],
    true,
    /shake/,
  ],
  [
    'Craters',
    /blast/,
    [
      [0.5, 0.55],
      [0.6, 0.56],
    ],
    false,
    /Craters: 2/,
  ],
  [
    'Game',
    /Shots: 4/,
    [
      [0.5, 0.5],
      [0.3, 0.53],
    ],
    false,
    /Shots: 3|Well done/,
  ],
];
const SCREENS = {
  mouse: { viewport: { width: 1000, height: 640 } },
  touch: { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true },
};

const server = await createServer({ root: fileURLToPath(new URL('../demo', import.meta.url)), logLevel: 'warn' });
const browser = await launch();
try {
  const [url] = (await server.listen()).resolvedUrls.local;
  for (const [device, options] of Object.entries(SCREENS)) {
    await visit(browser, url, options, async (page) => {
      const hand = await pointer(page, device === 'touch');
      const says = (hasText) => page.getByRole('status').filter({ hasText }).waitFor();
      for (const [name, before, [start, ...rest], isHeld, after] of PLAYS) {
        await page.getByRole('link', { name }).click();
        await says(before);
        await page.waitForTimeout(1500);
        await hand.down(...start);
        for (const point of rest) await hand.move(...point);
        if (!isHeld) await hand.up();
        await says(after);
        if (process.argv[2]) {
          await page.waitForTimeout(1000);
          await page.screenshot({ path: join(process.argv[2], `${device}-${name}.png`) });
        }
        if (isHeld) await hand.up();
      }
    });
  }
  console.log('Each scene of the demo plays, by mouse and by touch.');
} finally {
  await browser.close();
  await server.close();
}
