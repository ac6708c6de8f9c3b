import { appendFileSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openCheckpoint } from '@hallumetry/internals';
import { Command } from 'commander';
import { range, sum } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { SMALL_MODEL } from './measure.js';

const { out } = new Command('nx run bench:checkpoint')
  .description("Writes 16 GB of random weights in Llama-3.1-8B's shape, with SmolLM2's tokenizer.")
  .requiredOption('--out <folder>', 'a new folder')
  .parse()
  .opts<{ out: string }>();

const CONFIG = 'bench/llama-3.1-8b.config.json';
const config: Record<string, number> = JSON.parse(readFileSync(CONFIG, 'utf8'));
const { hidden_size: width, intermediate_size: mlpWidth, vocab_size: vocabulary } = config;
const keyWidth = (width / config.num_attention_heads) * config.num_key_value_heads;

type Shapes = [name: string, shape: number[]][];

const block: Shapes = Object.entries({
  input_layernorm: [width],
  'self_attn.q_proj': [width, width],
  'self_attn.k_proj': [keyWidth, width],
  'self_attn.v_proj': [keyWidth, width],
  'self_attn.o_proj': [width, width],
  post_attention_layernorm: [width],
  'mlp.gate_proj': [mlpWidth, width],
  'mlp.up_proj': [mlpWidth, width],
  'mlp.down_proj': [width, mlpWidth],
});
const shards: Shapes[] = [
  Object.entries({ 'model.embed_tokens': [vocabulary, width], 'model.norm': [width], lm_head: [vocabulary, width] }),
  ...range(config.num_hidden_layers).map((n): Shapes =>
    block.map(([name, shape]) => [`model.layers.${n}.${name}`, shape]),
  ),
];

// Drawing eight billion numbers would take minutes, so tensors are pieced from random stretches of one pool.
const STRETCH = 1 << 20;
const random = randomLcg(0);
const normal = randomNormal.source(random)(0, 0.02);
const toBfloat16 = (values: Float32Array): Uint16Array => new Uint16Array(values.buffer).filter((_, i) => i % 2 === 1);
const pool = toBfloat16(new Float32Array(8 * STRETCH).map(normal));
const ones = toBfloat16(new Float32Array(width).fill(1));
const elements = (shape: number[]): number => shape.reduce((a, b) => a * b);

function writeShard(file: string, shapes: Shapes): void {
  let end = 0;
  const entries = shapes.map(([name, shape]) => [
    `${name}.weight`,
    { dtype: 'BF16', shape, data_offsets: [end, (end += 2 * elements(shape))] },
  ]);
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  writeFileSync(file, BigUint64Array.of(BigInt(header.length)), { flag: 'wx' });
  appendFileSync(file, header);
  for (const [, shape] of shapes) {
    for (let left = elements(shape); left > 0; left -= STRETCH) {
      const start = Math.floor(random() * (pool.length - STRETCH));
      const values = shape.length === 1 ? ones : pool.subarray(start, start + Math.min(left, STRETCH));
      appendFileSync(file, new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    }
  }
}

mkdirSync(out);
const fileOf = (shard: number): string => `model-${shard + 1}-of-${shards.length}.safetensors`;
shards.forEach((shapes, shard) => writeShard(join(out, fileOf(shard)), shapes));
const places = shards.flatMap((shapes, shard) => shapes.map(([name]) => [`${name}.weight`, fileOf(shard)]));
writeFileSync(join(out, 'model.safetensors.index.json'), JSON.stringify({ weight_map: Object.fromEntries(places) }));
copyFileSync(CONFIG, join(out, 'config.json'));

const small = await openCheckpoint(SMALL_MODEL);
await small.loadTokenizer();
for (const name of ['tokenizer.json', 'tokenizer_config.json']) {
  copyFileSync(join(dirname(small.weightFiles[0]), name), join(out, name));
}
console.log(`${out}: ${sum(shards.flat(), ([, shape]) => elements(shape))} parameters in ${shards.length} files`);
