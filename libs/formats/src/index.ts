export * from './quantities.js';
export * from './layers.js';
export * from './rendering.js';
export * from './setup.js';
export * from './stored.js';
export type * from './types.js';
export * from './usage-error.js';
