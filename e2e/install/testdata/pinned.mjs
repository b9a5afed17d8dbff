import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const { resolve } = createRequire(new URL('../../http/', import.meta.url));

/** Loads a module of a package that e2e/http pins, and scripts/test installs. */
export const load = (name) => import(pathToFileURL(resolve(name)));
