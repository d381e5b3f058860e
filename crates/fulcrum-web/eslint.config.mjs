// The linter is the one that the npm package has installed.
import { createRequire } from 'node:module';

const require = createRequire(new URL('../../bindings/js/', import.meta.url));
const { browser, node } = require('globals');

export default [
  require('@eslint/js').configs.recommended,
  { languageOptions: { globals: browser } },
  { files: ['*.mjs'], languageOptions: { globals: { ...node, fulcrumReport: 'readonly' } } },
];
