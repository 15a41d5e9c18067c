// Random operations on cells, beside a model in which values never change. Whatever the kernels do in place, every
// value that is still held must read as its model does, and every count must be the number of its holders.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LAYOUTS, Program, SITE, seeded } from "./host.mjs";

const MOST_HELD = 24;
const LONGEST = 150;

// A model is {header, items}. An item is a record's fields or one element: {children, bytes}. A child is a model or
// an immediate.
const layoutOf = (header) => LAYOUTS[header >> 16];
const itemSize = (layout) => (layout.isSequence ? layout.size : layout.size - 8);
const itemAddress = (cell, layout, index) => cell + (layout.isSequence ? 16 : 8) + index * layout.size;

class World {
  program = new Program();
  kernels = this.program.kernels;
  held = [];

  constructor(seed) {
    this.random = seeded(seed);
  }

  share({ cell, model }) {
    this.program.setWord(cell, this.program.word(cell) + 1);
    return { cell, model };
  }

  /** Stops holding a value, or takes another reference to it. */
  own(value) {
    return this.random.below(3) === 0 ? this.share(value) : this.held.splice(this.held.indexOf(value), 1)[0];
  }

  writeItem(address, layout, excluded) {
    const children = Array.from({ length: layout.references }, (_, index) => {
      const candidate = this.random.pick([...this.held, excluded]);
      const child = candidate !== excluded && this.random.below(2) ? this.share(candidate) : { cell: 7, model: 7 };
      this.program.setWord(address + 4 * index, child.cell);
      return child.model;
    });
    const spread = this.random.pick([1, 256]);
    const bytes = Buffer.alloc(itemSize(layout) - 4 * children.length).map(() => this.random.below(spread));
    bytes.copy(this.program.bytes(address + 4 * children.length, bytes.length));
    return { children, bytes };
  }

  create(header, length) {
    const layout = layoutOf(header);
    if (layout.isSequence) {
      return this.push({ cell: this.kernels.sequence_new(header, 0), model: { header, items: [] } }, length);
    }
    const cell = this.kernels.cell_new(layout.size, header);
    return { cell, model: { header, items: [this.writeItem(cell + 8, layout)] } };
  }

  push({ cell: old, model: { header, items } }, count) {
    const cell = this.kernels.sequence_reserve(old, count);
    const layout = layoutOf(header);
    assert.equal(this.program.word(cell), 1);
    assert.ok(this.program.word(cell + 12) >= items.length + count);
    const added = Array.from({ length: count }, (_, index) =>
      this.writeItem(itemAddress(cell, layout, items.length + index), layout),
    );
    this.program.setWord(cell + 8, items.length + count);
    return { cell, model: { header, items: [...items, ...added] } };
  }

  concat(first) {
    const { header, items } = first.model;
    const second = this.random.pick(this.held.filter(({ model }) => model.header === header));
    const cell = this.kernels.sequence_concat(this.own(first).cell, second.cell);
    return { cell, model: { header, items: [...items, ...second.model.items] } };
  }

  slice({ cell, model: { header, items } }) {
    const to = this.random.below(items.length + 1);
    const from = this.random.below(to + 1);
    const model = { header, items: items.slice(from, to) };
    return { cell: this.kernels.sequence_slice(cell, BigInt(from), BigInt(to), SITE), model };
  }

  repeat(header) {
    const [one, count] = [this.create(header, 1), this.random.below(LONGEST)];
    const cell = this.kernels.sequence_repeat(one.cell, BigInt(count), SITE);
    this.kernels.cell_drop(one.cell);
    return { cell, model: { header, items: Array(count).fill(one.model.items[0]) } };
  }

  nextValue() {
    const value = this.held.length > 0 && this.random.pick(this.held);
    const operations = [() => this.create((this.random.below(LAYOUTS.length) << 16) | 5, this.random.below(4))];
    if (value) operations.push(() => ({ cell: this.kernels.cell_copy(this.share(value).cell), model: value.model }));
    if (value && layoutOf(value.model.header).isSequence) {
      operations.push(
        () => this.slice(value),
        () => this.repeat(value.model.header),
        () => this.push(this.own(value), this.random.below(8)),
        () => (value.model.items.length < LONGEST ? this.concat(value) : this.share(value)),
      );
    }
    return this.random.pick(operations)();
  }

  step() {
    const value = this.nextValue();
    this.held.push(value);
    if (this.held.length > MOST_HELD) this.kernels.cell_drop(this.held.splice(this.random.below(MOST_HELD), 1)[0].cell);
  }

  checkContents({ cell, model }, pending) {
    const layout = layoutOf(model.header);
    assert.equal(this.program.word(cell + 4), model.header);
    if (layout.isSequence) assert.equal(this.program.word(cell + 8), model.items.length);
    for (const [index, { children, bytes }] of model.items.entries()) {
      const address = itemAddress(cell, layout, index);
      pending.push(...children.map((child, field) => ({ cell: this.program.word(address + 4 * field), model: child })));
      assert.ok(bytes.equals(this.program.bytes(address + 4 * children.length, bytes.length)));
    }
  }

  check() {
    const holders = new Map();
    const pending = [...this.held];
    for (const { cell, model } of pending) {
      if (typeof model === "number") {
        assert.equal(cell, model);
        continue;
      }
      if (!holders.has(cell)) this.checkContents({ cell, model }, pending);
      holders.set(cell, (holders.get(cell) ?? 0) + 1);
    }
    for (const [cell, count] of holders) assert.equal(this.program.word(cell), count);
  }
}

for (const seed of [1, 2, 3, 4]) {
  test(`cells behave as values, and all are freed (seed ${seed})`, () => {
    const world = new World(seed);
    for (let step = 1; step <= 4000; step++) {
      world.step();
      if (step % 20 === 0) world.check();
    }
    for (const { cell } of world.held) world.kernels.cell_drop(cell);
    world.kernels.check_for_leaks();
  });
}
