// Installs the build's tools if they are missing, so that one command is enough in a fresh checkout.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// Under `npm pack --dry-run` or `--json`, neither that flag nor any output may reach this.
if (!existsSync('node_modules')) execSync('npm ci --dry-run=false', { stdio: ['ignore', process.stderr, 'inherit'] });
