import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const NOTEBOOKS = join(CHECKOUT, 'notebooks');
export const JUPYTER_PATH = join(CHECKOUT, '.jupyter');
