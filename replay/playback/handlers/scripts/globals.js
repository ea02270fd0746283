// What a script finds around it. The value of this file gives the worker its two functions, `start` and `finish`.
(() => {
  const { ask } = globalThis;
  const { parse, stringify } = JSON;
  const isObject = (value) => typeof value === "object" && value !== null;
  const hasParts = (value) => isObject(value) && !(value instanceof Date || value instanceof RegExp);
  // Each script has a scope of its own, so that two may declare one name.
  const evaluate = new Function("return eval(arguments[0])");
  let job, variables, value, failure;
  let randoms = [];

  function host(question, ...details) {
    const { answer, error } = parse(ask(stringify([question, details])));
    if (error !== undefined) throw new Error(error);
    return answer;
  }

  function shown(item) {
    try {
      return hasParts(item) && !(item instanceof Error) ? stringify(item) : String(item);
    } catch {
      return "[object]";
    }
  }

  // Give parts of `holder` their values, by names such as `user.tags[0]`. A length does not tell that it is a list's.
  function putAll(holder, parts) {
    const isLength = (name) => name.endsWith(".length");
    for (const name of Object.keys(parts).sort((a, b) => isLength(a) - isLength(b))) put(holder, name, parts[name]);
  }

  function put(holder, name, text) {
    const steps = name.match(/\[\d+\]|[^.[\]]+/g) ?? [name];
    const keys = steps.map((step) => step.replace(/^\[|\]$/g, ""));
    if (keys.includes("__proto__")) return;
    const last = keys.pop();
    keys.forEach((key, at) => {
      if (!isObject(holder[key])) holder[key] = steps[at + 1][0] === "[" ? [] : {};
      holder = holder[key];
    });
    const staysNumber = typeof holder[last] === "number" && String(Number(text)) === text;
    holder[last] = staysNumber ? Number(text) : text;
  }

  // The variables that a value makes, those nearest to its top first.
  function partsOf(name, whole) {
    const parts = {};
    const due = [[name, whole, []]];
    for (const [path, item, holders] of due) {
      if (!hasParts(item)) {
        if (typeof item !== "function") parts[path] = String(item).toWellFormed();
      } else if (!holders.includes(item) && holders.length < job.deepest) {
        const isList = Array.isArray(item);
        if (isList) parts[`${path}.length`] = String(item.length);
        for (const key of Object.keys(item)) {
          if (due.length > job.most) break;
          const held = Object.getOwnPropertyDescriptor(item, key);
          const inner = isList && /^\d+$/.test(key) ? `${path}[${key}]` : `${path}.${key}`;
          if ("value" in held && /^[^.[\]]+$/.test(key)) due.push([inner, held.value, [...holders, item]]);
        }
      }
    }
    return parts;
  }

  const send = (method) => (url, options) =>
    host("http", method ?? options?.method ?? "GET", String(url), options ?? {});
  const log = (...items) => void host("log", items.map(shown).join(" "));
  const members = (member) =>
    new Proxy({}, { get: (_, name) => (typeof name === "string" ? member(name) : undefined) });
  const fake = (provider, method, given) => host("fake", provider, method, given);
  const kept = { output: {}, maestro: Object.defineProperty({}, "platform", { value: "android" }) };
  const given = {
    ...kept,
    http: { get: send("GET"), post: send("POST"), put: send("PUT"), delete: send("DELETE"), request: send() },
    json: (text) => parse(text),
    console: { log, info: log, warn: log, error: log, debug: log },
    relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
    faker: members((name) => (...first) =>
      first.length ? fake("", name, first) : members((method) => (...second) => fake(name, method, second))),
  };
  Object.assign(globalThis, given);
  delete globalThis.ask;
  Math.random = () => (randoms.length ? randoms : (randoms = host("random"))).pop();

  // Any other name is a variable. One that has no value is undefined, so that `NAME || "default"` works.
  const builtIn = new Set(Reflect.ownKeys(globalThis));
  Object.setPrototypeOf(globalThis, new Proxy(Object.prototype, {
    has: () => true,
    get(base, name) {
      if (name in base || typeof name !== "string") return base[name];
      if (!(name in variables)) {
        variables[name] = undefined;
        putAll(variables, host("variable", name));
      }
      return variables[name];
    },
  }));

  function start(line) {
    job = parse(line);
    variables = Object.create(null);
    value = failure = undefined;
    try {
      putAll(kept, job.changed);
      value = evaluate("\n".repeat(job.line - 1) + job.code);
      if (value instanceof Promise) {
        failure = { error: new Error("its promise is never settled") };
        value.then((result) => ([value, failure] = [result]), (error) => (failure = { error }));
      }
    } catch (error) {
      failure = { error };
    }
  }

  function finish() {
    for (const name of Reflect.ownKeys(globalThis)) if (!builtIn.has(name)) delete globalThis[name];
    // A script may write `output = {...}`.
    if (isObject(globalThis.output)) given.output = kept.output = globalThis.output;
    Object.assign(globalThis, given);
    const result = { kept: { ...partsOf("output", kept.output), ...partsOf("maestro", kept.maestro) } };
    if (failure) {
      const { error } = failure;
      Object.assign(result, { error: shown(error).toWellFormed(), stack: String(error?.stack ?? "") });
    } else if (job.wanted) {
      result.text = shown(value).toWellFormed();
      result.parts = hasParts(value) ? partsOf("", value) : {};
    }
    value = failure = undefined;
    return stringify(["done", result]);
  }

  return (index) => [start, finish][index];
})();
