// V8 lets 64 MiB of dead typed arrays pile up, and has no setting for it. This collects them sooner.
"use strict";

const collect = globalThis.gc;
const step = (Number(process.env.JUDGE_MEMORY_MIB) * 2 ** 20) / 16;
let made = 0;

function counted(array, from) {
  const isView = from instanceof ArrayBuffer;
  made += isView ? 0 : array.byteLength;
  if (made > step) {
    made = 0;
    collect();
    // The first collection frees them in the background, and the next one waits for that.
    collect({ type: "minor" });
  }
  return array;
}

const TypedArray = Object.getPrototypeOf(Uint8Array);
const names = Object.getOwnPropertyNames(globalThis).filter((name) => name.endsWith("Array"));
for (const name of [...names.filter((name) => TypedArray.isPrototypeOf(globalThis[name])), "ArrayBuffer"]) {
  const counting = new Proxy(globalThis[name], {
    construct: (type, values, wanted) =>
      counted(Reflect.construct(type, values, wanted === counting ? type : wanted), values[0]),
  });
  // `slice` and `map` make their results through `constructor`.
  globalThis[name] = counting.prototype.constructor = counting;
}
for (const name of ["alloc", "allocUnsafe", "from"]) {
  const make = Buffer[name];
  Buffer[name] = (...values) => counted(make(...values), values[0]);
}
