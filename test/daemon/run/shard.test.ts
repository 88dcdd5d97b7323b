import { expect, test } from 'vitest';
import { shardOf } from '../../../daemon/run/shard.ts';

const suite = { addressOf: (task) => task.url };

function split(written) {
  const tasks = written.map((task, n) => ({ id: String(n), ...task }));
  const plan = tasks.map(({ id }) => ({ task_id: id, dir: id }));
  return [1, 2].map((index) =>
    shardOf(plan, { suite, tasks }, { index, count: 2 })
      .map(({ dir }) => dir)
      .join(''),
  );
}

test.each([
  ['https://shop.example.co.uk/', 'http://www.example.co.uk:8080/a'],
  ['http://192.0.2.1:1/', 'http://192.0.2.1:2/'],
])('%s and %s stay in one shard', (...urls) => {
  expect(split(urls.map((url) => ({ url })))).toEqual(['01', '']);
});

test.each([
  ['https://one.co.uk/', 'https://two.co.uk/'],
  ['http://localhost:8080/', 'http://localhost:8080/'],
  ['http://127.0.0.1/', 'http://127.0.0.1/'],
  ['http://[::1]/', 'http://[::1]/'],
])('%s and %s are spread', (...urls) => {
  expect(split(urls.map((url) => ({ url })))).toEqual(['0', '1']);
});

test('a lane stays in one shard, and tasks with neither lane nor address are spread', () => {
  expect(split([{}, { lane: 'a' }, {}, { lane: 'a' }])).toEqual(['13', '02']);
});
