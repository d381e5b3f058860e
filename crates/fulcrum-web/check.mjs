// Plays an export of the platformer in Chromium. Usage: node check.mjs PATH-TO-FULCRUM PAGE
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { launch, visit } from '../../bindings/js/checks/browser.js';

const [fulcrum, path] = process.argv.slice(2);

const report = (page) => page.evaluate(() => fulcrumReport());
const coins = async (page) => Number((await report(page)).game.coins);

/** Each way to hold the right arrow down. */
const WAYS = {
  keys: [{}, (page) => page.keyboard.down('ArrowRight')],
  touch: [
    { hasTouch: true, isMobile: true, viewport: { width: 390, height: 700 } },
    async (page) => {
      const { x, y } = await page.locator('[data-key=right]').boundingBox();
      const session = await page.context().newCDPSession(page);
      await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: x + 20, y: y + 20 }] });
    },
  ],
  gamepad: [{}, (page) => page.evaluate(() => void (navigator.getGamepads = () => [{ buttons: [], axes: [1, 0] }]))],
};

/** Counts the sounds that start from now on. */
function listen() {
  const start = AudioBufferSourceNode.prototype.start;
  globalThis.soundsHeard = 0;
  AudioBufferSourceNode.prototype.start = function () {
    globalThis.soundsHeard += Number(this.buffer?.duration > 0);
    start.call(this);
  };
}

assert.doesNotMatch(readFileSync(path, 'utf8'), /https?:\/\//);
const browser = await launch();
try {
  for (const [name, [options, walk]] of Object.entries(WAYS)) {
    await visit(browser, pathToFileURL(path).href, { offline: true, ...options }, async (page) => {
      await page.waitForFunction(() => globalThis.fulcrumReport?.().game.coins !== undefined);
      assert.deepEqual([await page.title(), await coins(page)], ['Robot Run', 0]);
      await page.evaluate(listen);
      await walk(page);
      await page.waitForFunction(() => fulcrumReport().game.coins > 0);
      if (name === 'keys') await page.waitForFunction(() => globalThis.soundsHeard > 0);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });

      const { hash, input } = await report(page);
      writeFileSync(`${path}.input.yaml`, input);
      const native = execFileSync(fulcrum, ['run', 'platformer', '--input', `${path}.input.yaml`, '--json']);
      assert.equal(hash, JSON.parse(native).hash);
      console.log(`By ${name}: the first coin, with the bits of the native run.`);
    });
  }
} finally {
  await browser.close();
}
