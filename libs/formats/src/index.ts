export * from './rendering.js';
export * from './stored.js';
